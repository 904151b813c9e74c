//! The person's changes to the text of `/todos edit`, as one edit.
//!
//! The text is compared with the text that was shown, not with the plan, so what the model changed meanwhile stays.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::layout::{Layout, phase_sections};
use super::merge::{as_seen, merged};
use super::pairing::{Origin, namesakes, phase_digests};
use crate::change::task_by_id;
use crate::checklist::{Checklist, ChecklistError, Dialect, read};
use crate::plan::{Author, Draft, Link, PhaseId, Plan, SeenItem, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::text::Line;

/// The text as it was shown and as it came back.
pub struct EditedPlan {
    shown: Checklist,
    base: Link,
    pub edited: Checklist,
    /// For each edited item, the task that it was shown as.
    ids: Vec<Option<TaskId>>,
}

impl EditedPlan {
    pub fn read(shown: &str, edited: &str, plan: &Plan) -> Result<Self, ChecklistError> {
        let (shown, edited) = (read(shown, Dialect::Editor)?, read(edited, Dialect::Editor)?);
        if let Some(line) =
            edited.unread_lines.first().copied().into_iter().chain(edited.first_prose_line).min()
        {
            let reason = "This is no task or heading. Start a task with \"- [ ] \", and indent a description under it.";
            return Err(ChecklistError::at(line, reason));
        }
        if edited.items.is_empty() && !shown.items.is_empty() {
            return Err(ChecklistError::of_whole("No task is left. /todos clear drops the whole plan."));
        }
        let items = as_seen(&shown, |at| shown.items[at].id).into_iter().map(Rc::new).collect();
        let base = Link::new(Line::default(), false, items);
        let ids = ids_of(&edited, &base, plan)?;
        Ok(Self { shown, base, edited, ids })
    }

    /// Fills `tasks` with each edited item's task.
    pub fn apply(&self, draft: &mut Draft, tasks: &mut Vec<TaskId>) -> Result<(), Refusal> {
        let origin = |id: &Option<TaskId>| match id.and_then(|id| self.base.position(id)) {
            Some(at) => Origin::Seen(at, &self.base.items()[at]),
            None => Origin::New,
        };
        let origins: Vec<Origin> = self.ids.iter().map(origin).collect();
        let digests = phase_digests(&self.shown);
        let phases_before = phase_sections(&self.shown).map(|at| digests[at]).collect();
        let shown_phases: Vec<PhaseId> = phase_sections(&self.shown)
            .filter_map(|at| draft.phase_named(&self.shown.sections[at].phase))
            .collect();
        let phases = Layout { checklist: &self.edited, origins: &origins, base: &self.base, phases_before }
            .take(draft, tasks)?;
        for phase in shown_phases.into_iter().filter(|phase| !phases.contains(phase)) {
            draft.hide_when_empty(phase);
        }

        for (at, now) in as_seen(&self.edited, |at| Some(tasks[at])).iter().enumerate() {
            self.take_fields(at, origins[at], now, draft)?;
        }
        let kept: BTreeSet<TaskId> = tasks.iter().copied().collect();
        for seen in self.base.items().iter().filter(|seen| !kept.contains(&seen.task)) {
            draft.edit(seen.task, |task| task.set_status(Status::Deleted));
        }
        draft.drop_subtasks_too();
        Ok(())
    }

    fn take_fields(
        &self,
        at: usize,
        origin: Origin,
        now: &SeenItem,
        draft: &mut Draft,
    ) -> Result<(), Refusal> {
        let (item, unseen) = (&self.edited.items[at], SeenItem::bare(now.task, Line::default()));
        let (before, shown) = match origin {
            Origin::Seen(at, before) => (before, self.shown.items.get(at)),
            _ => (&unseen, None),
        };
        for blocker in now.blocked_by.iter() {
            task_by_id(draft, blocker)?;
        }
        let mut task = merged(before, now, item, draft)?;
        // Here a missing note was removed, and a check needs no yes, since the person typed it.
        let has_new_note = shown.is_none_or(|shown| shown.tag.note != item.tag.note);
        task.note = if has_new_note { item.tag.note.clone() } else { draft[task.id].note.clone() };
        if before.check != now.check {
            item.check.commands().iter().try_for_each(|command| Refusal::unless_able_to_fail(command))?;
            task.set_check(item.check.clone(), Author::Person);
        }
        if task != draft[task.id] {
            if !draft[task.id].is_live() {
                return Err(Refusal::Deleted(draft.mention(&draft[task.id])));
            }
            draft.update(task);
        }
        Ok(())
    }
}

/// The task of each item. A line that only lost its id is still its task.
fn ids_of(edited: &Checklist, base: &Link, plan: &Plan) -> Result<Vec<Option<TaskId>>, ChecklistError> {
    let mut unclaimed: BTreeSet<TaskId> = base.items().iter().map(|seen| seen.task).collect();
    for (item, id) in edited.items.iter().filter_map(|item| Some((item, item.id?))) {
        if !unclaimed.remove(&id) {
            let fault = if base.holds(id) {
                format!("{id} comes twice.")
            } else {
                format!("There was no task {id}.")
            };
            return Err(ChecklistError::at(item.line, format!("{fault} Write a new task without an id.")));
        }
    }
    let mut ids: Vec<Option<TaskId>> = edited.items.iter().map(|item| item.id).collect();
    let without_id: Vec<usize> = (0..ids.len()).filter(|&at| ids[at].is_none()).collect();
    let tasks: Vec<&Task> = base
        .items()
        .iter()
        .filter(|seen| unclaimed.contains(&seen.task))
        .filter_map(|seen| plan.task(seen.task))
        .collect();
    for (&at, task) in without_id.iter().zip(namesakes(edited, &without_id, &tasks, plan)) {
        ids[at] = task.map(|task| task.id).filter(|id| unclaimed.remove(id));
    }

    // A new line that holds the id of a task whose line is gone is that task, mistyped. It must not be deleted for that.
    for (item, _) in edited.items.iter().zip(&ids).filter(|(_, id)| id.is_none()) {
        for after_hash in item.subject.split('#').skip(1) {
            let digits = after_hash.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
            if let Some(id) = TaskId::parse(digits).filter(|id| unclaimed.contains(id)) {
                let reason = format!(
                    "If this is {id}, put {id} right after the box. If it is a new task, leave {id} out."
                );
                return Err(ChecklistError::at(item.line, reason));
            }
        }
    }
    Ok(ids)
}
