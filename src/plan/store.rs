//! What a plan holds, and the few steps that change it. They keep its tables right and check no rule.

use std::rc::Rc;

use fnv::FnvHashMap;
use serde::{Deserialize, Serialize};

use super::cycles::{Dependencies, Edge};
use super::index::{Contents, StandingKey, Standings, Step};
use super::order::{Order, free_position, respread};
use super::phase::Phases;
use super::{History, IdSet, PhaseId, Place, Position, Standing, Task, TaskId};
use crate::text::Line;

/// The run of work that the widget and the progress counts cover. Every open task is in the current one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct List {
    pub number: u32,
    pub finished: bool,
}

/// An ordered list of phases, each an ordered list of tasks.
///
/// Every task is in exactly one phase, tombstones too. The rules hold for what a [`super::Draft`] changed, but a plan
/// from a file or another extension may break them.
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
}

#[derive(Clone, Debug)]
pub(super) struct Slot {
    pub task: Rc<Task>,
    pub position: Position,
    /// How many of its blockers are open.
    pub holding: usize,
}

impl Slot {
    fn key(&self) -> Option<StandingKey> {
        let standing = Standing::of(self.task.status, self.holding > 0)?;
        Some(StandingKey { list: self.task.list, standing, position: self.position })
    }

    fn count_in(&self, standings: &mut Standings, step: Step) {
        if let Some(key) = self.key() {
            standings.update(key, self.task.id, step);
        }
    }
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
        let holding = self.relink(id, old.as_deref(), Some(&task));
        if old.is_some() {
            self.change_slot(id, |slot| {
                *slot = Slot { task: task.clone(), holding, position: slot.position }
            });
        } else {
            let position = self.make_room(self.end_of(task.phase));
            let slot = Slot { task: task.clone(), position, holding };
            slot.count_in(&mut self.standings, Step::Enter);
            self.order.insert(position, id);
            self.slots.insert(id, slot);
            self.last_id = self.last_id.max(id.get());
        }

        let was_open = old.as_ref().is_some_and(|old| old.status.is_open());
        if was_open != task.status.is_open() {
            self.hold_dependants(id, if was_open { Step::Leave } else { Step::Enter });
        }
        old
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
        self.change_slot(id, |slot| *slot = Slot { task, position, holding: slot.holding });
    }

    /// Puts back into the current list any open task that damage left outside it. True if there was one.
    pub(crate) fn gather_open_tasks(&mut self) -> bool {
        let open = self.overall().open();
        if open == 0 || (open == self.progress().open() && !self.list.finished) {
            return false;
        }
        self.list.finished = false;
        let tasks: Vec<Task> = self.tasks().filter(|task| task.status.is_open()).cloned().collect();
        for task in tasks {
            self.put(Task { list: self.list.number, ..task });
        }
        true
    }

    /// Takes out a task that was never saved.
    pub(super) fn remove(&mut self, id: TaskId) {
        let task = self.slots[&id].task.clone();
        self.relink(id, Some(&task), None);
        if task.status.is_open() {
            self.hold_dependants(id, Step::Leave);
        }
        self.contents.update(Some(&task), None);
        if let Some(slot) = self.slots.remove(&id) {
            slot.count_in(&mut self.standings, Step::Leave);
            self.order.remove(&slot.position);
        }
    }

    /// Takes the same phases in another order or under other names.
    pub(super) fn set_phases(&mut self, phases: Phases) {
        self.phases = phases;
        self.order.clear();
        self.standings = Standings::default();
        for (&id, slot) in &mut self.slots {
            slot.position.phase_index = self.phases.get(slot.task.phase).index;
            self.order.insert(slot.position, id);
            slot.count_in(&mut self.standings, Step::Enter);
        }
    }

    fn change_slot(&mut self, id: TaskId, change: impl FnOnce(&mut Slot)) {
        let Some(slot) = self.slots.get_mut(&id) else { return };
        let old_key = slot.key();
        change(slot);
        if slot.key() == old_key {
            return;
        }
        // Entering first spares the tables from dropping a phase only to add it again.
        slot.count_in(&mut self.standings, Step::Enter);
        if let Some(old_key) = old_key {
            self.standings.update(old_key, id, Step::Leave);
        }
    }

    /// Brings a task's edges up to date, and returns how many of its blockers then hold.
    fn relink(&mut self, id: TaskId, before: Option<&Task>, after: Option<&Task>) -> usize {
        let none = IdSet::default();
        let [old, new] = [before, after].map(|task| match task {
            Some(task) if task.is_live() => &task.blocked_by,
            _ => &none,
        });
        let mut holding = self.slots.get(&id).map_or(0, |slot| slot.holding);
        for (blockers, step) in [(old.without(new), Step::Leave), (new.without(old), Step::Enter)] {
            for blocker in blockers.iter() {
                self.dependencies.update(Edge { task: id, blocker }, step);
                if self.task(blocker).is_some_and(|blocker| blocker.status.is_open()) {
                    step.count(&mut holding);
                }
            }
        }
        holding
    }

    fn hold_dependants(&mut self, blocker: TaskId, step: Step) {
        let dependants: Vec<TaskId> = self.dependencies.dependants(blocker).collect();
        for id in dependants {
            self.change_slot(id, |slot| step.count(&mut slot.holding));
        }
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
