//! Markdown task lists: reading one into a [`Checklist`], and writing a plan or a mark.

mod blocks;
mod body;
mod editor;
mod export;
mod finder;
mod inline;
mod marking;
mod outline;
mod read;
mod remarks;
mod tag;
mod title;
mod write;

use std::ops::Range;
use std::path::Path;

pub use editor::{editor_text, without_ids};
pub use export::checklist_text;
pub use marking::{Mark, Splice, spliced};
pub use read::{is_numbered_under, read};
pub use tag::Tag;
pub use write::{heading, indent_under, item_lines};

use crate::plan::{Check, Status, TaskId};
use crate::refusal::Refusal;
use crate::text::{Line, Text};
use title::Marks;

/// Whose conventions a text follows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    #[default]
    Common,
    /// `[-]` is in progress and `[~]` is pending, so a cancelled task is struck through.
    Kiro,
    /// Tasks carry their ids, and their fields stand on lines of their own.
    Editor,
}

impl Dialect {
    pub fn of_file(path: &Path) -> Self {
        if path.components().any(|part| part.as_os_str() == ".kiro") { Self::Kiro } else { Self::Common }
    }
}

/// The tasks that a reader would count in a text.
#[derive(Clone, Debug)]
pub struct Checklist {
    pub dialect: Dialect,
    pub has_boxes: bool,
    /// One for each heading, after one for what comes before the first.
    pub sections: Vec<Section>,
    pub items: Vec<Item>,
    /// The lines that look like tasks and were not taken for any.
    pub unread_lines: Vec<usize>,
    /// The lines of code blocks that have a box.
    pub lines_in_code: Vec<usize>,
    /// The lines of the items that are blocked by one that is not in the text.
    pub lines_with_lost_blockers: Vec<usize>,
    /// The first check that could not be run as it is written.
    pub faulty_check: Option<ChecklistError>,
    /// The first line that belongs to no task and is no heading.
    pub first_prose_line: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Section {
    /// The name of the phase of its items.
    pub phase: Line,
    /// 0 where there is no heading.
    pub level: usize,
    /// The level of the first heading in its phase's name.
    pub outer_level: usize,
    /// Where its heading starts.
    pub start: usize,
    /// Whether it is a phase even with no task under it.
    pub is_declared: bool,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub line: usize,
    /// An index into [`Checklist::sections`].
    pub section: usize,
    /// An index into [`Checklist::items`], as are its `blockers`.
    pub parent: Option<usize>,
    pub blockers: Vec<usize>,
    pub subject: Line,
    pub status: Status,
    pub optional: bool,
    pub description: Text,
    pub check: Check,
    pub tag: Tag,
    /// In the editor, the id that it starts with.
    pub id: Option<TaskId>,
    pub extent: Extent,
    marks: Marks,
}

/// Where an item is in the text.
#[derive(Clone, Debug)]
pub struct Extent {
    /// Its indent and bullet.
    pub bullet: Range<usize>,
    /// The end of all that is indented under it.
    pub end: usize,
    /// The end of the details that follow it without being indented, or else `end`.
    pub details_end: usize,
}

/// Why a text cannot be taken.
#[derive(Clone, Debug)]
pub struct ChecklistError {
    pub line: Option<usize>,
    pub reason: String,
}

impl ChecklistError {
    pub fn at(line: usize, reason: impl Into<String>) -> Self {
        Self { line: Some(line), reason: reason.into() }
    }

    pub fn of_whole(reason: impl Into<String>) -> Self {
        Self { line: None, reason: reason.into() }
    }

    /// `tasks.md, line 3: …`.
    pub fn in_file(&self, name: &str) -> String {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        format!("{name}{line}: {}", self.reason)
    }
}

impl Checklist {
    /// A refusal, at the line of the task that it is about. `tasks` has each item's task.
    pub fn blame(&self, refusal: &Refusal, tasks: &[TaskId]) -> ChecklistError {
        let culprits = match refusal {
            Refusal::Rule(violation) => violation.tasks(),
            Refusal::Deleted(task) | Refusal::MetadataTooLarge { task, .. } => vec![task.id],
            _ => Vec::new(),
        };
        let position = culprits.iter().find_map(|culprit| tasks.iter().position(|id| id == culprit));
        ChecklistError { line: position.map(|at| self.items[at].line), reason: refusal.for_person() }
    }
}
