//! The entries that do not hold the plan: what the model was told, the checks that ran, and what was exported.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::json::is_default;
use crate::plan::TaskId;
use crate::text::{Line, Text};

pub const MEMO_ENTRY: &str = "pi-todo-native:memo";
/// What format 1 called a memo.
pub const OLD_MEMO_ENTRY: &str = "pi-todo-native:note";
pub const CHECK_ENTRY: &str = "pi-todo-native:check";
pub const EXPORT_ENTRY: &str = "pi-todo-native:export";
/// What `pi-todo-agent` saved for a finished list.
pub const PEER_RECORD_ENTRY: &str = "pi-todo-agent:completed";
/// The `customType` of the messages that send the agent on during a run.
pub const RUN_MESSAGE: &str = "pi-todo-native:run";

/// Something that the tool told the model. It goes into every later request at the same place.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
}

/// A command that was handed to Pi's `bash` tool as the check of these tasks.
#[derive(Debug, Serialize, Deserialize)]
pub struct CheckRun {
    pub era: u32,
    pub tasks: Vec<TaskId>,
    pub command: Text,
    pub passed: bool,
    /// In words, such as "failed with exit code 1".
    pub outcome: Line,
}

/// Replaced plans whose work has been ticked in a file. They can no longer remember that themselves.
#[derive(Debug, Serialize, Deserialize)]
pub struct EarlierExported {
    pub file: Line,
    pub eras: BTreeSet<u32>,
}
