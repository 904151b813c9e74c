//! Sub-tasks. They stand right after their parent and in its phase, so a task with all that is under it is one run of
//! the plan's order.

use std::collections::{HashMap, HashSet};

use super::{Draft, PhaseId, Place, Plan, Position, Status, Task, TaskId, Violation};
use crate::limits::MAX_LEVELS;

/// A file can take sub-tasks that were added in the plan past the limit. Only damage goes deeper than this.
const DEEPEST_WALK: usize = 4 * MAX_LEVELS;

/// Where a task goes, with all that is under it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// Right before this task, as its sibling.
    Before(TaskId),
    /// After this task and its sub-tasks, as its sibling.
    After(TaskId),
    FirstUnder(TaskId),
    LastUnder(TaskId),
    FirstIn(PhaseId),
    LastIn(PhaseId),
}

impl Plan {
    /// The tasks above this one, the nearest first and tombstones included.
    pub fn ancestors<'a>(&'a self, task: &Task) -> impl Iterator<Item = &'a Task> + use<'a> {
        let parent_of = |task: &Task| self.task(task.parent?);
        std::iter::successors(parent_of(task), move |task| parent_of(task)).take(DEEPEST_WALK)
    }

    /// The tasks that this one is shown under, the nearest first.
    pub fn parents<'a>(&'a self, task: &Task) -> impl Iterator<Item = &'a Task> + use<'a> {
        self.ancestors(task).filter(|parent| parent.is_live())
    }

    /// 0 for a task that is under none.
    pub fn depth(&self, task: &Task) -> usize {
        self.parents(task).count()
    }

    pub fn is_under(&self, task: &Task, ancestor: TaskId) -> bool {
        self.ancestors(task).any(|above| above.id == ancestor)
    }

    /// All that is under a task, tombstones included.
    pub fn descendants(&self, id: TaskId) -> impl Iterator<Item = &Task> {
        let later = self.order.range(self.position(id)..).skip(1).map(|(_, id)| &self[*id]);
        later.take_while(move |task| self.is_under(task, id))
    }

    /// Whether any open work is under this task.
    pub fn has_open_subtasks(&self, id: TaskId) -> bool {
        self.slots[&id].open_subtasks > 0
    }

    /// Whether a task above this one waits or is blocked.
    pub fn is_held_by_parent(&self, id: TaskId) -> bool {
        self.slots[&id].from_parent.is_held
    }

    /// Whether this task or one above it is optional, whatever their status.
    pub fn is_optional(&self, task: &Task) -> bool {
        task.optional || self.ancestors(task).any(|above| above.optional)
    }

    /// The last of a task and all that is under it. It is found by halving, since there may be thousands.
    fn last_under(&self, id: TaskId) -> TaskId {
        let (mut last, mut beyond) = (id, u64::MAX);
        if self.contents.subtasks_of(id).next().is_none() {
            return id;
        }
        while self.position(last).rank + 1 < beyond {
            let rank = self.position(last).rank.midpoint(beyond);
            match self.order.range(Position { rank, ..self.position(id) }..).next() {
                Some((_, &next)) if self.is_under(&self[next], id) && self[next].phase == self[id].phase => {
                    last = next
                }
                _ => beyond = rank,
            }
        }
        last
    }

    /// The parent that a task would have there, and its place.
    pub fn locate(&self, destination: Destination) -> (Option<TaskId>, Place) {
        match destination {
            Destination::Before(id) => (self[id].parent, self.place_of(id)),
            Destination::After(id) => (self[id].parent, self.place_after(self.last_under(id))),
            Destination::FirstUnder(id) => (Some(id), self.place_after(id)),
            Destination::LastUnder(id) => (Some(id), self.place_after(self.last_under(id))),
            Destination::FirstIn(phase) => (None, Place { phase, after: None }),
            Destination::LastIn(phase) => (None, self.end_of(phase)),
        }
    }

    /// Whether each sub-task stands with its parent.
    pub fn is_well_nested(&self) -> bool {
        if self.contents.subtasks.is_empty() {
            return true;
        }
        let mut above: Vec<&Task> = Vec::new();
        for task in self.tasks() {
            while above.last().is_some_and(|last| Some(last.id) != task.parent || last.phase != task.phase) {
                above.pop();
            }
            if (above.is_empty() && task.parent.is_some()) || above.len() >= DEEPEST_WALK {
                return false;
            }
            above.push(task);
        }
        true
    }
}

impl Draft<'_> {
    /// Moves a task with all that is under it.
    pub fn place(&mut self, id: TaskId, destination: Destination) -> Result<(), Violation> {
        let (parent, mut place) = self.locate(destination);
        let family: Vec<TaskId> = [id].into_iter().chain(self.descendants(id).map(|task| task.id)).collect();
        if parent != self[id].parent {
            self.expect_room_under(parent, &family)?;
            self.edit(id, |task| task.parent = parent);
        }
        if place.after.is_some_and(|after| family.contains(&after)) {
            return Ok(());
        }
        for member in family {
            self.move_to(member, place);
            place.after = Some(member);
        }
        Ok(())
    }

    /// `family` is a task and all that is under it.
    fn expect_room_under(&self, parent: Option<TaskId>, family: &[TaskId]) -> Result<(), Violation> {
        let (Some(parent), task) = (parent, &self[family[0]]) else { return Ok(()) };
        if family.contains(&parent) {
            return Err(Violation::UnderItself(self.mention(task)));
        }
        let level = |id: TaskId| self.ancestors(&self[id]).count();
        // A file may be about to move the sub-tasks elsewhere.
        let moving = if self.is_from_file { &family[..1] } else { family };
        let levels_below = moving.iter().map(|&id| level(id) - level(task.id)).max().unwrap_or(0);
        if level(parent) + levels_below + 2 > MAX_LEVELS {
            return Err(Violation::TooDeep(self.mention(task)));
        }
        Ok(())
    }

    /// Gives the open sub-tasks of each task that this draft has cancelled or deleted the same status.
    pub fn drop_subtasks_too(&mut self) {
        for id in self.newly_dropped() {
            let status: Status = self[id].status;
            // A file says for itself which of its items are open.
            let follows =
                |task: &&Task| task.status.is_open() && !(self.is_from_file && self.is_linked(task.id));
            let open: Vec<TaskId> = self.descendants(id).filter(follows).map(|task| task.id).collect();
            for id in open {
                self.edit(id, |task| task.set_status(status));
            }
        }
    }

    /// Puts each sub-task back with its parent, after an undo or damage has parted them.
    pub fn regroup(&mut self) {
        if self.is_well_nested() {
            return;
        }
        let has_root =
            |task: &Task| self.ancestors(task).take(DEEPEST_WALK - 1).last().unwrap_or(task).parent.is_none();
        let rootless: HashSet<TaskId> =
            self.tasks().filter(|task| !has_root(task)).map(|task| task.id).collect();
        for id in rootless {
            self.edit(id, |task| task.parent = None);
        }
        let mut subtasks: HashMap<Option<TaskId>, Vec<TaskId>> = HashMap::new();
        for task in self.tasks().rev() {
            subtasks.entry(task.parent).or_default().push(task.id);
        }
        let mut unplaced = subtasks.remove(&None).unwrap_or_default();
        let mut previous = None;
        while let Some(id) = unplaced.pop() {
            if let (Some(_), Some(previous)) = (self[id].parent, previous) {
                self.move_to(id, self.place_after(previous));
            }
            previous = Some(id);
            unplaced.extend(subtasks.remove(&Some(id)).unwrap_or_default());
        }
    }
}
