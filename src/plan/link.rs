//! What a plan remembers of a task file: its items as they were last seen. That is the base of every merge.

use std::cell::OnceCell;
use std::rc::Rc;

use fnv::FnvHashMap;
use serde::{Deserialize, Serialize};

use super::{IdSet, Plan, Status, TaskId};
use crate::json::{digest, is_default};
use crate::text::{Line, without_number};

#[derive(Clone, Debug, Default)]
pub struct Link {
    /// Its path from the working folder.
    pub file: Line,
    /// Whether the file is kept in step without a command.
    pub is_followed: bool,
    /// In the file's order, and then those that have left it.
    items: Vec<Rc<SeenItem>>,
    positions: OnceCell<Rc<FnvHashMap<TaskId, usize>>>,
}

/// An item as it was last seen. Where it only matters whether a value has changed, its digest is kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SeenItem {
    pub task: TaskId,
    pub subject: Line,
    #[serde(default, skip_serializing_if = "is_default")]
    pub status: Status,
    #[serde(default, skip_serializing_if = "is_default")]
    pub optional: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parent: Option<TaskId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub phase: PhaseDigest,
    #[serde(default, skip_serializing_if = "is_default")]
    pub blocked_by: IdSet,
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub check: u64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub comment: u64,
    /// Whether it has left the file.
    #[serde(default, skip_serializing_if = "is_default")]
    pub gone: bool,
}

/// Digests of a phase's name: as it is, and without the numbers of its headings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PhaseDigest(pub u32, pub u32);

impl PhaseDigest {
    pub fn of(name: &str) -> Self {
        let words: String = name.split(super::HEADING_GAP).map(without_number).collect();
        Self(field_digest(name) as u32, field_digest(&words) as u32)
    }
}

/// 0 for an empty field, which is then not stored.
pub fn field_digest(text: &str) -> u64 {
    if text.is_empty() { 0 } else { digest(text) }
}

impl SeenItem {
    /// A pending item with nothing but its text.
    pub fn bare(task: TaskId, subject: Line) -> Self {
        Self {
            task,
            subject,
            status: Status::Pending,
            optional: false,
            parent: None,
            phase: PhaseDigest::default(),
            blocked_by: IdSet::default(),
            description: 0,
            check: 0,
            comment: 0,
            gone: false,
        }
    }
}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Rc<SeenItem>, &Rc<SeenItem>)| Rc::ptr_eq(a, b) || a == b;
        (&self.file, self.is_followed, self.items.len())
            == (&other.file, other.is_followed, other.items.len())
            && self.items.iter().zip(&other.items).all(is_same)
    }
}

impl Link {
    pub fn new(file: Line, is_followed: bool, items: Vec<Rc<SeenItem>>) -> Self {
        Self { file, is_followed, items, positions: OnceCell::new() }
    }

    pub fn items(&self) -> &[Rc<SeenItem>] {
        &self.items
    }

    /// The items that were in the file when it was last seen.
    pub fn present(&self) -> &[Rc<SeenItem>] {
        &self.items[..self.items.partition_point(|item| !item.gone)]
    }

    /// Where a task's item stands among [`Self::items`].
    pub fn position(&self, task: TaskId) -> Option<usize> {
        let index = || Rc::new(self.items.iter().zip(0..).map(|(item, at)| (item.task, at)).collect());
        self.positions.get_or_init(index).get(&task).copied()
    }

    /// A task's item, even one that has left the file.
    pub fn item(&self, task: TaskId) -> Option<&SeenItem> {
        Some(&self.items[self.position(task)?])
    }

    pub fn holds(&self, task: TaskId) -> bool {
        self.item(task).is_some_and(|item| !item.gone)
    }

    /// False if the task has no item.
    pub fn set_status(&mut self, task: TaskId, status: Status) -> bool {
        let Some(at) = self.position(task) else { return false };
        Rc::make_mut(&mut self.items[at]).status = status;
        true
    }
}

impl Plan {
    pub fn links(&self) -> &[Rc<Link>] {
        &self.links
    }

    pub fn link(&self, file: &Line) -> Option<&Rc<Link>> {
        self.links.iter().find(|link| link.file == *file)
    }

    pub fn followed(&self) -> impl Iterator<Item = &Link> {
        self.links.iter().map(|link| &**link).filter(|link| link.is_followed)
    }

    /// The followed file that holds this task.
    pub fn followed_file_of(&self, task: TaskId) -> Option<&Line> {
        self.followed().find(|link| link.holds(task)).map(|link| &link.file)
    }

    /// Whether the task is, or has been, an item of any file.
    pub fn is_linked(&self, task: TaskId) -> bool {
        self.links.iter().any(|link| link.position(task).is_some())
    }

    /// Stores `link` in place of the one for its file.
    pub(crate) fn put_link(&mut self, link: Link) {
        match self.links.iter_mut().find(|old| old.file == link.file) {
            Some(old) => *old = Rc::new(link),
            None => self.links.push(Rc::new(link)),
        }
    }
}
