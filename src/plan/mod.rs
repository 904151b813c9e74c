//! The plan and its rules. Depends on nothing else in the crate.

mod draft;
mod index;
mod rules;
mod task;
mod text;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

pub use draft::{Change, Delta, Draft};
use index::{Index, folded_hash, name_hashes};
pub use index::{Progress, Tally};
pub use rules::{MAX_TASKS, Violation};
pub use task::{Mention, Metadata, Patch, PhaseId, Status, Task, TaskId, blockers_only_in, id_set};
pub use text::{Line, Text, fold};

/// For the look-ups that take a range of phases.
pub const ANY_PHASE: RangeInclusive<PhaseId> = 0..=PhaseId::MAX;

/// One phase, or else all of them.
pub fn scope(phase: Option<PhaseId>) -> RangeInclusive<PhaseId> {
    phase.map_or(ANY_PHASE, |phase| phase..=phase)
}

/// The run of work that the widget and the progress counts cover.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct List {
    pub number: u32,
    pub finished: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// The empty name is the unnamed phase.
    phases: Vec<Line>,
    phases_by_name: BTreeSet<(u64, u64, PhaseId)>,
    tasks: BTreeMap<TaskId, Task>,
    index: Index,
    /// The highest id handed out, which may be above every task's.
    pub last_id: u64,
    pub list: List,
    /// Goes up when the plan is replaced. Ids mean nothing across eras.
    pub era: u32,
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        (&self.phases, &self.tasks, self.last_id, self.list)
            == (&other.phases, &other.tasks, other.last_id, other.list)
    }
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.phases.is_empty()
    }

    /// Whether there is no phase but the unnamed one.
    pub fn is_flat(&self) -> bool {
        self.phases.iter().all(Line::is_empty)
    }

    pub fn phases(&self) -> &[Line] {
        &self.phases
    }

    pub fn task(&self, id: TaskId) -> Option<&Task> {
        self.tasks.get(&id)
    }

    pub fn mention(&self, task: &Task) -> Mention {
        Mention { id: task.id, subject: task.subject.clone(), phase: self.phases[task.phase].clone() }
    }

    /// Tasks in plan order, tombstones included.
    pub fn tasks(&self, phases: RangeInclusive<PhaseId>) -> impl DoubleEndedIterator<Item = &Task> {
        let keys = (*phases.start(), TaskId::MIN)..=(*phases.end(), TaskId::MAX);
        self.index.order.range(keys).map(|(_, id)| &self.tasks[id])
    }

    pub fn live_tasks(&self) -> impl DoubleEndedIterator<Item = &Task> {
        self.tasks(ANY_PHASE).filter(|task| task.is_live())
    }

    /// The live tasks that come before `task`, the nearest first.
    pub fn live_before(&self, task: &Task) -> impl Iterator<Item = &Task> + use<'_> {
        self.live_among(self.index.order.range(..(task.phase, task.id)).rev())
    }

    pub fn live_after(&self, task: &Task) -> impl Iterator<Item = &Task> + use<'_> {
        self.live_among(self.index.order.range((task.phase, task.id)..).skip(1))
    }

    fn live_among<'a>(
        &'a self,
        keys: impl Iterator<Item = &'a (PhaseId, TaskId)>,
    ) -> impl Iterator<Item = &'a Task> {
        keys.map(|(_, id)| &self.tasks[id]).filter(|task| task.is_live())
    }

    /// Tasks in the order of their ids, tombstones included.
    pub fn by_id(&self, ids: RangeInclusive<TaskId>) -> impl DoubleEndedIterator<Item = &Task> {
        self.tasks.range(ids).map(|(_, task)| task)
    }

    /// The current list's tasks of one status, in plan order. Every open task is in the current list.
    pub fn listed(
        &self,
        status: Status,
        phases: RangeInclusive<PhaseId>,
    ) -> impl DoubleEndedIterator<Item = &Task> {
        let key = |phase: &PhaseId, id| (self.list.number, status, *phase, id);
        let keys = key(phases.start(), TaskId::MIN)..=key(phases.end(), TaskId::MAX);
        self.index.by_status.range(keys).map(|(.., id)| &self.tasks[id])
    }

    /// The most pressing first.
    pub fn open_tasks(&self) -> impl Iterator<Item = &Task> {
        Status::OPEN.into_iter().flat_map(|status| self.listed(status, ANY_PHASE))
    }

    /// The first task in progress.
    pub fn active(&self) -> Option<&Task> {
        self.listed(Status::InProgress, ANY_PHASE).next()
    }

    /// The phase in progress, else the first with open work, else the last.
    pub fn current_phase(&self) -> Option<PhaseId> {
        let first = |status| self.listed(status, ANY_PHASE).next().map(|task| task.phase);
        first(Status::InProgress)
            .or_else(|| Status::OPEN.into_iter().filter_map(first).min())
            .or_else(|| (0..self.phases.len()).rfind(|&phase| !self.is_emptied(phase)))
            .or(self.phases.len().checked_sub(1))
    }

    /// Whether all the tasks of a phase have been deleted, which is how an import is taken back.
    fn is_emptied(&self, phase: PhaseId) -> bool {
        self.overall().phase(phase).live() == 0 && !self.is_bare(phase)
    }

    /// Whether a phase has no task, not even a tombstone.
    pub fn is_bare(&self, phase: PhaseId) -> bool {
        self.tasks(phase..=phase).next().is_none()
    }

    /// The counts of the current list.
    pub fn progress(&self) -> &Progress {
        const NONE: &Progress = &Progress::NONE;
        self.index.lists.get(&self.list.number).unwrap_or(NONE)
    }

    /// The counts of all lists together.
    pub fn overall(&self) -> &Progress {
        &self.index.whole
    }

    /// The tasks that `task` depends on, whatever their status.
    pub fn blockers<'a>(&'a self, task: &'a Task) -> impl Iterator<Item = &'a Task> {
        task.blocked_by.iter().filter_map(|&id| self.task(id))
    }

    /// The blockers of `task` that still hold.
    pub fn holding<'a>(&'a self, task: &'a Task) -> impl Iterator<Item = &'a Task> {
        self.blockers(task).filter(|blocker| blocker.status.is_open())
    }

    /// The live tasks that wait on `id`.
    pub fn dependants(&self, id: TaskId) -> impl Iterator<Item = &Task> {
        self.waiting_on(id).map(|id| &self.tasks[&id]).filter(|task| task.is_live())
    }

    fn waiting_on(&self, id: TaskId) -> impl Iterator<Item = TaskId> {
        self.index.dependants.range((id, TaskId::MIN)..=(id, TaskId::MAX)).map(|&(_, dependant)| dependant)
    }

    /// The live tasks whose subject is `name` once both are folded.
    pub fn named_like(&self, name: &str) -> impl Iterator<Item = &Task> {
        let folded = folded_hash(name);
        let keys = (folded, 0, 0, TaskId::MIN)..=(folded, u64::MAX, PhaseId::MAX, TaskId::MAX);
        self.index.by_name.range(keys).map(|(.., id)| &self.tasks[id])
    }

    /// The live tasks whose subject is exactly `name`.
    pub fn named(&self, name: &str, phases: RangeInclusive<PhaseId>) -> impl Iterator<Item = &Task> {
        let (folded, exact) = name_hashes(name);
        let keys =
            (folded, exact, *phases.start(), TaskId::MIN)..=(folded, exact, *phases.end(), TaskId::MAX);
        self.index.by_name.range(keys).map(|(.., id)| &self.tasks[id])
    }

    pub fn phase_named(&self, name: &str) -> Option<PhaseId> {
        let (folded, exact) = name_hashes(name);
        self.phases_by_name.range((folded, exact, 0)..=(folded, exact, PhaseId::MAX)).next().map(|key| key.2)
    }

    pub fn phases_named_like(&self, name: &str) -> impl Iterator<Item = PhaseId> {
        let folded = folded_hash(name);
        self.phases_by_name.range((folded, 0, 0)..=(folded, u64::MAX, PhaseId::MAX)).map(|key| key.2)
    }

    /// The phase of exactly this name, appended if it is missing.
    pub fn ensure_phase(&mut self, name: &Line) -> PhaseId {
        self.phase_named(name).unwrap_or_else(|| {
            self.phases_by_name.insert(phase_key(name, self.phases.len()));
            self.phases.push(name.clone());
            self.phases.len() - 1
        })
    }

    /// Stores `task` with no rule checked, and returns the version that it replaces.
    pub fn put(&mut self, task: Task) -> Option<Task> {
        self.last_id = self.last_id.max(task.id.get());
        self.index.update(self.tasks.get(&task.id), Some(&task));
        self.tasks.insert(task.id, task)
    }

    /// Puts back into the current list any open task that damage left outside it. True if there was one.
    pub fn gather_open_tasks(&mut self) -> bool {
        let open = self.overall().all.open();
        if open == 0 || (open == self.progress().all.open() && !self.list.finished) {
            return false;
        }
        self.list.finished = false;
        for task in Vec::from_iter(self.tasks.values().filter(|task| task.status.is_open()).cloned()) {
            self.put(Task { list: self.list.number, ..task });
        }
        true
    }

    fn remove(&mut self, id: TaskId) {
        self.index.update(self.tasks.remove(&id).as_ref(), None);
    }

    fn truncate_phases(&mut self, count: usize) {
        for (name, phase) in self.phases.drain(count..).zip(count..) {
            self.phases_by_name.remove(&phase_key(&name, phase));
        }
    }
}

fn phase_key(name: &str, phase: PhaseId) -> (u64, u64, PhaseId) {
    let (folded, exact) = name_hashes(name);
    (folded, exact, phase)
}
