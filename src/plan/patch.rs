//! The difference between two versions of a task, in the form in which it is stored.

use serde::{Deserialize, Deserializer, Serialize};

use super::{Author, Check, IdSet, Metadata, PhaseId, Status, Task, TaskId};
use crate::text::{Line, Text};
use crate::time::Moment;

/// Writes all that has to name every stored field of a task, so that none can be forgotten.
macro_rules! stored_fields {
    ($($field:ident: $type:ty,)*) => {
        /// New values for some fields of a task. An empty value erases its field.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        pub struct Patch {
            pub id: TaskId,
            $(
                #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
                pub $field: Option<$type>,
            )*
            /// Format 2 kept a task's items here. The journal makes links of them.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            pub sources: Option<Vec<serde_json::Value>>,
            /// Blockers change by their difference, so that one more costs the same however many there are.
            #[serde(default, alias = "blockedBy", skip_serializing_if = "IdSet::is_empty")]
            pub add_blocked_by: IdSet,
            #[serde(default, skip_serializing_if = "IdSet::is_empty")]
            pub remove_blocked_by: IdSet,
        }

        impl Task {
            pub fn blank(id: TaskId, phase: PhaseId) -> Self {
                Self { id, phase, blocked_by: IdSet::default(), $($field: Default::default(),)* }
            }
        }

        impl Patch {
            pub fn empty(id: TaskId) -> Self {
                let (add_blocked_by, remove_blocked_by) = Default::default();
                Self { id, add_blocked_by, remove_blocked_by, sources: None, $($field: None,)* }
            }

            /// The fields in which `to` differs from `from`.
            pub fn between(from: &Task, to: &Task) -> Self {
                Self {
                    id: to.id,
                    sources: None,
                    add_blocked_by: to.blocked_by.without(&from.blocked_by),
                    remove_blocked_by: from.blocked_by.without(&to.blocked_by),
                    $($field: if from.$field == to.$field { None } else { Some(to.$field.clone()) },)*
                }
            }

            pub fn apply(self, task: &mut Task) {
                if self.changes_blockers() {
                    task.blocked_by = task.blocked_by.without(&self.remove_blocked_by).with(&self.add_blocked_by);
                }
                $(if let Some(value) = self.$field { task.$field = value; })*
            }

            /// Whether both set the same field.
            pub fn overlaps(&self, other: &Self) -> bool {
                (self.changes_blockers() && other.changes_blockers())
                    $(|| (self.$field.is_some() && other.$field.is_some()))*
            }
        }
    };
}

stored_fields! {
    parent: Option<TaskId>,
    subject: Line,
    status: Status,
    optional: bool,
    description: Text,
    active_form: Line,
    note: Text,
    check: Check,
    check_locked: bool,
    proposed_check: Check,
    list_check: Text,
    exempt: bool,
    checked: bool,
    started_at: Option<Moment>,
    finished_at: Option<Moment>,
    closed_by: Author,
    waiting_by: Author,
    added_by: Author,
    owner: Line,
    metadata: Metadata,
    list: u32,
    label: Line,
}

impl Patch {
    /// Every field of `task` that a blank one lacks.
    pub fn whole(task: &Task) -> Self {
        Self::between(&Task::blank(task.id, task.phase), task)
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::empty(self.id)
    }

    pub fn changes_blockers(&self) -> bool {
        !self.add_blocked_by.is_empty() || !self.remove_blocked_by.is_empty()
    }

    /// The patch without the fields that the tool keeps by itself.
    pub fn without_bookkeeping(self) -> Self {
        Self {
            started_at: None,
            finished_at: None,
            closed_by: None,
            waiting_by: None,
            added_by: None,
            list: None,
            list_check: None,
            ..self
        }
    }
}

/// Keeps a `null`, which erases a time or a parent, apart from a missing key.
fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}
