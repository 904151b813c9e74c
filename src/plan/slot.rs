//! A task as the plan keeps it, and how tasks hold each other up.
//!
//! Each slot counts what holds it, and a change is passed on to the slots that it bears on. So asking whether a task is
//! ready costs nothing, and a change costs as much as it affects.

use std::collections::VecDeque;
use std::rc::Rc;

use super::index::{Count, StandingKey, Standings};
use super::{Plan, Position, Standing, Status, Task, TaskId};

#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub task: Rc<Task>,
    pub position: Position,
    /// How many of its blockers are open work.
    pub open_blockers: usize,
    /// How many of its sub-tasks are open work, or have some under them.
    pub open_subtasks: usize,
    pub from_parent: Inherited,
}

/// What a task passes down to all that is under it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Inherited {
    /// It is optional and pending.
    pub is_set_aside: bool,
    /// It waits, or is blocked.
    pub is_held: bool,
}

/// All about a slot that other slots depend on. The default is that of a task that does not exist.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Influence {
    is_open_work: bool,
    keeps_open: Option<TaskId>,
    passes_down: Inherited,
}

/// What a slot is told when another has changed.
enum News {
    Blocker(Count),
    Subtask(Count),
    Parent,
}

impl Slot {
    pub fn passes_down(&self) -> Inherited {
        let status = self.task.status;
        Inherited {
            is_set_aside: self.from_parent.is_set_aside || (self.task.optional && status == Status::Pending),
            is_held: self.from_parent.is_held
                || status == Status::Waiting
                || (status.is_open() && self.open_blockers > 0),
        }
    }

    /// `None` for a tombstone.
    pub fn standing(&self) -> Option<Standing> {
        let Inherited { is_set_aside, is_held } = self.passes_down();
        Some(match self.task.status {
            Status::Deleted => return None,
            Status::Completed => Standing::Completed,
            Status::Cancelled => Standing::Cancelled,
            Status::InProgress => Standing::InProgress,
            _ if is_set_aside => Standing::Optional,
            Status::Waiting => Standing::Waiting,
            Status::Pending if is_held => Standing::Blocked,
            Status::Pending if self.open_subtasks > 0 => Standing::Parent,
            Status::Pending => Standing::Ready,
        })
    }

    pub fn is_open_work(&self) -> bool {
        self.standing().is_some_and(|standing| Standing::OPEN.contains(&standing))
    }

    pub fn influence(&self) -> Influence {
        let is_open_work = self.is_open_work();
        let keeps_open = self.task.parent.filter(|_| is_open_work || self.open_subtasks > 0);
        Influence { is_open_work, keeps_open, passes_down: self.passes_down() }
    }

    pub fn key(&self) -> Option<StandingKey> {
        Some(StandingKey { list: self.task.list, standing: self.standing()?, position: self.position })
    }

    pub fn count_in(&self, standings: &mut Standings, count: Count) {
        if let Some(key) = self.key() {
            standings.update(key, self.task.id, count);
        }
    }
}

impl Plan {
    /// Changes a slot, and then all that depend on it.
    pub(super) fn change_slot(&mut self, id: TaskId, change: impl FnOnce(&mut Slot)) {
        let (before, after) = self.change_slot_alone(id, change);
        self.pass_on(id, before, after);
    }

    /// Brings the other slots up to date with a change in the influence of `id`.
    pub(super) fn pass_on(&mut self, id: TaskId, before: Influence, after: Influence) {
        let mut queue = VecDeque::new();
        self.announce(id, before, after, &mut queue);
        while let Some((id, news)) = queue.pop_front() {
            let from_parent = self.inherited_from(self.task(id).and_then(|task| task.parent));
            let (before, after) = self.change_slot_alone(id, |slot| match news {
                News::Blocker(count) => count.apply(&mut slot.open_blockers),
                News::Subtask(count) => count.apply(&mut slot.open_subtasks),
                News::Parent => slot.from_parent = from_parent,
            });
            self.announce(id, before, after, &mut queue);
        }
    }

    pub(super) fn inherited_from(&self, parent: Option<TaskId>) -> Inherited {
        parent.and_then(|id| self.slots.get(&id)).map(Slot::passes_down).unwrap_or_default()
    }

    /// For a slot that is new. Its sub-tasks may have been stored before it.
    pub(super) fn count_open_subtasks(&self, id: TaskId) -> usize {
        let subtasks = self.contents.subtasks_of(id).filter_map(|id| self.slots.get(&id));
        subtasks.filter(|slot| slot.influence().keeps_open.is_some()).count()
    }

    fn announce(
        &self,
        id: TaskId,
        before: Influence,
        after: Influence,
        queue: &mut VecDeque<(TaskId, News)>,
    ) {
        if before.is_open_work != after.is_open_work {
            let count = if after.is_open_work { Count::In } else { Count::Out };
            queue.extend(self.dependencies.dependants(id).map(|id| (id, News::Blocker(count))));
        }
        if before.keeps_open != after.keeps_open {
            queue.extend(after.keeps_open.map(|parent| (parent, News::Subtask(Count::In))));
            queue.extend(before.keeps_open.map(|parent| (parent, News::Subtask(Count::Out))));
        }
        if before.passes_down != after.passes_down {
            queue.extend(self.contents.subtasks_of(id).map(|id| (id, News::Parent)));
        }
    }

    /// Returns its influence before and after.
    fn change_slot_alone(&mut self, id: TaskId, change: impl FnOnce(&mut Slot)) -> (Influence, Influence) {
        let Some(slot) = self.slots.get_mut(&id) else { return Default::default() };
        let (old_key, before) = (slot.key(), slot.influence());
        change(slot);
        if slot.key() != old_key {
            // Entering first spares the tables from dropping a phase only to add it again.
            slot.count_in(&mut self.standings, Count::In);
            if let Some(old_key) = old_key {
                self.standings.update(old_key, id, Count::Out);
            }
        }
        (before, slot.influence())
    }
}
