//! One entry: how it is made from a change, and how it is played back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::json::is_default;
use crate::plan::{Author, Change, Delta, History, List, Patch, Phase, Place, Plan, Status, Task, TaskId};
use crate::text::Line;
use crate::time::Moment;

pub const VERSION: u64 = 2;

/// The `data` of an entry. Version 2 only adds keys, so this reads version 1 too.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Entry {
    pub v: u64,
    pub era: Option<u32>,
    /// Whether `add` is the whole plan.
    #[serde(skip_serializing_if = "is_default")]
    pub checkpoint: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list: Option<List>,
    #[serde(skip_serializing_if = "is_default")]
    pub history: History,
    /// When the statuses in `edit`, `done` and `start` changed. The tasks' times then follow from it, and are left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<Moment>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub add: Vec<StoredPhase>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub edit: Vec<Patch>,
    /// The two commonest edits, in fewer bytes: tasks that were only completed, or only started.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub done: Vec<TaskId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub start: Vec<TaskId>,
    #[serde(rename = "move", skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<StoredMove>,
    #[serde(skip_serializing_if = "is_default")]
    pub by: Author,
    /// The list that the change finished. It is only drawn, and rides here so that both are saved or neither.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub record: Option<Box<RawValue>>,
    /// Version 1 only: what the model was to be told of a change that it did not make.
    #[serde(skip_serializing)]
    pub notice: Option<String>,
}

/// A phase, created if it is missing, and the tasks that are appended to it.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct StoredPhase {
    #[serde(default, skip_serializing_if = "Line::is_empty")]
    pub name: Line,
    pub tasks: Vec<Patch>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hide_when_empty: bool,
}

/// A task goes right after another, or else to the front of a phase.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredMove {
    id: TaskId,
    #[serde(skip_serializing_if = "Option::is_none")]
    after: Option<TaskId>,
    #[serde(default, skip_serializing_if = "Line::is_empty")]
    phase: Line,
}

impl StoredPhase {
    fn without_tasks(phase: &Phase) -> Self {
        Self { name: phase.name.clone(), tasks: Vec::new(), hide_when_empty: phase.hide_when_empty }
    }
}

impl Entry {
    pub fn checkpoint(plan: &Plan) -> Self {
        let whole = |phase: &Phase| StoredPhase {
            tasks: plan.tasks_in(phase.id).map(Patch::whole).collect(),
            ..StoredPhase::without_tasks(phase)
        };
        Self {
            v: VERSION,
            era: Some(plan.era),
            checkpoint: true,
            next_id: Some(plan.next_id()),
            list: Some(plan.list).filter(|list| !is_default(list)),
            history: plan.history.clone(),
            add: plan.phases().map(whole).collect(),
            ..Self::default()
        }
    }

    pub fn change(plan: &Plan, delta: &Delta) -> Self {
        let mut add: BTreeMap<usize, StoredPhase> = BTreeMap::new();
        for phase in delta.phases.iter().map(|&phase| plan.phase(phase)) {
            add.insert(phase.index, StoredPhase::without_tasks(phase));
        }
        let at = moment_of(&delta.changes);
        let (mut edit, mut moved) = (Vec::new(), Vec::new());
        for change in &delta.changes {
            let patch = change.patch();
            if change.is_new() {
                let phase = plan.phase(change.after.phase);
                add.entry(phase.index).or_insert_with(|| StoredPhase::without_tasks(phase)).tasks.push(patch);
            } else if at.is_some() && patch.status.is_some() {
                edit.push(Patch { started_at: None, finished_at: None, ..patch });
            } else if !patch.is_empty() {
                edit.push(patch);
            }
            if change.moved {
                moved.push(change.after.id);
            }
        }

        // In plan order, each goes after a task that is already where it will stay.
        moved.sort_by_cached_key(|&id| plan.position(id));
        let stored_move = |id: TaskId| match plan.place_of(id) {
            Place { after: None, phase } => {
                StoredMove { id, after: None, phase: plan.phase(phase).name.clone() }
            }
            Place { after, .. } => StoredMove { id, after, phase: Line::default() },
        };
        let done = take_plain_edits(&mut edit, Status::Completed);
        let start = take_plain_edits(&mut edit, Status::InProgress);
        Self {
            v: VERSION,
            era: Some(plan.era),
            list: Some(plan.list).filter(|&list| list != delta.list_before),
            at,
            add: add.into_values().collect(),
            edit,
            done,
            start,
            moves: moved.into_iter().map(stored_move).collect(),
            ..Self::default()
        }
    }

    /// Whether all its keys are ones that its version has, and it says something.
    pub fn is_well_formed(&self) -> bool {
        let is_empty_plan = self.checkpoint && self.next_id == Some(1);
        let fits_version =
            if self.v == 1 { self.has_only_keys_of_version_1() } else { self.notice.is_none() };
        fits_version && (!self.says_nothing() || is_empty_plan)
    }

    pub fn says_nothing(&self) -> bool {
        self.add.is_empty()
            && self.edit.is_empty()
            && self.done.is_empty()
            && self.start.is_empty()
            && self.moves.is_empty()
    }

