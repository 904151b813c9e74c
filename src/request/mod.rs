//! From a call as a model sends it to changes on a draft: `read` makes a [`Request`], `lower` applies a [`Write`].

mod fields;
mod find;
mod interpret;
mod limits;
mod lower;
mod merge;
mod offer;
mod parts;
mod raw;
mod read;
mod schema;
mod spelling;

pub use find::{find_phase, find_task, nearest};
pub use interpret::read;
pub use limits::{MAX_CALL_BYTES, bounded_line, bounded_text};
pub use lower::lower;
pub use offer::offer_for;
pub use read::parse_id;
pub use schema::{Action, schema};
pub use spelling::action;

use crate::plan::{Line, Metadata, Status, TaskId, Text};

#[derive(Debug)]
pub enum Request {
    View(Filter),
    /// `offset` counts the characters to skip in a task too long for one result.
    Get {
        target: Target,
        offset: usize,
    },
    Write(Write),
}

#[derive(Debug, Default)]
pub struct Filter {
    pub phase: Option<Line>,
    pub statuses: Vec<Status>,
    pub include_deleted: bool,
    /// How many matching tasks to skip.
    pub offset: usize,
}

/// What every changing action, every command and an import come down to: new tasks, then edits.
#[derive(Debug, Default)]
pub struct Write {
    pub mode: Mode,
    pub groups: Vec<Group>,
    pub edits: Vec<Edit>,
    /// The label for whatever this starts.
    pub working_on: Option<Line>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Mode {
    /// Keeps the plan.
    #[default]
    Extend,
    /// Keeps the plan, and reopens no completed task.
    Update,
    Replace,
    /// Replaces the plan unless it has open work.
    ReplaceIfIdle,
    /// The new tasks are the whole list sent again: those that exist are edits.
    Merge,
}

#[derive(Debug, PartialEq)]
pub struct Group {
    /// `None` is the current phase, and the empty name the unnamed one.
    pub phase: Option<Line>,
    pub tasks: Vec<NewTask>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewTask {
    pub subject: Line,
    /// The id that the caller expects it to get.
    pub id: Option<TaskId>,
    pub values: Values,
}

#[derive(Debug, PartialEq)]
pub struct Edit {
    pub target: Target,
    pub values: Values,
}

/// A task, by id or by name. Whatever else is given must agree with the id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Target {
    pub id: Option<TaskId>,
    pub name: Option<Line>,
    pub phase: Option<Line>,
}

/// What a call says about one task. `None` and empty lists leave a field alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values {
    pub subject: Option<Line>,
    pub status: Option<Status>,
    pub description: Option<Text>,
    pub active_form: Option<Line>,
    pub blocked_by: Vec<Target>,
    pub add_blocked_by: Vec<Target>,
    pub remove_blocked_by: Vec<Target>,
    pub owner: Option<Line>,
    pub metadata: Option<Metadata>,
}

impl From<TaskId> for Target {
    fn from(id: TaskId) -> Self {
        Self { id: Some(id), ..Self::default() }
    }
}

impl Edit {
    pub fn status(target: impl Into<Target>, status: Status) -> Self {
        Self { target: target.into(), values: Values { status: Some(status), ..Values::default() } }
    }
}

impl Write {
    pub fn edits(edits: Vec<Edit>) -> Self {
        Self { edits, ..Self::default() }
    }

    pub fn create(phase: Option<Line>, task: NewTask) -> Self {
        Self { groups: vec![Group { phase, tasks: vec![task] }], ..Self::default() }
    }

    /// The ids that the call points to.
    pub fn ids(&self) -> impl Iterator<Item = TaskId> {
        let new = self.groups.iter().flat_map(|group| &group.tasks).map(|task| &task.values);
        let values = new.chain(self.edits.iter().map(|edit| &edit.values));
        let blockers = values.flat_map(|values| values.blocked_by.iter().chain(&values.add_blocked_by));
        self.edits.iter().map(|edit| &edit.target).chain(blockers).filter_map(|target| target.id)
    }

    pub fn clear() -> Self {
        Self { mode: Mode::Replace, ..Self::default() }
    }
}
