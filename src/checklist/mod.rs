//! The plan as Markdown: task files in and out, and the text of `/todos edit`.
//!
//! `read` turns text into a [`Checklist`] and `matching` says which task each item is. All the rest builds on those two.

mod additions;
mod blocks;
mod body;
mod differences;
mod earlier;
mod edited;
mod editor;
mod export;
mod import;
mod inline;
mod matching;
mod outline;
mod pairing;
mod placing;
mod read;
mod signs;
mod tag;
mod title;
mod update;
mod write;

use std::path::Path;

pub use differences::Difference;
pub use edited::EditedPlan;
pub use editor::{editor_text, without_ids};
pub use export::{Export, checklist_text, export};
pub use import::{ImportReport, Imported, NewCheck};
pub use read::read;
pub use update::{Update, update};

use crate::json::{digest, stringify};
use crate::plan::{Source, Status, TaskId};
use crate::refusal::Refusal;
use crate::text::{Line, Text};
use tag::Tag;
use title::Marks;

/// Whose conventions a text follows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    #[default]
    Common,
    /// `[-]` is in progress, so a cancelled task is struck through.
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
#[derive(Debug)]
pub struct Checklist {
    pub dialect: Dialect,
    pub has_boxes: bool,
    /// The headings that are phases. Tasks before the first, or under a lone title, have the empty name.
    pub sections: Vec<Section>,
    pub items: Vec<Item>,
    /// The lines that look like tasks and were not taken for any.
    pub unread_lines: Vec<usize>,
    /// The first line that belongs to no task and is no heading.
    pub first_prose_line: Option<usize>,
}

#[derive(Debug)]
pub struct Section {
    pub name: Line,
    /// 0 where there is no heading.
    pub level: usize,
    /// Where its heading starts, and where the line after it does.
    pub heading: std::ops::Range<usize>,
    /// Whether it is a phase even with no task under it.
    pub is_declared: bool,
}

#[derive(Debug)]
pub struct Item {
    pub line: usize,
    /// An index into [`Checklist::sections`].
    pub section: usize,
    /// Its text in the file, without marks.
    pub text: Line,
    /// Its text, with its parent's in front where that tells it from a namesake.
    pub subject: Line,
    pub status: Status,
    pub description: Text,
    /// The same without a line that gives its check, if it has one.
    description_beside_check: Option<Text>,
    tag: Tag,
    /// In the editor, the id that it starts with.
    id: Option<TaskId>,
    under: u64,
    under_words: u64,
    after: u64,
    repeat: usize,
    marks: Marks,
    is_nested: bool,
    /// Its indent and bullet.
    bullet: std::ops::Range<usize>,
    /// Unless it is nested: where all that is under it ends, and so where a task can be added.
    end: usize,
}

impl Item {
    /// What a task remembers of this item.
    fn source(&self, file: &Line) -> Source {
        let digest_of = |text: &str| if text.is_empty() || text == "{}" { 0 } else { digest(text) };
        Source {
            file: file.clone(),
            text: self.text.clone(),
            under: self.under,
            under_words: self.under_words,
            after: self.after,
            repeat: self.repeat,
            status: self.status,
            description: digest_of(&self.description),
            comment: digest_of(&stringify(&self.tag)),
            gone: false,
        }
    }
}

/// Why a text cannot be taken.
#[derive(Debug)]
pub struct ChecklistError {
    pub line: Option<usize>,
    pub reason: String,
}

impl ChecklistError {
    fn at(line: usize, reason: impl Into<String>) -> Self {
        Self { line: Some(line), reason: reason.into() }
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
