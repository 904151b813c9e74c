//! Models keep closed items in their `todos` list after the tool has begun a new list, or has deleted their tasks.

use std::collections::{HashMap, HashSet};

use crate::call::Todo;
use crate::plan::{Draft, Status, TaskId};
use crate::text::{Line, fold};

/// What is asked of a task. `None` takes any label, or any status but `deleted`.
#[derive(PartialEq, Eq, Hash)]
struct Wanted {
    subject: String,
    label: Option<Line>,
    status: Option<Status>,
}

/// How like an item a task has to be. A deleted task counts as a cancelled one.
#[derive(Clone, Copy)]
pub(super) enum Likeness {
    SameStatus,
    AnyStatus,
}

/// The tasks of earlier lists, and the tombstones.
#[derive(Default)]
pub(super) struct PastTasks {
    /// In plan order. It is built only if it is needed.
    index: Option<HashMap<Wanted, Vec<TaskId>>>,
    taken: HashSet<TaskId>,
}

impl PastTasks {
    /// The task that a closed item is: one with its label before one with none.
    pub fn take(&mut self, item: &Todo, likeness: Likeness, draft: &Draft) -> Option<TaskId> {
        let index = self.index.get_or_insert_with(|| index_of(draft));
        let labels =
            if item.id.is_empty() { vec![None] } else { vec![Some(item.id.clone()), Some(Line::default())] };
        let statuses = match (likeness, item.fields.status) {
            (Likeness::AnyStatus, _) => vec![None],
            (Likeness::SameStatus, Some(Status::Cancelled)) => {
                vec![Some(Status::Cancelled), Some(Status::Deleted)]
            }
            (Likeness::SameStatus, status) => vec![status],
        };
        let subject = fold(&item.content);
        for label in labels {
            for &status in &statuses {
                let wanted = Wanted { subject: subject.clone(), label: label.clone(), status };
                let Some(tasks) = index.get_mut(&wanted) else { continue };
                while let Some(id) = tasks.pop() {
                    let is_free = self.taken.insert(id);
                    if is_free {
                        return Some(id);
                    }
                }
            }
        }
        None
    }
}

fn index_of(draft: &Draft) -> HashMap<Wanted, Vec<TaskId>> {
    let mut index: HashMap<Wanted, Vec<TaskId>> = HashMap::new();
    for task in draft.tasks().filter(|task| task.list != draft.list().number || !task.is_live()) {
        let statuses =
            if task.is_live() { vec![Some(task.status), None] } else { vec![Some(Status::Deleted)] };
        let subject = fold(&task.subject);
        for status in statuses {
            for label in [Some(task.label.clone()), None] {
                index.entry(Wanted { subject: subject.clone(), label, status }).or_default().push(task.id);
            }
        }
    }
    index
}
