//! Look-up tables that keep the cost of a call or a frame apart from the size of the plan.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{PhaseId, Status, Task, TaskId, blockers_only_in, fold};

/// How many tasks have each status. Tombstones are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally([usize; 5]);

impl Tally {
    pub fn of(self, status: Status) -> usize {
        self.0.get(status as usize).copied().unwrap_or(0)
    }

    pub fn open(self) -> usize {
        Status::OPEN.map(|status| self.of(status)).iter().sum()
    }

    pub fn done(self) -> usize {
        self.of(Status::Completed)
    }

    /// What progress is measured against: cancelled work is not owed.
    pub fn total(self) -> usize {
        self.open() + self.done()
    }

    pub fn live(self) -> usize {
        self.0.iter().sum()
    }

    fn count(&mut self, status: Status, present: bool) {
        let count = &mut self.0[status as usize];
        *count = if present { *count + 1 } else { *count - 1 };
    }
}

/// The counts of a set of tasks: in all, and for each phase that has any of them.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub all: Tally,
    pub phases: BTreeMap<PhaseId, Tally>,
}

impl Progress {
    pub(super) const NONE: Self = Self { all: Tally([0; 5]), phases: BTreeMap::new() };

    pub fn phase(&self, phase: PhaseId) -> Tally {
        self.phases.get(&phase).copied().unwrap_or_default()
    }

    fn count(&mut self, task: &Task, present: bool) {
        self.all.count(task.status, present);
        let tally = self.phases.entry(task.phase).or_default();
        tally.count(task.status, present);
        if tally.live() == 0 {
            self.phases.remove(&task.phase);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Index {
    pub order: BTreeSet<(PhaseId, TaskId)>,
    /// Live tasks by list, status and phase.
    pub by_status: BTreeSet<(u32, Status, PhaseId, TaskId)>,
    /// Live tasks by folded subject, exact subject and phase.
    pub by_name: BTreeSet<(u64, u64, PhaseId, TaskId)>,
    /// Each blocker, then a task that waits on it.
    pub dependants: BTreeSet<(TaskId, TaskId)>,
    /// The dependencies on a later task. Without one there can be no cycle.
    pub forward_edges: usize,
    pub whole: Progress,
    pub lists: BTreeMap<u32, Progress>,
}

impl Index {
    /// Touches only the tables that the change concerns.
    pub fn update(&mut self, before: Option<&Task>, after: Option<&Task>) {
        let same = |part: fn(&Task, &Task) -> bool| before.zip(after).is_some_and(|(a, b)| part(a, b));
        let same_place = same(|a, b| a.phase == b.phase);
        let same_name = same_place && same(|a, b| a.subject == b.subject && a.is_live() == b.is_live());

        for (task, other, present) in [(before, after, false), (after, before, true)] {
            let Some(task) = task else { continue };
            if !same_place {
                mark(&mut self.order, (task.phase, task.id), present);
            }
            for blocker in blockers_only_in(Some(task), other) {
                mark(&mut self.dependants, (blocker, task.id), present);
                let forward = usize::from(blocker >= task.id);
                self.forward_edges =
                    if present { self.forward_edges + forward } else { self.forward_edges - forward };
            }
            if !task.is_live() {
                continue;
            }
            if !same_name {
                let (folded, exact) = name_hashes(&task.subject);
                mark(&mut self.by_name, (folded, exact, task.phase, task.id), present);
            }
            mark(&mut self.by_status, (task.list, task.status, task.phase, task.id), present);
            self.whole.count(task, present);
            self.lists.entry(task.list).or_default().count(task, present);
        }
    }
}

fn mark<T: Ord>(set: &mut BTreeSet<T>, key: T, present: bool) {
    if present {
        set.insert(key);
    } else {
        set.remove(&key);
    }
}

/// A name folded, and as it is. Names that fold alike sort together.
pub(super) fn name_hashes(name: &str) -> (u64, u64) {
    (folded_hash(name), hash(name))
}

pub(super) fn folded_hash(name: &str) -> u64 {
    hash(&fold(name))
}

fn hash(text: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(text)
}
