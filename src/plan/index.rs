//! Look-up tables that keep the cost of a call or a frame apart from the size of the plan.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{PhaseId, Position, Status, Task, TaskId};
use crate::text::fold;

/// A live task's status, with `pending` split by whether a blocker holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    InProgress,
    Waiting,
    Ready,
    Blocked,
    Completed,
    Cancelled,
}

impl Standing {
    /// The most pressing first.
    pub const OPEN: [Self; 4] = [Self::InProgress, Self::Waiting, Self::Ready, Self::Blocked];
    pub const FINISHED: [Self; 2] = [Self::Completed, Self::Cancelled];

    pub(super) fn of(status: Status, is_held: bool) -> Option<Self> {
        match status {
            Status::Pending if is_held => Some(Self::Blocked),
            Status::Pending => Some(Self::Ready),
            Status::InProgress => Some(Self::InProgress),
            Status::Waiting => Some(Self::Waiting),
            Status::Completed => Some(Self::Completed),
            Status::Cancelled => Some(Self::Cancelled),
            Status::Deleted => None,
        }
    }
}

/// How many tasks have each standing. Tombstones are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally([usize; 6]);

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
        self.open() + self.done()
    }

    pub fn live(self) -> usize {
        self.0.iter().sum()
    }
}

/// Whether something enters a table or leaves it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Enter,
    Leave,
}

impl Step {
    pub fn count(self, counter: &mut usize) {
        match self {
            Self::Enter => *counter += 1,
            Self::Leave => *counter -= 1,
        }
    }

    pub fn mark<T: Ord>(self, set: &mut BTreeSet<T>, key: T) {
        match self {
            Self::Enter => set.insert(key),
            Self::Leave => set.remove(&key),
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
    pub const NONE: &Self = &Self { all: Tally([0; 6]), phases: BTreeMap::new(), phases_in_progress: 0 };

    fn count(&mut self, phase_index: usize, standing: Standing, step: Step) {
        let tally = self.phases.entry(phase_index).or_default();
        let was_in_progress = tally.of(Standing::InProgress) > 0;
        step.count(&mut self.all.0[standing as usize]);
        step.count(&mut tally.0[standing as usize]);
        if was_in_progress != (tally.of(Standing::InProgress) > 0) {
            step.count(&mut self.phases_in_progress);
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

/// Sorts tasks so that those of one folded subject, then of one phase, one list and one exact subject, lie together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NameKey {
    pub folded: u64,
    pub phase: PhaseId,
    pub list: u32,
    pub exact: u64,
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
    pub fn update(&mut self, key: StandingKey, id: TaskId, step: Step) {
        match step {
            Step::Enter => self.tasks.insert(key, id),
            Step::Leave => self.tasks.remove(&key),
        };
        let phase_index = key.position.phase_index;
        self.whole.count(phase_index, key.standing, step);
        self.lists.entry(key.list).or_default().count(phase_index, key.standing, step);
    }
}

/// The tables that follow what tasks say.
#[derive(Clone, Debug, Default)]
pub(super) struct Contents {
    /// The live tasks.
    pub names: BTreeSet<NameKey>,
    /// The folded subject of each withdrawn task.
    pub withdrawn: BTreeSet<(u64, TaskId)>,
    pub open_checks: usize,
}

impl Contents {
    pub fn update(&mut self, before: Option<&Task>, after: Option<&Task>) {
        let keeps_name = match (before, after) {
            (Some(a), Some(b)) => {
                a.subject == b.subject && a.phase == b.phase && a.list == b.list && a.is_live() == b.is_live()
            }
            _ => false,
        };
        for (task, step) in [(before, Step::Leave), (after, Step::Enter)] {
            let Some(task) = task else { continue };
            if task.is_live() && !keeps_name {
                step.mark(&mut self.names, NameKey::of(task));
            }
            if task.is_withdrawn() {
                step.mark(&mut self.withdrawn, (folded_hash(&task.subject), task.id));
            }
            if task.status.is_open() && task.has_check() {
                step.count(&mut self.open_checks);
            }
        }
    }
}

impl NameKey {
    pub fn of(task: &Task) -> Self {
        let (folded, exact) = (folded_hash(&task.subject), exact_hash(&task.subject));
        Self { folded, phase: task.phase, list: task.list, exact, id: task.id }
    }
}

pub(super) fn folded_hash(name: &str) -> u64 {
    exact_hash(&fold(name))
}

pub(super) fn exact_hash(name: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(name)
}
