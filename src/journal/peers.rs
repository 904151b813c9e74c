//! Plans that other todo extensions left in the `details` of their results. No limit or rule is applied to them.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::entry::{Entry, StoredPhase};
use super::salvage::Salvaged;
use crate::plan::{List, Patch, Status, TaskId};
use crate::text::Line;

/// The plan in `details` as a checkpoint, if it holds one.
pub fn read_snapshot(details: &Value) -> Option<Salvaged> {
    let mut reader = Reader::default();
    let add = match details.get("state") {
        Some(state) => reader.phased(state)?,
        None => reader.flat(details.get("tasks")?.as_array()?)?,
    };
    let mut statuses = add.iter().flat_map(|phase| &phase.tasks).map(|task| task.status.unwrap_or_default());
    let finished = statuses.clone().next().is_some() && !statuses.any(Status::is_open);
    let entry = Entry {
        era: Some(0),
        checkpoint: true,
        next_id: reader.field(details, "nextId"),
        list: Some(List { number: 0, finished }),
        add,
        ..Entry::default()
    };
    Some(Salvaged { entry, is_damaged: reader.is_damaged })
}

#[derive(Default)]
struct Reader {
    is_damaged: bool,
}

impl Reader {
    /// `@pi9/todo`: no ids, and one label for all that is in progress.
    fn phased(&mut self, state: &Value) -> Option<Vec<StoredPhase>> {
        let working_on: Option<Line> = self.field(state, "workingOn");
        let mut ids = (1..).map_while(TaskId::new);
        let mut phases = Vec::new();
        for phase in state["phases"].as_array()? {
            let mut tasks = Vec::new();
            for task in phase["tasks"].as_array()? {
                let mut patch = self.task(task, "name", ids.next()?)?;
                if patch.status == Some(Status::InProgress) {
                    patch.active_form = working_on.clone();
                }
                tasks.push(patch);
            }
            phases.push(StoredPhase {
                name: Line::new(phase["name"].as_str()?),
                tasks,
                ..StoredPhase::default()
            });
        }
        Some(phases)
    }

    /// `rpiv-todo` and `pi-todo-agent`. A task whose id is missing or taken gets a new one.
    fn flat(&mut self, saved: &[Value]) -> Option<Vec<StoredPhase>> {
        let id_of = |task: &Value| TaskId::new(task["id"].as_u64()?);
        let highest = saved.iter().filter_map(id_of).max().map_or(0, TaskId::get);
        let mut spare_ids = (highest + 1..).map_while(TaskId::new);
        let mut taken = BTreeSet::new();
        let mut tasks = Vec::new();
        for task in saved {
            let id = match id_of(task) {
                Some(id) if !taken.contains(&id) => id,
                _ => spare_ids.next()?,
            };
            taken.insert(id);
            tasks.push(self.task(task, "subject", id)?);
        }
        Some(if tasks.is_empty() {
            Vec::new()
        } else {
            vec![StoredPhase { tasks, ..StoredPhase::default() }]
        })
    }

    fn task(&mut self, task: &Value, subject_key: &str, id: TaskId) -> Option<Patch> {
        let subject = Line::new(task[subject_key].as_str()?).non_empty();
        let blockers: Vec<Value> = self.field(task, "blockedBy").unwrap_or_default();
        Some(Patch {
            subject: subject.or_else(|| Some(Line::new("(untitled)"))),
            status: self.field(task, "status"),
            description: self.field(task, "description"),
            active_form: self.field(task, "activeForm"),
            owner: self.field(task, "owner"),
            metadata: self.field(task, "metadata"),
            add_blocked_by: blockers.iter().filter_map(|id| self.value(id)).collect(),
            ..Patch::empty(id)
        })
    }

    fn field<T: DeserializeOwned>(&mut self, object: &Value, key: &str) -> Option<T> {
        if object[key].is_null() { None } else { self.value(&object[key]) }
    }

    fn value<T: DeserializeOwned>(&mut self, value: &Value) -> Option<T> {
        let read = T::deserialize(value).ok();
        self.is_damaged |= read.is_none();
        read
    }
}
