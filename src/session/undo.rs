//! The person's own edits, which can be taken back without touching what anyone else did since.

use std::collections::VecDeque;

use crate::plan::{Change, Delta, Draft, Patch, Plan, Status, Task};

const MAX_STEPS: usize = 100;

#[derive(Default)]
pub struct History {
    steps: VecDeque<Delta>,
    /// How many of the newest steps have no one else's change after them.
    undisturbed: usize,
}

impl History {
    pub fn push(&mut self, delta: Delta) {
        if delta.is_empty() {
            return;
        }
        if self.steps.len() == MAX_STEPS {
            self.steps.pop_front();
        }
        self.steps.push_back(delta);
        self.undisturbed += 1;
    }

    pub fn note_foreign(&mut self, delta: &Delta) {
        if delta.is_empty() {
            return;
        }
        self.undisturbed = 0;
        // Taking back a `clear` would now drop someone's work, and older steps speak of another plan's ids.
        let swap = self.steps.iter().rposition(|step| step.replaced.is_some());
        let stale = if delta.replaced.is_some() { self.steps.len() } else { swap.map_or(0, |at| at + 1) };
        self.steps.drain(..stale);
    }

    /// The newest step, and whether the plan is still exactly as it left it.
    pub fn pop(&mut self) -> Option<(Delta, bool)> {
        let exact = self.undisturbed > 0;
        self.undisturbed = self.undisturbed.saturating_sub(1);
        Some((self.steps.pop_back()?, exact))
    }

    /// Returns a step that could not be taken back.
    pub fn unpop(&mut self, step: Delta, exact: bool) {
        self.steps.push_back(step);
        self.undisturbed += usize::from(exact);
    }
}

pub fn take_back(step: &Delta, exact: bool, draft: &mut Draft) {
    if let Some(old) = &step.replaced {
        return draft.replace(Plan::clone(old));
    }
    if exact {
        draft.rewind(step.list_before);
    }
    for change in &step.changes {
        if let Some(task) = draft.task(change.after.id).and_then(|now| reverted(change, now)) {
            draft.put(task);
        }
    }
}

/// `None` if someone else has since changed what the edit changed.
fn reverted(Change { before, after }: &Change, now: &Task) -> Option<Task> {
    let since = Patch { list: None, ..Patch::between(after, now) };
    let Some(before) = before else {
        let untouched = since == Patch::between(now, now);
        return untouched.then(|| Task { status: Status::Deleted, ..now.clone() });
    };
    let undo = Patch::between(after, before);
    if undo.overlaps(&since) || (after.is_live() && !now.is_live()) {
        return None;
    }
    let mut task = now.clone();
    undo.apply(&mut task);
    Some(task)
}
