//! Which finished tasks the widget still shows.

use std::collections::{BTreeMap, BTreeSet};

use crate::plan::{Delta, PhaseId, Plan, Task, TaskId};

/// The tasks finished since the last prompt began. Other finished tasks have left the widget.
#[derive(Default)]
pub struct Recent {
    by_phase: BTreeMap<PhaseId, BTreeSet<TaskId>>,
    count: usize,
}

impl Recent {
    pub fn follow(&mut self, plan: &Plan, delta: &Delta) {
        if delta.replaced.is_some() || delta.list_before.number != plan.list().number {
            *self = Self::default();
        }
        for change in &delta.changes {
            let task = &change.after;
            let old_ids = change.before.as_ref().and_then(|before| self.by_phase.get_mut(&before.phase));
            let was_recent = match old_ids {
                Some(ids) => ids.remove(&task.id),
                None => false,
            };
            self.count -= usize::from(was_recent);
            let is_finished = task.is_live() && !task.status.is_open() && task.list == plan.list().number;
            if is_finished && (was_recent || (change.new_status().is_some() && !change.is_new())) {
                self.by_phase.entry(task.phase).or_default().insert(task.id);
                self.count += 1;
            }
        }
    }

    pub(super) fn contains(&self, task: &Task) -> bool {
        self.by_phase.get(&task.phase).is_some_and(|ids| ids.contains(&task.id))
    }

    /// Of one phase, or of all.
    pub(super) fn count(&self, phase: Option<PhaseId>) -> usize {
        phase.map_or(self.count, |phase| self.by_phase.get(&phase).map_or(0, BTreeSet::len))
    }

    /// Of one phase, or of all. The last ones come first.
    pub(super) fn ids(&self, phase: Option<PhaseId>) -> impl Iterator<Item = TaskId> {
        let phases = match phase {
            Some(phase) => self.by_phase.range(phase..=phase),
            None => self.by_phase.range(..),
        };
        phases.flat_map(|(_, ids)| ids).rev().copied()
    }
}
