//! What a plan holds, and the few steps that change it. They keep its tables right and check no rule.

use std::rc::Rc;

use fnv::FnvHashMap;
use serde::{Deserialize, Serialize};

use super::cycles::{Dependencies, Edge};
use super::index::{Contents, Count, Standings};
use super::order::{Order, free_position, respread};
use super::phase::Phases;
use super::slot::{Influence, Slot};
use super::{Heading, History, IdSet, Link, PhaseId, Place, Position, Task, TaskId};
use crate::text::{Line, Text};

/// The run of work that the widget and the progress counts cover. All open work is in the current one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct List {
    pub number: u32,
    pub finished: bool,
}

/// An ordered list of phases, each an ordered list of tasks.
///
/// Every task is in exactly one phase, tombstones too, and its sub-tasks come right after it. The rules hold for what a
/// [`super::Draft`] changed, but a plan from a file or another extension may break them.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub(super) phases: Phases,
    pub(super) slots: FnvHashMap<TaskId, Slot>,
    pub(super) order: Order,
    pub(super) standings: Standings,
    pub(super) contents: Contents,
    pub(super) dependencies: Dependencies,
    /// The highest id handed out, which may be above every task's.
    pub(crate) last_id: u64,
    pub(crate) list: List,
    /// Tells this plan from the others that its session has had. Ids mean nothing across eras.
    pub(crate) era: u32,
    pub(crate) history: History,
    /// The command that must pass for every task of the list. Each open task has a copy, unless it is exempt.
    pub(crate) list_check: Text,
    pub(crate) links: Vec<Rc<Link>>,
}

impl Plan {
    /// The phase of exactly this name, appended if it is missing.
    pub(crate) fn ensure_phase(&mut self, name: &Line) -> PhaseId {
        match self.phases.named(name) {
            Some(phase) => phase,
            None => self.phases.push(name.clone()),
        }
    }

    pub(crate) fn hide_when_empty(&mut self, phase: PhaseId) {
        self.phases.set_hide_when_empty(phase, true);
    }

    /// Stores `task`: a new one at the end of its phase, and any other in its place. Returns the old version.
    pub(crate) fn put(&mut self, mut task: Task) -> Option<Rc<Task>> {
        let id = task.id;
        let old = self.slots.get(&id).map(|slot| slot.task.clone());
        if let Some(old) = &old {
            task.phase = old.phase;
        }
        let task = Rc::new(task);
        self.contents.update(old.as_deref(), Some(&task));
        let open_blockers = self.relink(id, old.as_deref(), Some(&task));
        let from_parent = self.inherited_from(task.parent);
        if old.is_some() {
            self.change_slot(id, |slot| *slot = Slot { task, open_blockers, from_parent, ..*slot });
            return old;
        }
        let position = self.make_room(self.end_of(task.phase));
        let slot =
            Slot { task, position, open_blockers, open_subtasks: self.count_open_subtasks(id), from_parent };
        let influence = slot.influence();
        slot.count_in(&mut self.standings, Count::In);
        self.order.insert(position, id);
        self.slots.insert(id, slot);
        self.last_id = self.last_id.max(id.get());
        self.pass_on(id, Influence::default(), influence);
        None
    }

    /// Moves a task to `place`, which must name another task of that phase or none.
    pub(crate) fn relocate(&mut self, id: TaskId, place: Place) {
        let position = self.make_room(place);
        let slot = &self.slots[&id];
        self.order.remove(&slot.position);
        self.order.insert(position, id);

        let mut task = slot.task.clone();
        if task.phase != place.phase {
            let moved = Task { phase: place.phase, ..Task::clone(&task) };
            self.contents.update(Some(&task), Some(&moved));
            task = Rc::new(moved);
        }
        self.change_slot(id, |slot| *slot = Slot { task, position, ..*slot });
    }

    /// The open work that is not in a current, unfinished list, as all should be.
    pub(super) fn work_outside_list(&self) -> Vec<Task> {
        let open = self.overall().open();
        if open == 0 || (open == self.progress().open() && !self.list.finished) {
            return Vec::new();
        }
        self.tasks().filter(|task| self.is_open_work(task.id)).cloned().collect()
    }

    /// Puts back into the current list any open task that damage left outside it. True if there was one.
    pub(crate) fn gather_open_tasks(&mut self) -> bool {
        let tasks = self.work_outside_list();
        let has_strays = !tasks.is_empty();
        self.list.finished &= !has_strays;
        for task in tasks {
            self.put(Task { list: self.list.number, ..task });
        }
        has_strays
    }

    /// Takes out a task that was never saved.
    pub(super) fn remove(&mut self, id: TaskId) {
        let task = self.slots[&id].task.clone();
        self.relink(id, Some(&task), None);
        self.contents.update(Some(&task), None);
        if let Some(slot) = self.slots.remove(&id) {
            slot.count_in(&mut self.standings, Count::Out);
            self.order.remove(&slot.position);
            self.pass_on(id, slot.influence(), Influence::default());
        }
    }

    /// Puts these phases first, in this order and under these names. `Err` has a name that would come twice.
    pub(crate) fn arrange(&mut self, headings: &[Heading]) -> Result<(), Line> {
        self.set_phases(self.phases.arranged(headings)?);
        Ok(())
    }

    /// Takes the same phases in another order or under other names.
    pub(super) fn set_phases(&mut self, phases: Phases) {
        self.phases = phases;
        self.order.clear();
        self.standings = Standings::default();
        for (&id, slot) in &mut self.slots {
            slot.position.phase_index = self.phases.get(slot.task.phase).index;
            self.order.insert(slot.position, id);
            slot.count_in(&mut self.standings, Count::In);
        }
    }

    /// Brings a task's edges up to date, and returns how many of its blockers then hold.
    fn relink(&mut self, id: TaskId, before: Option<&Task>, after: Option<&Task>) -> usize {
        let none = IdSet::default();
        let [old, new] = [before, after].map(|task| match task {
            Some(task) if task.is_live() => &task.blocked_by,
            _ => &none,
        });
        let mut holding = self.slots.get(&id).map_or(0, |slot| slot.open_blockers);
        for (blockers, count) in [(old.without(new), Count::Out), (new.without(old), Count::In)] {
            for blocker in blockers.iter() {
                self.dependencies.update(Edge { task: id, blocker }, count);
                if self.is_open_work(blocker) {
                    count.apply(&mut holding);
                }
            }
        }
        holding
    }

    /// A free position at `place`. Its neighbours are spread out first where there is none.
    fn make_room(&mut self, place: Place) -> Position {
        loop {
            let previous = match place.after {
                Some(id) => self.position(id),
                None => Position { phase_index: self.phase(place.phase).index, rank: 0 },
            };
            if let Some(position) = free_position(&self.order, previous) {
                return position;
            }
            self.reposition(&respread(&self.order, previous));
        }
    }

    /// All leave before any enters, since one's new position may be another's old one.
    fn reposition(&mut self, positions: &[(TaskId, Position)]) {
        for (id, _) in positions {
            let slot = &self.slots[id];
            self.order.remove(&slot.position);
            if let Some(key) = slot.key() {
                self.standings.tasks.remove(&key);
            }
        }
        for &(id, position) in positions {
            let Some(slot) = self.slots.get_mut(&id) else { continue };
            slot.position = position;
            self.order.insert(position, id);
            if let Some(key) = slot.key() {
                self.standings.tasks.insert(key, id);
            }
        }
    }
}
