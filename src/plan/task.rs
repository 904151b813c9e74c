//! A task and the values of its fields.

use std::fmt;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Check, Metadata, PhaseId};
use crate::text::{Line, Text};
use crate::time::Moment;

/// Says which task, never where. Ids count from 1 and are not reused within an era.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, description = "")]
pub struct TaskId(NonZeroU32);

impl TaskId {
    pub const MIN: Self = Self(NonZeroU32::MIN);
    pub const MAX: Self = Self(NonZeroU32::MAX);

    pub fn new(number: u64) -> Option<Self> {
        u32::try_from(number).ok().and_then(NonZeroU32::new).map(Self)
    }

    /// From `2` or `#2`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::new(text.strip_prefix('#').unwrap_or(text).parse().ok()?)
    }

    pub fn get(self) -> u64 {
        self.0.get().into()
    }
}

impl fmt::Display for TaskId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Where a task stands. The first three are open, and `deleted` is a tombstone.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    #[default]
    Pending,
    InProgress,
    Waiting,
    Completed,
    Cancelled,
    Deleted,
}

impl Status {
    /// The most pressing first.
    pub const OPEN: [Self; 3] = [Self::InProgress, Self::Waiting, Self::Pending];

    pub fn is_open(self) -> bool {
        Self::OPEN.contains(&self)
    }

    /// Whether the task was closed without being done.
    pub fn is_dropped(self) -> bool {
        matches!(self, Self::Cancelled | Self::Deleted)
    }

    pub fn shows_active_form(self) -> bool {
        matches!(self, Self::InProgress | Self::Waiting)
    }

    /// As calls spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::InProgress => "in_progress",
            Self::Waiting => "waiting",
            Self::Completed => "completed",
            Self::Cancelled => "cancelled",
            Self::Deleted => "deleted",
        }
    }

    /// As a sentence spells it.
    pub fn words(self) -> &'static str {
        if self == Self::InProgress { "in progress" } else { self.name() }
    }
}

/// Who makes a change. A script's calls count as the model's, and a change in a file as that of whoever edited it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    #[default]
    Model,
    Person,
    Extension,
    /// This tool, when it notes a tick that it has written or sets a task waiting during a run.
    Tool,
}

/// Task ids, sorted and without repeats.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<TaskId>")]
pub struct IdSet(Vec<TaskId>);

impl IdSet {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, id: TaskId) -> bool {
        self.0.binary_search(&id).is_ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = TaskId> {
        self.0.iter().copied()
    }

    pub fn without(&self, other: &Self) -> Self {
        if self == other {
            return Self::default();
        }
        Self(self.iter().filter(|&id| !other.contains(id)).collect())
    }

    pub fn with(&self, other: &Self) -> Self {
        self.iter().chain(other.iter()).collect()
    }
}

impl From<Vec<TaskId>> for IdSet {
    fn from(mut ids: Vec<TaskId>) -> Self {
        ids.sort();
        ids.dedup();
        Self(ids)
    }
}

impl FromIterator<TaskId> for IdSet {
    fn from_iter<I: IntoIterator<Item = TaskId>>(ids: I) -> Self {
        Vec::from_iter(ids).into()
    }
}