    fn has_only_keys_of_version_1(&self) -> bool {
        let is_old = |patch: &Patch| {
            let rest =
                Patch { subject: None, status: None, description: None, active_form: None, ..patch.clone() };
            let rest = Patch { owner: None, metadata: None, list: None, ..rest };
            Patch { add_blocked_by: Default::default(), remove_blocked_by: Default::default(), ..rest }
                .is_empty()
        };
        self.moves.is_empty()
            && self.at.is_none()
            && self.done.is_empty()
            && self.start.is_empty()
            && self.by == Author::Model
            && is_default(&self.history)
            && self.add.iter().all(|phase| !phase.hide_when_empty && phase.tasks.iter().all(is_old))
            && self.edit.iter().all(is_old)
    }

    /// The highest id that it names, or 0.
    fn highest_id(&self) -> u64 {
        let patches = self.add.iter().flat_map(|phase| &phase.tasks).chain(&self.edit);
        let patched = patches.flat_map(|patch| patch.add_blocked_by.iter().chain([patch.id]));
        let moved = self.moves.iter().flat_map(|step| step.after.into_iter().chain([step.id]));
        let ids = patched.chain(moved).chain(self.done.iter().chain(&self.start).copied());
        ids.max().map_or(0, TaskId::get)
    }

    /// Plays the entry onto `plan`. False if part of it had nothing to apply to.
    pub fn replay(self, plan: &mut Plan) -> bool {
        // Even if a task is lost, its id must not be handed out again.
        let last_id = self.next_id.map_or_else(|| self.highest_id(), |next_id| next_id.saturating_sub(1));
        plan.last_id = plan.last_id.max(last_id.min(TaskId::MAX.get()));
        let mut is_whole = true;
        for StoredPhase { name, tasks, hide_when_empty } in self.add {
            let phase = plan.ensure_phase(&name);
            if hide_when_empty {
                plan.hide_when_empty(phase);
            }
            for patch in tasks {
                let mut task = Task::blank(patch.id, phase);
                patch.apply(&mut task);
                if task.subject.is_empty() {
                    task.subject = Line::new("(untitled)");
                    is_whole = false;
                }
                plan.put(task);
            }
        }
        let done = self.done.into_iter().map(|id| plain_edit(id, Status::Completed));
        let started = self.start.into_iter().map(|id| plain_edit(id, Status::InProgress));
        for patch in self.edit.into_iter().chain(done).chain(started) {
            is_whole &= replay_edit(patch, self.at, self.notice.is_some(), plan);
        }
        for stored_move in self.moves {
            is_whole &= stored_move.replay(plan);
        }
        plan.list = self.list.unwrap_or(plan.list);
        plan.era = self.era.unwrap_or(plan.era);
        if self.checkpoint {
            plan.history = self.history;
        }
        is_whole
    }
}

fn plain_edit(id: TaskId, status: Status) -> Patch {
    Patch { status: Some(status), ..Patch::empty(id) }
}

/// Takes out the edits that only give `status`, and returns their tasks.
fn take_plain_edits(edits: &mut Vec<Patch>, status: Status) -> Vec<TaskId> {
    edits.extract_if(.., |edit| *edit == plain_edit(edit.id, status)).map(|edit| edit.id).collect()
}

/// The moment from which the times of all these changes of status follow. An undo, which puts times back, has none.
fn moment_of(changes: &[Change]) -> Option<Moment> {
    let mut pairs = Vec::new();
    for Change { before, after, .. } in changes {
        if let Some(before) = before.as_deref().filter(|before| before.status != after.status) {
            pairs.push((before, &**after));
        }
    }
    let times = |task: &Task| [task.started_at, task.finished_at];
    let moment = pairs
        .iter()
        .filter(|(before, after)| times(before) != times(after))
        .flat_map(|(_, after)| times(after))
        .max()??;
    for (before, after) in pairs {
        let mut stamped = Task { status: after.status, ..before.clone() };
        stamped.stamp(before.status, moment);
        if times(&stamped) != times(after) {
            return None;
        }
    }
    Some(moment)
}

/// Version 1 did not store who closed a task, but only an edit that the model did not make has a notice.
fn replay_edit(patch: Patch, at: Option<Moment>, has_notice: bool, plan: &mut Plan) -> bool {
    let Some(mut task) = plan.task(patch.id).cloned() else { return false };
    if has_notice && patch.status.is_some_and(|status| !status.is_open()) {
        task.closed_by = Author::Person;
    } else if patch.status.is_some_and(|status| status.is_open()) {
        task.closed_by = Author::default();
    }
    let old_status = task.status;
    patch.apply(&mut task);
    if let Some(at) = at {
        task.stamp(old_status, at);
    }
    plan.put(task);
    true
}

impl StoredMove {
    fn replay(self, plan: &mut Plan) -> bool {
        let place = match self.after {
            Some(after) if after == self.id || plan.task(after).is_none() => return false,
            Some(after) => plan.place_after(after),
            None => Place { phase: plan.ensure_phase(&self.phase), after: None },
        };
        if plan.task(self.id).is_none() {
            return false;
        }
        plan.relocate(self.id, place);
        true
    }
}
