//! What goes at a fresh start, and what stays. Messages that have been trimmed need no edit if they are trimmed again.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};

use super::messages::{argument, calls, is_answer, is_result, parts, successful_calls};
use crate::journal::RUN_MESSAGE;
use crate::json::JsonView;
use crate::memo;

/// Both are as Pi estimates the size of a context.
const BYTES_PER_TOKEN: usize = 4;
const IMAGE_BYTES: usize = 4_800;

/// A part of a message's content, as JSON.
type Part = Box<RawValue>;

/// A change to one message.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "MessageEdit")]
pub struct Edit {
    pub index: usize,
    /// What is left of the message. With nothing left, it goes.
    #[schemars(with = "Vec<serde_json::Map<String, serde_json::Value>>")]
    pub content: Vec<Part>,
}

#[derive(Default)]
pub struct Trimmed {
    /// A result goes before its call, so that no result is ever left without one.
    pub edits: Vec<Edit>,
    /// About how many tokens the edits take away.
    pub tokens: usize,
}

/// `messages` end with an answer whose results the model has not seen, and which therefore keeps its calls.
pub fn trim(messages: &[impl JsonView]) -> Trimmed {
    let mut turns = turns(messages);
    choose_calls_to_keep(&mut turns, messages);

    let mut trimmed = Trimmed::default();
    let mut follows_result = false;
    for turn in &turns {
        for &index in &turn.results {
            if !turn.kept_calls.contains(&messages[index].text("toolCallId")) {
                trimmed.remove_result(index, &messages[index]);
            }
        }
        trimmed.trim_answer(turn, &messages[turn.answer], follows_result);
        follows_result = !turn.kept_calls.is_empty();
    }
    for (index, message) in messages.iter().enumerate() {
        if message.text("customType") == RUN_MESSAGE {
            trimmed.shorten_run_message(index, message);
        }
    }
    trimmed
}

/// An answer and its results, by their indexes.
struct Turn {
    answer: usize,
    results: Vec<usize>,
    /// The ids of the calls that stay, each with its result.
    kept_calls: BTreeSet<String>,
}

fn turns(messages: &[impl JsonView]) -> Vec<Turn> {
    let mut turns = Vec::new();
    for (index, message) in messages.iter().enumerate() {
        if is_answer(message) {
            turns.push(Turn { answer: index, results: Vec::new(), kept_calls: BTreeSet::new() });
        } else if let Some(turn) = turns.last_mut().filter(|_| is_result(message)) {
            turn.results.push(index);
        }
    }
    turns
}

/// All calls of the last turn stay, and the latest loading of each skill.
fn choose_calls_to_keep(turns: &mut [Turn], messages: &[impl JsonView]) {
    let Some((last, earlier)) = turns.split_last_mut() else { return };
    last.kept_calls = calls(&messages[last.answer]).iter().map(|call| call.text("id")).collect();

    let mut loaded = BTreeSet::new();
    for turn in earlier.iter_mut().rev() {
        for call in calls(&messages[turn.answer]) {
            let id = call.text("id");
            let mut results = turn.results.iter().map(|&index| &messages[index]);
            let Some(result) = results.find(|result| result.text("toolCallId") == id) else { continue };
            for load in successful_calls(call, result).iter().filter(|call| loads_skill(*call)) {
                // With other arguments it may be another part of the same file.
                if loaded.insert(load.get("arguments").map(|arguments| arguments.to_json())) {
                    turn.kept_calls.insert(id.clone());
                }
            }
        }
    }
}

fn loads_skill(call: &impl JsonView) -> bool {
    const SKILL_FILE: &str = "SKILL.md";
    match call.text("name").as_str() {
        "read" => argument(call, "path").ends_with(SKILL_FILE),
        // Pi tells a model that has no `read` to load skills with the shell.
        "bash" | "powershell" => {
            let command = argument(call, "command");
            let program = command.split_whitespace().next().unwrap_or_default();
            matches!(program, "cat" | "sed" | "head" | "Get-Content") && command.contains(SKILL_FILE)
        }
        name => name.eq_ignore_ascii_case("skill"),
    }
}

impl Trimmed {
    fn remove_result(&mut self, index: usize, result: &impl JsonView) {
        self.tokens += parts(result).iter().map(tokens_in).sum::<usize>();
        self.edits.push(Edit { index, content: Vec::new() });
    }

    /// Leaves the answer's text and the calls that stay. Signed thinking and text hold only after the messages that
    /// they followed, so no signature of either stays. Gemini refuses a call without its own, so a call stays whole.
    fn trim_answer(&mut self, turn: &Turn, answer: &impl JsonView, follows_result: bool) {
        let mut content = Vec::new();
        let mut is_changed = false;
        for part in parts(answer) {
            let (kind, text) = (part.text("type"), part.text("text"));
            if kind == "text" && !text.trim().is_empty() {
                is_changed |= part.get("textSignature").is_some();
                content.push(text_part(&text));
            } else if kind == "toolCall" && turn.kept_calls.contains(&part.text("id")) {
                content.extend(RawValue::from_string(part.to_json()));
            } else {
                is_changed = true;
                self.tokens += tokens_in(&part);
            }
        }
        // Otherwise a user's message could come to follow that result, which some providers refuse.
        if content.is_empty() && follows_result {
            content.push(text_part(memo::REMOVED_ANSWER));
            is_changed = true;
        }
        if is_changed {
            self.edits.push(Edit { index: turn.answer, content });
        }
    }

    /// The task that it gave is finished. It cannot go, for it may be all that the first answer answers.
    fn shorten_run_message(&mut self, index: usize, message: &impl JsonView) {
        let (old, new) = (message.text("content"), memo::spent_run_message());
        if old.len() > new.len() {
            self.tokens += (old.len() - new.len()) / BYTES_PER_TOKEN;
            self.edits.push(Edit { index, content: vec![text_part(&new)] });
        }
    }
}

fn text_part(text: &str) -> Part {
    to_raw_value(&json!({ "type": "text", "text": text })).expect("string keys always serialise")
}

fn tokens_in(part: &impl JsonView) -> usize {
    let bytes = match part.text("type").as_str() {
        "image" => IMAGE_BYTES,
        "thinking" => part.text("thinking").len(),
        "toolCall" => part.get("arguments").map_or(0, |arguments| arguments.to_json().len()),
        _ => part.text("text").len(),
    };
    bytes.div_ceil(BYTES_PER_TOKEN)
}
