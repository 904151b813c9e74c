//! Reads stored JSON field by field, so that damage costs only the field that it hit.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Flaw;
use super::entry::{Edit, Entry, Phase, VERSION};
use crate::plan::{Line, Patch, TaskId, id_set};

#[derive(Default)]
pub struct Salvage {
    pub damaged: bool,
}

impl Salvage {
    pub fn entry(&mut self, data: &Value) -> Result<Entry, Flaw> {
        match data["v"].as_u64() {
            Some(VERSION) => {}
            Some(newer) if newer > VERSION => return Err(Flaw::Newer(newer)),
            _ => return Err(Flaw::Damaged),
        }
        let entry = Entry {
            era: self.field(data, "era").ok_or(Flaw::Damaged)?,
            checkpoint: self.field(data, "checkpoint").unwrap_or(false),
            next_id: self.field::<TaskId>(data, "nextId").map(TaskId::get),
            list: self.field(data, "list"),
            add: self.each(data, "add", Self::phase),
            edit: self.each(data, "edit", Self::edit),
        };
        // No entry is written without a change, and only an empty plan's checkpoint has nothing to add.
        let says_nothing = entry.add.is_empty() && entry.edit.is_empty();
        self.damaged |= says_nothing && !(entry.checkpoint && entry.next_id == Some(1));
        Ok(entry)
    }

    fn phase(&mut self, phase: &Value) -> Option<Phase> {
        phase.get("tasks")?;
        let task = |salvage: &mut Self, task: &Value| {
            Some(salvage.patch(task, id_of(task)?)).filter(|patch| patch.subject.is_some())
        };
        Some(Phase {
            name: self.field(phase, "name").unwrap_or_default(),
            tasks: self.each(phase, "tasks", task),
        })
    }

    fn edit(&mut self, edit: &Value) -> Option<Edit> {
        Some(Edit {
            patch: self.patch(edit, id_of(edit)?),
            add_blocked_by: self.ids(edit, "addBlockedBy"),
            remove_blocked_by: self.ids(edit, "removeBlockedBy"),
        })
    }

    fn ids(&mut self, task: &Value, key: &str) -> Vec<TaskId> {
        self.each(task, key, |_, id| read(id))
    }

    pub fn patch(&mut self, task: &Value, id: TaskId) -> Patch {
        Patch {
            id,
            subject: self.field(task, "subject").and_then(Line::non_empty),
            status: self.field(task, "status"),
            description: self.field(task, "description"),
            active_form: self.field(task, "activeForm"),
            blocked_by: task.get("blockedBy").map(|_| id_set(self.ids(task, "blockedBy"))),
            owner: self.field(task, "owner"),
            metadata: self.field(task, "metadata"),
            list: self.field(task, "list"),
        }
    }

    pub fn field<T: DeserializeOwned>(&mut self, object: &Value, key: &str) -> Option<T> {
        let value = read(object.get(key).filter(|value| !value.is_null())?);
        self.damaged |= value.is_none();
        value
    }

    /// The items under `key` that `item` can read.
    fn each<T>(
        &mut self,
        object: &Value,
        key: &str,
        item: impl Fn(&mut Self, &Value) -> Option<T>,
    ) -> Vec<T> {
        let Some(items) = object[key].as_array() else {
            self.damaged |= !object[key].is_null();
            return Vec::new();
        };
        let kept: Vec<_> = items.iter().filter_map(|value| item(self, value)).collect();
        self.damaged |= kept.len() < items.len();
        kept
    }
}

pub fn id_of(task: &Value) -> Option<TaskId> {
    read(task.get("id")?)
}

fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}
