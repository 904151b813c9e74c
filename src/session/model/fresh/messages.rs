//! Reading Pi's messages.

use crate::json::JsonView;

/// Whether the model wrote it, and Pi sends it back. Pi leaves out an answer that failed or was interrupted.
pub fn is_answer(message: &impl JsonView) -> bool {
    message.text("role") == "assistant" && !matches!(message.text("stopReason").as_str(), "error" | "aborted")
}

pub fn is_result(message: &impl JsonView) -> bool {
    message.text("role") == "toolResult"
}

pub fn timestamp(message: &impl JsonView) -> i64 {
    message.get("timestamp").and_then(|time| time.as_number()).unwrap_or_default() as i64
}

pub fn parts<View: JsonView>(message: &View) -> Vec<View> {
    message.get("content").map(|content| content.items()).unwrap_or_default()
}

pub fn calls<View: JsonView>(answer: &View) -> Vec<View> {
    parts(answer).into_iter().filter(|part| part.text("type") == "toolCall").collect()
}

/// The calls that worked on the way to `result`: the model's own `call`, and those that it made in turn, as a script does.
pub fn successful_calls<View: JsonView>(call: View, result: &View) -> Vec<View> {
    let nested = result.get("nestedCalls").and_then(|nested| nested.get("calls"));
    let mut calls = nested.map(|calls| calls.items()).unwrap_or_default();
    calls.retain(|call| call.text("status") == "ok");
    if !result.flag("isError") {
        calls.push(call);
    }
    calls
}

pub fn argument(call: &impl JsonView, name: &str) -> String {
    call.get("arguments").map(|arguments| arguments.text(name)).unwrap_or_default()
}
