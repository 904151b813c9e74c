//! What a command keeps while it waits for the person's reply.

use std::collections::HashSet;
use std::path::PathBuf;

use super::task_file::TaskFile;
use crate::archive::Unfinished;
use crate::plan::Plan;
use crate::text::Text;

pub enum Question {
    Checks(ChecksQuestion),
    /// What to do with a file that exists.
    Export(PathBuf),
    Carry(Vec<Unfinished>),
    Restore(Vec<Plan>),
    Editor(OpenEditor),
}

/// Whether to keep the checks that a file brings.
pub struct ChecksQuestion {
    pub request: ImportRequest,
    pub shown: HashSet<Text>,
    pub pages: Vec<String>,
    /// The index of the page that is on screen.
    pub page: usize,
}

pub struct ImportRequest {
    pub file: TaskFile,
    pub is_copy: bool,
    /// Whether to keep the file's checks, if the person has said.
    pub keeps_checks: Option<bool>,
}

pub struct OpenEditor {
    /// The text that the person's changes are measured against.
    pub shown: String,
    /// The era in which its ids hold.
    pub era: u32,
}
