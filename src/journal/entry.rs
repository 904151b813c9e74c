//! One entry: how it is made from a change, and how it is played back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::links::{self, StoredLink};
use crate::json::is_default;
use crate::plan::{
    Author, Change, Delta, Heading, History, List, Patch, Phase, Place, Plan, Status, Task, TaskId,
};
use crate::text::{Line, Text};
use crate::time::Moment;

pub const VERSION: u64 = 3;

/// The `data` of an entry. Later versions only add keys, so this reads the earlier ones too.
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub list_check: Option<Text>,
    #[serde(skip_serializing_if = "is_default")]
    pub history: History,
    /// The old and the new name of each phase that was renamed. This comes before all the rest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rename: Vec<(Line, Line)>,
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
    /// All the phases, where their order changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub phase_order: Vec<Line>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<StoredLink>,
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
            list_check: plan.list_check.non_empty(),
            history: plan.history.clone(),
            links: links::changed(&[], &plan.links),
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
            list_check: delta.list_check_before.as_ref().map(|_| plan.list_check.clone()),
            links: delta
                .links_before
                .as_ref()
                .map(|old| links::changed(old, &plan.links))
                .unwrap_or_default(),
            ..delta.headings_before.as_ref().map(|old| Self::of_headings(old, plan)).unwrap_or_default()
        }
    }

    fn of_headings(old: &[Heading], plan: &Plan) -> Self {
        let mut entry = Self::default();
        for Heading { phase, name } in old.iter().filter(|old| old.name != plan.phase(old.phase).name) {
            entry.rename.push((name.clone(), plan.phase(*phase).name.clone()));
        }
        if !plan.phases().zip(old).all(|(phase, old)| phase.id == old.phase)
            || plan.phases().count() > old.len()
        {
            entry.phase_order = plan.phases().map(|phase| phase.name.clone()).collect();
        }
        entry
    }

    pub fn says_nothing(&self) -> bool {
        let has_no_task = self.add.is_empty()
            && self.edit.is_empty()
            && self.done.is_empty()
            && self.start.is_empty()
            && self.moves.is_empty();
        has_no_task
            && self.rename.is_empty()
            && self.phase_order.is_empty()
            && self.links.is_empty()
            && self.list_check.is_none()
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
        let mut is_whole = replay_renames(&self.rename, plan);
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
            is_whole &= replay_edit(patch, self.at, plan);
        }
        for stored_move in self.moves {
            is_whole &= stored_move.replay(plan);
        }
        is_whole &= replay_phase_order(self.phase_order, plan);
        for link in self.links {
            is_whole &= link.replay(plan);
        }
        if let Some(command) = self.list_check {
            plan.list_check = command;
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

fn replay_renames(renames: &[(Line, Line)], plan: &mut Plan) -> bool {
    if renames.is_empty() {
        return true;
    }
    let mut headings = plan.headings();
    for (old, new) in renames {
        if let Some(phase) = plan.phase_named(old) {
            headings[plan.phase(phase).index].name = new.clone();
        }
    }
    plan.arrange(&headings).is_ok()
}

fn replay_phase_order(names: Vec<Line>, plan: &mut Plan) -> bool {
    let headings: Vec<Heading> =
        names.into_iter().map(|name| Heading { phase: plan.ensure_phase(&name), name }).collect();
    headings.is_empty() || plan.arrange(&headings).is_ok()
}

fn replay_edit(patch: Patch, at: Option<Moment>, plan: &mut Plan) -> bool {
    let Some(mut task) = plan.task(patch.id).cloned() else { return false };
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
