//! The entries that do not hold the plan: what the model was told, the checks that ran, and how runs ended.

use serde::{Deserialize, Serialize};

use crate::json::is_default;
use crate::plan::TaskId;
use crate::text::{Line, Text};

pub const MEMO_ENTRY: &str = "pi-todo-native:memo";
/// What format 1 called a memo.
pub const OLD_MEMO_ENTRY: &str = "pi-todo-native:note";
pub const CHECK_ENTRY: &str = "pi-todo-native:check";
pub const FRESH_ENTRY: &str = "pi-todo-native:fresh";
pub const REPORT_ENTRY: &str = "pi-todo-native:report";
/// What `pi-todo-agent` saved for a finished list.
pub const PEER_RECORD_ENTRY: &str = "pi-todo-agent:completed";
/// The `customType` of the messages that send the agent on during a run.
pub const RUN_MESSAGE: &str = "pi-todo-native:run";

/// Something that the tool told the model. It goes into every later request at the same place.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Memo {
    /// The timestamp of the last assistant message before it, or 0.
    pub after: i64,
    /// Empty where it only marks that the model has been told of every edit before it.
    pub text: String,
    /// Whether it holds the plan.
    #[serde(default, skip_serializing_if = "is_default")]
    pub brief: bool,
    /// Whether it was added to a tool result, where it stays even if a message comes to follow that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_result: bool,
    /// Where it follows a loss of context: the next id then. The model has forgotten its own tasks below that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forgotten: Option<u64>,
    /// In a brief, the tasks that the context then held whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub whole: Vec<TaskId>,
}

/// The moment at which finished work left the model's context.
#[derive(Debug, Serialize, Deserialize)]
pub struct FreshStart {
    /// The timestamp of the last assistant message before it, which kept its calls and their results.
    pub after: i64,
    /// About how many tokens went.
    pub tokens: usize,
    /// The tasks that those results give whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub whole: Vec<TaskId>,
}

/// A command that was handed to Pi's shell tool as the check of these tasks. A task that the call was to add is not among them.
#[derive(Debug, Serialize, Deserialize)]
pub struct CheckRun {
    pub era: u32,
    pub tasks: Vec<TaskId>,
    pub command: Text,
    pub passed: bool,
    /// In words, such as "failed with exit code 1".
    pub outcome: Line,
    /// Whether another tool made the call, which then has no row of its own in the transcript.
    #[serde(default, skip_serializing_if = "is_default")]
    pub nested: bool,
}

/// What the person was told at the end of a run.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedReport {
    pub success: bool,
    pub text: String,
}
