//! One entry: how it is made from a change, and how it is played back.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::Serialize;
use serde_json::Value;

use crate::json::stringify;
use crate::plan::{Change, Delta, Line, List, Patch, Plan, Task, TaskId, blockers_only_in, id_set};

pub const VERSION: u64 = 1;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    pub era: u32,
    /// Whether `add` is the whole plan.
    #[serde(skip_serializing_if = "Not::not")]
    pub checkpoint: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<List>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub add: Vec<Phase>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edit: Vec<Edit>,
}

#[derive(Serialize)]
pub struct Phase {
    #[serde(skip_serializing_if = "Line::is_empty")]
    pub name: Line,
    pub tasks: Vec<Patch>,
}

/// Blockers are stored as their difference, so that adding one costs the same however many there are.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    #[serde(flatten)]
    pub patch: Patch,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub add_blocked_by: Vec<TaskId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remove_blocked_by: Vec<TaskId>,
}

impl Edit {
    fn of(change: &Change) -> Self {
        let (before, after) = (change.before.as_ref(), Some(&change.after));
        Self {
            patch: Patch { blocked_by: None, ..change.patch() },
            add_blocked_by: blockers_only_in(after, before).collect(),
            remove_blocked_by: blockers_only_in(before, after).collect(),
        }
    }

    fn apply(self, task: &mut Task) {
        self.patch.apply(task);
        if !self.add_blocked_by.is_empty() || !self.remove_blocked_by.is_empty() {
            let removed = id_set(self.remove_blocked_by);
            let kept = task.blocked_by.iter().copied().filter(|id| removed.binary_search(id).is_err());
            task.blocked_by = id_set(kept.chain(self.add_blocked_by).collect());
        }
    }
}

/// What rides in an entry beside the change, so that both are saved or neither.
#[derive(Default, Serialize)]
pub struct Extras {
    /// The list that the change finished, for the transcript.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<Value>,
    /// The notice that the model is owed, for a change that it did not make.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<String>,
}

impl Entry {
    pub fn checkpoint(plan: &Plan) -> Self {
        let phase = |(phase, name): (usize, &Line)| Phase {
            name: name.clone(),
            tasks: plan.tasks(phase..=phase).map(Patch::whole).collect(),
        };
        Self {
            era: plan.era,
            checkpoint: true,
            next_id: Some(plan.last_id + 1),
            list: Some(plan.list).filter(|&list| list != List::default()),
            add: plan.phases().iter().enumerate().map(phase).collect(),
            edit: Vec::new(),
        }
    }

    pub fn change(plan: &Plan, delta: &Delta) -> Self {
        let mut added: BTreeMap<_, Vec<_>> =
            delta.new_phases.iter().map(|&phase| (phase, Vec::new())).collect();
        for task in delta.added() {
            added.entry(task.phase).or_default().push(Patch::whole(task));
        }
        Self {
            era: plan.era,
            list: Some(plan.list).filter(|&list| list != delta.list_before),
            add: added
                .into_iter()
                .map(|(phase, tasks)| Phase { name: plan.phases()[phase].clone(), tasks })
                .collect(),
            edit: delta.edited().map(Edit::of).collect(),
            ..Self::default()
        }
    }

    pub fn to_json(&self, extras: Extras) -> String {
        #[derive(Serialize)]
        struct Stored<'a> {
            v: u64,
            #[serde(flatten)]
            entry: &'a Entry,
            #[serde(flatten)]
            extras: Extras,
        }
        stringify(&Stored { v: VERSION, entry: self, extras })
    }

    /// Plays the entry onto `plan`. False if part of it had nothing to apply to.
    pub fn replay(self, plan: &mut Plan) -> bool {
        let mut whole = true;
        for Phase { name, tasks } in self.add {
            let phase = plan.ensure_phase(&name);
            for patch in tasks {
                let mut task = Task::blank(patch.id, phase);
                patch.apply(&mut task);
                plan.put(task);
            }
        }
        for edit in self.edit {
            // Even if the task is lost, its id must not be handed out again.
            plan.last_id = plan.last_id.max(edit.patch.id.get());
            let Some(mut task) = plan.task(edit.patch.id).cloned() else {
                whole = false;
                continue;
            };
            edit.apply(&mut task);
            plan.put(task);
        }
        plan.last_id = plan.last_id.max(self.next_id.unwrap_or(0).saturating_sub(1));
        plan.list = self.list.unwrap_or(plan.list);
        plan.era = self.era;
        whole
    }
}
