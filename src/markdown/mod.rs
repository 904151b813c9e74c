//! The plan as a Markdown checklist, out and in.

mod export;
mod import;
mod parse;

use serde::{Deserialize, Serialize};

pub use export::export;
pub use import::import;

use crate::plan::{Line, Metadata, Status, TaskId};

/// What stands between the brackets of an item. An export writes the first that fits.
const BOXES: [(&str, Status); 10] = [
    (" ", Status::Pending),
    ("x", Status::Completed),
    ("/", Status::InProgress),
    ("?", Status::Waiting),
    ("-", Status::Cancelled),
    ("X", Status::Completed),
    ("~", Status::InProgress),
    (">", Status::InProgress),
    ("✓", Status::Completed),
    ("", Status::Pending),
];

const TAG_START: &str = "<!-- todo ";
const TAG_END: &str = " -->";

/// What Markdown has no form for, kept in a comment that no viewer shows.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Tag {
    /// Means something only to the `blockedBy` of the same file.
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<TaskId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocked_by: Vec<TaskId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    active_form: Option<Line>,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<Line>,
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    metadata: Metadata,
}

/// Why a file cannot be imported.
#[derive(Debug)]
pub struct Problem {
    pub line: Option<usize>,
    pub reason: String,
}