/// One piece of work. Its place in the plan is the plan's to keep, so a task is the same wherever it moves.
///
/// An empty text means that the field is absent. A new field does not compile until [`super::Patch`] stores it.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub id: TaskId,
    /// Changed only by moving the task.
    pub phase: PhaseId,
    /// The task that this is a sub-task of. Changed only by moving the task.
    pub parent: Option<TaskId>,
    pub subject: Line,
    pub status: Status,
    /// While an optional task is pending, it and its sub-tasks are no open work.
    pub optional: bool,
    pub description: Text,
    /// What is being done, or waited for.
    pub active_form: Line,
    pub blocked_by: IdSet,
    /// What came of the task, or why it waits or was cancelled.
    pub note: Text,
    pub check: Check,
    /// Whether the person set the check or agreed to it. No one else may then change it.
    pub check_locked: bool,
    /// What its file now gives as its check, until the person has said yes or no to that.
    pub proposed_check: Check,
    /// The list's check, as it held for this task while the task was open.
    pub list_check: Text,
    /// Whether the person has let it off the list's check.
    pub exempt: bool,
    /// Whether the task was completed by passing its checks.
    pub checked: bool,
    pub started_at: Option<Moment>,
    /// When it was last closed. It stays when the task is reopened.
    pub finished_at: Option<Moment>,
    /// Who closed it, while it is closed.
    pub closed_by: Author,
    /// Who set it waiting, while it waits.
    pub waiting_by: Author,
    pub added_by: Author,
    pub owner: Line,
    pub metadata: Metadata,
    /// The number of the list that it counts in.
    pub list: u32,
    /// The `id` that a `todos` list gave it.
    pub label: Line,
}

impl Task {
    /// False for a tombstone.
    pub fn is_live(&self) -> bool {
        self.status != Status::Deleted
    }

    /// Sets the times that follow from a change of status, if there was one.
    pub fn stamp(&mut self, old_status: Status, now: Moment) {
        if self.status == old_status {
            return;
        }
        if self.status == Status::InProgress {
            self.started_at.get_or_insert(now);
        }
        let only_deleted = self.status == Status::Deleted && !old_status.is_open();
        if !self.status.is_open() && !only_deleted {
            self.finished_at = Some(now);
        }
    }

    pub fn has_check(&self) -> bool {
        !self.check.is_empty() || !self.list_check.is_empty()
    }

    pub fn has_persons_check(&self) -> bool {
        self.check_locked || !self.list_check.is_empty()
    }

    /// All that must pass for it to be completed: its own commands, and then the list's.
    pub fn commands(&self) -> impl Iterator<Item = &Text> {
        let of_list = Some(&self.list_check)
            .filter(|command| !command.is_empty() && !self.check.commands().contains(command));
        self.check.commands().iter().chain(of_list)
    }

    /// The same, each starting a line.
    pub fn check_text(&self) -> Text {
        if self.has_check() { self.commands().cloned().collect::<Check>().text() } else { Text::default() }
    }

    pub fn awaits_yes(&self) -> bool {
        !self.proposed_check.is_empty()
    }

    /// Says who gave it its status, where that is kept.
    pub fn credit_status_to(&mut self, author: Author) {
        self.closed_by = if self.status.is_open() { Author::default() } else { author };
        self.waiting_by = if self.status == Status::Waiting { author } else { Author::default() };
    }

    /// Whether someone other than the model cancelled or deleted it.
    pub fn is_withdrawn(&self) -> bool {
        self.status.is_dropped() && self.closed_by != Author::Model
    }

    /// The `activeForm`, while the status is one that shows it.
    pub fn shown_active_form(&self) -> Option<&Line> {
        if self.status.shows_active_form() && !self.active_form.is_empty() {
            Some(&self.active_form)
        } else {
            None
        }
    }

    /// What stands beside the subject: what is being done, or why the task waits.
    pub fn remark(&self) -> Option<Line> {
        match self.shown_active_form() {
            Some(active_form) => Some(active_form.clone()),
            None if self.status == Status::Waiting => Line::new(&self.note).non_empty(),
            None => None,
        }
    }

    /// A new status drops the `activeForm`, which spoke of the old one.
    pub fn set_status(&mut self, status: Status) {
        if status != self.status {
            self.status = status;
            self.active_form = Line::default();
        }
    }

    /// An empty check removes the one that it has.
    pub fn set_check(&mut self, check: Check, author: Author) {
        self.check_locked = author == Author::Person && !check.is_empty();
        if check != self.check {
            self.check = check;
            self.checked = false;
        }
    }
}
