//! The tool as Pi and the model are told of it. Every request pays for this, and a test holds it to 600 tokens.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::Value;

use super::ResultData;
use crate::call;
use crate::journal::TOOL_NAME;

const DESCRIPTION: &str = "Keeps your plan. The user sees it, so do not repeat it. set replaces the plan, add extends \
it, and clear drops it. transition changes many tasks: done and start take lists of ids, and transitions gives any \
status or note. create, update, get and delete act on one task. view and list both show the plan. Place a task with \
before, after or parent. Parents need completing too. Completing a task runs its check, a shell command that must pass. \
Cancel what is given up; delete only mistakes. A note says what came of a task, or why it waits.";

const SNIPPET: &str = "Plan and track multi-step work";

const GUIDELINES: [&str; 3] = [
    "Skip todo for trivial work. Phases: 1-2 words. Tasks: 5-10 words, what not how.",
    "Update todo as you go; complete a task only after seeing it work. Replan with add, moves and cancellations, not set.",
    "Send todo changes along with your next tool call, if there is one.",
];

/// The part of Pi's tool definition that is data.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Declaration {
    name: &'static str,
    label: &'static str,
    description: &'static str,
    prompt_snippet: &'static str,
    prompt_guidelines: Vec<&'static str>,
    #[schemars(extend("tsType" = "import(\"pi-todo-native\").Schema"))]
    parameters: Value,
    /// Pi hands `structuredContent` to codemode scripts only if it has this.
    #[schemars(with = "serde_json::Map<String, Value>")]
    output_schema: Value,
    annotations: Annotations,
}

/// All false: a replaced plan can be restored, and a check is gated as `bash`.
#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Annotations {
    read_only_hint: bool,
    destructive_hint: bool,
    open_world_hint: bool,
}

impl Default for Declaration {
    fn default() -> Self {
        Self {
            name: TOOL_NAME,
            label: "Todo",
            description: DESCRIPTION,
            prompt_snippet: SNIPPET,
            prompt_guidelines: GUIDELINES.into(),
            parameters: call::schema(),
            output_schema: output_schema(),
            annotations: Annotations::default(),
        }
    }
}

fn output_schema() -> Value {
    let settings = SchemaSettings::default().for_serialize().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings.into_generator().into_root_schema_for::<ResultData>().to_value()
}
