//! What a change did, as a value.

use std::rc::Rc;

use super::{Author, Heading, Link, List, Patch, PhaseId, Place, Plan, Status, Task, TaskId};
use crate::text::Text;

/// What became of one task.
#[derive(Clone, Debug)]
pub struct Change {
    /// `None` for a new task.
    pub before: Option<Rc<Task>>,
    pub after: Rc<Task>,
    pub moved: bool,
}

impl Change {
    pub fn is_new(&self) -> bool {
        self.before.is_none()
    }

    /// Whether it has another place or another parent.
    pub fn is_rearranged(&self) -> bool {
        self.moved || self.before.as_ref().is_some_and(|before| before.parent != self.after.parent)
    }

    pub fn patch(&self) -> Patch {
        match &self.before {
            Some(before) => Patch::between(before, &self.after),
            None => Patch::whole(&self.after),
        }
    }

    /// The status that the task was given, if it changed. A new task counts as having been `pending`.
    pub fn new_status(&self) -> Option<Status> {
        let old = self.before.as_ref().map_or(Status::Pending, |before| before.status);
        if old == self.after.status { None } else { Some(self.after.status) }
    }

    /// Whether there is anything to tell beyond the fields that the tool keeps by itself.
    pub fn is_visible(&self) -> bool {
        self.is_new()
            || self.moved
            || self.new_status().is_some()
            || !self.patch().without_bookkeeping().is_empty()
    }
}

/// One move of a task. Undoing moves newest first gives the old order.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub id: TaskId,
    pub from: Place,
}

/// All that one change did. The journal, the result, undo and the memos to the model derive from it.
#[derive(Clone, Debug, Default)]
pub struct Delta {
    pub author: Author,
    /// Whether it only took over what a file says.
    pub is_from_file: bool,
    /// The plan that was thrown away. The other fields then speak of the plan that took its place.
    pub replaced: Option<Rc<Plan>>,
    /// The phases that were created, and those that are now hidden when empty, in plan order.
    pub phases: Vec<PhaseId>,
    /// The old names and order, where phases were renamed or reordered.
    pub headings_before: Option<Vec<Heading>>,
    /// In the order of their ids.
    pub changes: Vec<Change>,
    pub moves: Vec<Move>,
    pub list_before: List,
    /// The list's old check, where that changed.
    pub list_check_before: Option<Text>,
    /// The old links, where any changed.
    pub links_before: Option<Vec<Rc<Link>>>,
    /// Whether this closed the current list's last open task.
    pub finished: bool,
    /// Whether this took back the finishing of a list.
    pub unfinished: bool,
}

impl Delta {
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && !self.changes_outline() && self.links_before.is_none()
    }

    /// Whether there is anything to tell beyond the fields that the tool keeps by itself.
    pub fn is_visible(&self) -> bool {
        self.changes_outline() || self.changes.iter().any(Change::is_visible)
    }

    pub fn added(&self) -> impl Iterator<Item = &Task> {
        self.changes.iter().filter(|change| change.is_new()).map(|change| &*change.after)
    }

    /// The tasks that were given this status.
    pub fn given(&self, status: Status) -> impl Iterator<Item = &Task> {
        let changes = self.changes.iter().filter(move |change| change.new_status() == Some(status));
        changes.map(|change| &*change.after)
    }

    fn changes_outline(&self) -> bool {
        self.replaced.is_some()
            || !self.phases.is_empty()
            || self.headings_before.is_some()
            || self.list_check_before.is_some()
    }
}
