//! The person's own edits, which can be taken back for as long as no one else has built on them.

use std::collections::VecDeque;
use std::rc::Rc;

use super::CommandError;
use crate::plan::{Author, Change, Delta, Draft, Link, Move, Patch, Place, Plan, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::session::{Host, Session};
use crate::summary::{describe, named};
use crate::text::{Line, count, listing};

const MAX_STEPS: usize = 100;

#[derive(Default)]
pub struct History {
    steps: VecDeque<Step>,
}

struct Step {
    delta: Delta,
    /// The files whose links it changed, and the next id after it.
    linked: Vec<Line>,
    next_id: u64,
    /// The first task on which someone else has built on this edit.
    built_on: Option<TaskId>,
    /// Whether anyone else has changed anything since. Until then, undoing also goes back to the old list.
    is_latest: bool,
}

impl History {
    pub fn push(&mut self, delta: Delta, plan: &Plan) {
        let before = delta.links_before.as_deref().unwrap_or(plan.links());
        let is_changed = |link: &&Rc<Link>| !before.contains(link) || !plan.links().contains(link);
        let linked =
            before.iter().chain(plan.links()).filter(is_changed).map(|link| link.file.clone()).collect();
        if self.steps.len() == MAX_STEPS {
            self.steps.pop_front();
        }
        self.steps.push_back(Step {
            delta,
            linked,
            next_id: plan.next_id(),
            built_on: None,
            is_latest: true,
        });
    }

    /// Takes note of what the person changed in a file. It stays, but keeps no import or swap from being taken back.
    pub fn follow_file(&mut self, theirs: &Delta) {
        for step in self.steps.iter_mut().rev().take_while(|step| step.delta.replaced.is_none()) {
            step.is_latest &= !theirs.is_visible();
            let overlaps = |change: &&Change| {
                step.change_of(change.after.id).is_some_and(|mine| !mine.is_new())
                    && step.is_built_on_by(change).is_some()
            };
            step.built_on =
                step.built_on.or_else(|| theirs.changes.iter().find(overlaps).map(|change| change.after.id));
        }
    }

    /// Takes note of a change that is to stay.
    pub fn follow_others(&mut self, theirs: &Delta) {
        if theirs.is_empty() {
            return;
        }
        // Taking back a swap would now drop someone's work, and older steps speak of another plan's ids.
        if theirs.replaced.is_some() {
            self.steps.clear();
        } else if let Some(swap) = self.steps.iter().rposition(|step| step.delta.replaced.is_some()) {
            self.steps.drain(..=swap);
        }
        for step in &mut self.steps {
            step.is_latest = false;
            step.built_on = step
                .built_on
                .or_else(|| theirs.changes.iter().find_map(|change| step.is_built_on_by(change)));
        }
    }
}

impl Step {
    fn change_of(&self, id: TaskId) -> Option<&Change> {
        let at = self.delta.changes.binary_search_by_key(&id, |change| change.after.id).ok()?;
        Some(&self.delta.changes[at])
    }

    fn is_built_on_by(&self, theirs: &Change) -> Option<TaskId> {
        let patch = theirs.patch().without_bookkeeping();
        // Undoing would close a task that another now waits on.
        let was_opened = |&id: &TaskId| {
            self.change_of(id)
                .is_some_and(|mine| mine.before.as_ref().is_none_or(|before| !before.status.is_open()))
        };
        if let Some(needed) = patch.add_blocked_by.iter().chain(patch.parent.flatten()).find(was_opened) {
            return Some(needed);
        }
        let mine = self.change_of(theirs.after.id)?;
        let has_set_check = mine.patch().check.is_some() || mine.patch().list_check.is_some();
        let is_proven_by_my_check = theirs.after.checked && has_set_check;
        let is_built_on = mine.is_new()
            || !theirs.after.is_live()
            || (mine.moved && theirs.moved)
            || is_proven_by_my_check
            || mine.patch().overlaps(&patch);
        is_built_on.then_some(theirs.after.id)
    }

    fn take_back(&self, draft: &mut Draft) -> Result<(), Refusal> {
        if let Some(old) = &self.delta.replaced {
            draft.reinstate(Plan::clone(old));
            return Ok(());
        }
        if self.is_latest {
            draft.rewind(self.delta.list_before);
        }
        if let Some(command) = &self.delta.list_check_before {
            draft.set_list_check(command.clone());
        }
        if self.delta.is_from_file {
            draft.follow_file();
        }
        self.take_back_links(draft);
        for &Move { id, from } in self.delta.moves.iter().rev() {
            // Its old neighbour may have gone to another phase since.
            let is_intact = from.after.is_none_or(|after| draft[after].phase == from.phase);
            let place: Place = if is_intact { from } else { draft.end_of(from.phase) };
            draft.move_to(id, place);
        }
        for Change { before, after, .. } in &self.delta.changes {
            let mut task = draft[after.id].clone();
            match before {
                Some(before) => {
                    let undo = Patch::between(after, before);
                    Patch { list: undo.list.filter(|_| self.is_latest), ..undo }.apply(&mut task);
                }
                // Ids are never reused, so it leaves a tombstone.
                None => task = Task { status: Status::Deleted, closed_by: Author::Person, ..task },
            }
            draft.put(task);
        }
        draft.regroup();
        for &phase in &self.delta.phases {
            draft.hide_when_empty(phase);
        }
        if let Some(headings) = &self.delta.headings_before {
            draft.arrange_phases(headings)?;
        }
        Ok(())
    }

    /// Puts back the links that an import found. The tasks that its file has brought since then go too.
    fn take_back_links(&self, draft: &mut Draft) {
        let Some(before) = &self.delta.links_before else { return };
        for link in draft.links().to_vec() {
            let old = before.iter().find(|old| old.file == link.file);
            if !self.linked.contains(&link.file) || old.is_some_and(|old| old.is_followed && link.is_followed)
            {
                continue;
            }
            let is_later = |id: &TaskId| {
                id.get() >= self.next_id
                    && draft[*id].added_by == Author::Person
                    && old.is_none_or(|old| !old.holds(*id))
            };
            for id in link.items().iter().map(|item| item.task).filter(is_later).collect::<Vec<_>>() {
                draft.edit(id, |task| task.set_status(Status::Deleted));
            }
            draft.end_link(&link.file);
        }
        for old in before.iter().filter(|old| self.linked.contains(&old.file)) {
            if draft.link(&old.file).is_none() {
                draft.set_link(Link::clone(old));
            }
        }
    }
}

impl Session {
    pub(super) fn undo(&mut self, host: &impl Host) -> Result<String, CommandError> {
        let Some(step) = self.person.history.steps.pop_back() else {
            return Err("You have no edit to undo. /todos restore brings back a replaced plan.".into());
        };
        let outcome = match step.built_on {
            Some(id) => Err(format!("A later change builds on it, at {}.", named(&self.plan()[id]))),
            None => match self.edit(|draft| step.take_back(draft), host) {
                Err(refusal @ Refusal::NotSaved(_)) => {
                    self.person.history.steps.push_back(step);
                    return Err(refusal.into());
                }
                outcome => outcome.map_err(|refusal| refusal.for_person()),
            },
        };
        match outcome {
            Ok(delta) => {
                if let Some(plan) = &delta.replaced {
                    self.return_carried_copy(plan);
                }
                let text = format!("Took back your last edit: {}.", state_after(self.plan(), &delta));
                Ok(self.with_saving_remark(text))
            }
            Err(reason) => {
                self.person.history.follow_others(&step.delta);
                let edit = describe(self.plan(), &step.delta);
                let edit = edit.trim_end_matches('.');
                Err(CommandError(format!(
                    "Your last edit stays ({edit}). {reason} Undo again for the edit before it."
                )))
            }
        }
    }
}

/// Says how things now are, since what an undo did can be mistaken for the edit that it took back.
fn state_after(plan: &Plan, delta: &Delta) -> String {
    if delta.replaced.is_some() {
        return match plan.overall().live() {
            0 => "the plan is empty again".into(),
            tasks => format!("the earlier plan of {} is back", count(tasks, "task")),
        };
    }
    let state = |change: &Change| match change.new_status() {
        Some(Status::Deleted) => format!("{} is gone", named(&change.after)),
        Some(status) => format!("{} is {} again", named(&change.after), status.words()),
        None if change.moved => format!("{} is back in its place", named(&change.after)),
        None => format!("{} is as it was", named(&change.after)),
    };
    match listing(delta.changes.iter().filter(|change| change.is_visible()), 3, state) {
        states if states.is_empty() && delta.list_check_before.is_some() => {
            "the list's check is as it was".into()
        }
        states if states.is_empty() && delta.links_before.is_some() => {
            "the file is linked as it was before".into()
        }
        states if states.is_empty() => "the phases are as they were".into(),
        states => states,
    }
}
