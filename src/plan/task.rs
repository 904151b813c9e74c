//! A task, and the difference between two versions of it.

use std::fmt;
use std::num::NonZeroU32;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Line, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct TaskId(NonZeroU32);

impl TaskId {
    pub const MIN: Self = Self(NonZeroU32::MIN);
    pub const MAX: Self = Self(NonZeroU32::MAX);

    pub fn new(number: u64) -> Option<Self> {
        u32::try_from(number).ok().and_then(NonZeroU32::new).map(Self)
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

/// A phase's position in the plan.
pub type PhaseId = usize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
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
    pub const FINISHED: [Self; 2] = [Self::Completed, Self::Cancelled];

    pub fn is_open(self) -> bool {
        Self::OPEN.contains(&self)
    }

    /// Whether a task with this status shows its `activeForm`.
    pub fn shows_label(self) -> bool {
        matches!(self, Self::InProgress | Self::Waiting)
    }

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
}

/// Whatever JSON a caller keeps on a task, with its text cleaned.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Map<String, Value>", into = "Map<String, Value>")]
pub struct Metadata(Option<Rc<Map<String, Value>>>);

impl Metadata {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// These keys, overwritten by those of `update`, in which `null` removes one.
    pub fn merged(self, update: Self) -> Self {
        let mut keys = Map::from(self);
        keys.extend(Map::from(update));
        keys.retain(|_, value| !value.is_null());
        keys.into()
    }
}

impl From<Metadata> for Map<String, Value> {
    fn from(metadata: Metadata) -> Self {
        metadata.0.map(Rc::unwrap_or_clone).unwrap_or_default()
    }
}

impl From<Map<String, Value>> for Metadata {
    fn from(keys: Map<String, Value>) -> Self {
        fn clean_keys(keys: Map<String, Value>) -> Map<String, Value> {
            keys.into_iter().map(|(key, value)| (Line::new(&key).to_string(), clean(value))).collect()
        }
        fn clean(value: Value) -> Value {
            match value {
                Value::String(text) => Text::new(&text).to_string().into(),
                Value::Array(items) => items.into_iter().map(clean).collect(),
                Value::Object(keys) => clean_keys(keys).into(),
                other => other,
            }
        }
        Self((!keys.is_empty()).then(|| Rc::new(clean_keys(keys))))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub id: TaskId,
    #[serde(skip)]
    pub phase: PhaseId,
    pub subject: Line,
    pub status: Status,
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub description: Text,
    #[serde(skip_serializing_if = "Line::is_empty")]
    pub active_form: Line,
    /// Sorted, without repeats.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    pub blocked_by: Rc<[TaskId]>,
    #[serde(skip_serializing_if = "Line::is_empty")]
    pub owner: Line,
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub metadata: Metadata,
    /// The number of the list that it counts in.
    #[serde(skip)]
    pub list: u32,
}

impl Task {
    pub fn blank(id: TaskId, phase: PhaseId) -> Self {
        Self {
            id,
            phase,
            subject: Line::default(),
            status: Status::Pending,
            description: Text::default(),
            active_form: Line::default(),
            blocked_by: Rc::default(),
            owner: Line::default(),
            metadata: Metadata::default(),
            list: 0,
        }
    }

    /// False for a tombstone.
    pub fn is_live(&self) -> bool {
        self.status != Status::Deleted
    }

    /// The `activeForm`, while the status is one that shows it.
    pub fn label(&self) -> Option<&Line> {
        (self.status.shows_label() && !self.active_form.is_empty()).then_some(&self.active_form)
    }

    /// The task in another status. Its label spoke of the old one, and goes.
    pub fn moved_to(self, status: Status) -> Self {
        Self { status, active_form: Line::default(), ..self }
    }
}

/// Enough of a task to name it once the draft that held it is gone.
#[derive(Clone, Debug)]
pub struct Mention {
    pub id: TaskId,
    pub subject: Line,
    pub phase: Line,
}

/// Puts ids in the form that [`Task::blocked_by`] keeps.
pub fn id_set(mut ids: Vec<TaskId>) -> Rc<[TaskId]> {
    ids.sort_unstable();
    ids.dedup();
    ids.into()
}

/// The blockers that one version of a task has and the other lacks.
pub fn blockers_only_in<'a>(this: Option<&'a Task>, other: Option<&'a Task>) -> impl Iterator<Item = TaskId> {
    let [this, other] = [this, other].map(|task| task.map_or(&[][..], |task| &task.blocked_by));
    let differing = if this == other { &[][..] } else { this };
    differing.iter().copied().filter(|id| other.binary_search(id).is_err())
}

macro_rules! patch {
    ($($field:ident: $type:ty),*) => {
        /// New values for some fields of a task.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct Patch {
            pub id: TaskId,
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$type>,)*
        }

        impl Patch {
            /// The fields in which `to` differs from `from`.
            pub fn between(from: &Task, to: &Task) -> Self {
                Self { id: to.id, $($field: (from.$field != to.$field).then(|| to.$field.clone()),)* }
            }

            pub fn apply(self, task: &mut Task) {
                $(if let Some(value) = self.$field { task.$field = value; })*
            }

            /// Whether both set the same field.
            pub fn overlaps(&self, other: &Self) -> bool {
                $((self.$field.is_some() && other.$field.is_some()))||*
            }
        }
    };
}

patch!(
    subject: Line,
    status: Status,
    description: Text,
    active_form: Line,
    blocked_by: Rc<[TaskId]>,
    owner: Line,
    metadata: Metadata,
    list: u32
);

impl Patch {
    /// Every field of `task` that a blank one lacks.
    pub fn whole(task: &Task) -> Self {
        Self::between(&Task::blank(task.id, task.phase), task)
    }
}
