//! The person's own edits, which can be taken back without touching what anyone else did since.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use crate::plan::{Change, Delta, Draft, List, Patch, Plan, Status, Task, TaskId};

const MAX_STEPS: usize = 100;

#[derive(Default)]
pub struct History(VecDeque<Step>);

pub struct Step {
    replaced: Option<Rc<Plan>>,
    /// The changes that no one has built on.
    changes: BTreeMap<TaskId, Change>,
    /// The list to go back to, for as long as no one else has changed anything.
    list: Option<List>,
}

impl History {
    pub fn push(&mut self, delta: Delta) {
        if delta.is_empty() {
            return;
        }
        if self.0.len() == MAX_STEPS {
            self.0.pop_front();
        }
        let changes = delta.changes.into_iter().map(|change| (change.after.id, change)).collect();
        self.0.push_back(Step { replaced: delta.replaced, changes, list: Some(delta.list_before) });
    }

    /// Lets go of whatever someone else's change has built on.
    pub fn note_foreign(&mut self, delta: &Delta) {
        if delta.is_empty() {
            return;
        }
        // Taking back a `clear` would now drop someone's work, and older steps speak of another plan's ids.
        let swap = self.0.iter().rposition(|step| step.replaced.is_some());
        let stale = if delta.replaced.is_some() { self.0.len() } else { swap.map_or(0, |at| at + 1) };
        self.0.drain(..stale);
        for step in &mut self.0 {
            step.list = None;
            for theirs in &delta.changes {
                let overlaps = |mine: &Change| mine.patch().overlaps(&theirs.patch());
                let built_on =
                    |mine: &Change| mine.before.is_none() || !theirs.after.is_live() || overlaps(mine);
                if step.changes.get(&theirs.after.id).is_some_and(built_on) {
                    step.changes.remove(&theirs.after.id);
                }
            }
        }
    }

    pub fn pop(&mut self) -> Option<Step> {
        self.0.pop_back()
    }

    pub fn unpop(&mut self, step: Step) {
        self.0.push_back(step);
    }
}

impl Step {
    pub fn take_back(&self, draft: &mut Draft) {
        if let Some(old) = &self.replaced {
            return draft.reinstate(Plan::clone(old));
        }
        if let Some(list) = self.list {
            draft.rewind(list);
        }
        for Change { before, after } in self.changes.values() {
            let Some(mut task) = draft.task(after.id).cloned() else { continue };
            // Ids are never reused, so a task that was added leaves a tombstone.
            let tombstone = || Task { status: Status::Deleted, ..after.clone() };
            let undo = Patch::between(after, &before.clone().unwrap_or_else(tombstone));
            Patch { list: undo.list.filter(|_| self.list.is_some()), ..undo }.apply(&mut task);
            draft.put(task);
        }
    }
}
