//! Look-up tables that keep the cost of a call or a frame apart from the size of the plan.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{PhaseId, Position, Status, Task, TaskId};
use crate::text::{fold, label_of};

/// A live task's status, with `pending` split by what keeps the task from being next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    InProgress,
    Waiting,
    Ready,
    /// It has open sub-tasks.
    Parent,
    /// A blocker holds it, or a task above it waits or is blocked.
    Blocked,
    /// It is optional, or under an optional task. That is no open work until someone starts it.
    Optional,
    Completed,
    Cancelled,
}

impl Standing {
    /// The most pressing first.
    pub const OPEN: [Self; 5] = [Self::InProgress, Self::Waiting, Self::Ready, Self::Parent, Self::Blocked];
    pub const FINISHED: [Self; 2] = [Self::Completed, Self::Cancelled];
}

/// How many tasks have each standing. Tombstones are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally([usize; 8]);

impl Tally {
    pub fn of(self, standing: Standing) -> usize {
        self.0[standing as usize]
    }

    pub fn open(self) -> usize {
        Standing::OPEN.iter().map(|&standing| self.of(standing)).sum()
    }

    pub fn done(self) -> usize {
        self.of(Standing::Completed)
    }

    /// What progress is measured against: cancelled work is not owed.
    pub fn total(self) -> usize {
        self.live() - self.of(Standing::Cancelled)
    }

    pub fn live(self) -> usize {
        self.0.iter().sum()
    }
}

/// Whether something enters a table or leaves it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Count {
    In,
    Out,
}

impl Count {
    pub fn apply(self, counter: &mut usize) {
        match self {
            Self::In => *counter += 1,
            Self::Out => *counter -= 1,
        }
    }

    pub fn mark<T: Ord>(self, set: &mut BTreeSet<T>, key: T) {
        match self {
            Self::In => set.insert(key),
            Self::Out => set.remove(&key),
        };
    }
}

/// The counts of a set of tasks: in all, and by the index of each phase that has any of them.
#[derive(Clone, Debug, Default)]
pub(super) struct Counts {
    pub all: Tally,
    pub phases: BTreeMap<usize, Tally>,
    pub phases_in_progress: usize,
}

impl Counts {
    pub const NONE: &Self = &Self { all: Tally([0; 8]), phases: BTreeMap::new(), phases_in_progress: 0 };

    fn count(&mut self, phase_index: usize, standing: Standing, count: Count) {
        let tally = self.phases.entry(phase_index).or_default();
        let was_in_progress = tally.of(Standing::InProgress) > 0;
        count.apply(&mut self.all.0[standing as usize]);
        count.apply(&mut tally.0[standing as usize]);
        if was_in_progress != (tally.of(Standing::InProgress) > 0) {
            count.apply(&mut self.phases_in_progress);
        }
        if tally.live() == 0 {
            self.phases.remove(&phase_index);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StandingKey {
    pub list: u32,
    pub standing: Standing,
    pub position: Position,
}

/// Sorts tasks so that those of one folded subject lie together, and among them those of one phase, and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NameKey {
    pub folded: u64,
    pub phase: PhaseId,
    pub list: u32,
    pub exact: u64,
    pub parent: Option<TaskId>,
    pub id: TaskId,
}

/// The tables that follow the order of tasks, and so are built again when phases are reordered.
#[derive(Clone, Debug, Default)]
pub(super) struct Standings {
    pub tasks: BTreeMap<StandingKey, TaskId>,
    pub whole: Counts,
    pub lists: BTreeMap<u32, Counts>,
}

impl Standings {
    pub fn update(&mut self, key: StandingKey, id: TaskId, count: Count) {
        match count {
            Count::In => self.tasks.insert(key, id),
            Count::Out => self.tasks.remove(&key),
        };
        let phase_index = key.position.phase_index;
        self.whole.count(phase_index, key.standing, count);
        self.lists.entry(key.list).or_default().count(phase_index, key.standing, count);
    }
}

/// The tables that follow what tasks say.
#[derive(Clone, Debug, Default)]
pub(super) struct Contents {
    /// The live tasks.
    pub names: BTreeSet<NameKey>,
    /// The folded subject of each withdrawn task.
    pub withdrawn: BTreeSet<(u64, TaskId)>,
    /// The label of each live task that has one.
    pub labels: BTreeSet<(u64, TaskId)>,
    /// Each task that has a parent, after that parent.
    pub subtasks: BTreeSet<(TaskId, TaskId)>,
    pub open_checks: usize,
    /// The completed tasks that have a check of the person's, each after its list.
    pub completed_checks: BTreeSet<(u32, TaskId)>,
}

impl Contents {
    /// In the order of their ids.
    pub fn subtasks_of(&self, parent: TaskId) -> impl Iterator<Item = TaskId> {
        self.subtasks.range((parent, TaskId::MIN)..=(parent, TaskId::MAX)).map(|&(_, id)| id)
    }

    pub fn update(&mut self, before: Option<&Task>, after: Option<&Task>) {
        let keeps_name = match (before, after) {
            (Some(a), Some(b)) => {
                a.subject == b.subject
                    && (a.phase, a.parent, a.list, a.is_live()) == (b.phase, b.parent, b.list, b.is_live())
            }
            _ => false,
        };
        for (task, count) in [(before, Count::Out), (after, Count::In)] {
            let Some(task) = task else { continue };
            if task.is_live() && !keeps_name {
                count.mark(&mut self.names, NameKey::of(task));
                if let Some(label) = label_of(&task.subject) {
                    count.mark(&mut self.labels, (folded_hash(label), task.id));
                }
            }
            if let Some(parent) = task.parent.filter(|_| !keeps_name) {
                count.mark(&mut self.subtasks, (parent, task.id));
            }
            if task.is_withdrawn() {
                count.mark(&mut self.withdrawn, (folded_hash(&task.subject), task.id));
            }
            if task.status == Status::Completed && task.has_persons_check() {
                count.mark(&mut self.completed_checks, (task.list, task.id));
            }
            if task.status.is_open() && task.has_check() {
                count.apply(&mut self.open_checks);
            }
        }
    }
}

impl NameKey {
    pub fn of(task: &Task) -> Self {
        let (folded, exact) = (folded_hash(&task.subject), exact_hash(&task.subject));
        Self { folded, phase: task.phase, list: task.list, exact, parent: task.parent, id: task.id }
    }
}

pub(super) fn folded_hash(name: &str) -> u64 {
    exact_hash(&fold(name))
}

pub(super) fn exact_hash(name: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(name)
}
