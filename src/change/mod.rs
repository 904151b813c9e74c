//! Carries a call out on a draft. The rules are checked afterwards, on the plan that it leaves.

mod edits;
mod find;
mod links;
mod offer;
mod past;
mod todos;
mod typed;

pub use find::{find_phases, find_task, is_in_phase, task_by_id};
pub use offer::mended;
pub use typed::{leading_tasks, names_tasks};

use crate::call::intent::{Batch, NewTasks, OldPlan, Writing};
use crate::plan::{Author, Destination, Draft, TaskId};
use crate::refusal::{Protection, Refusal};
use crate::text::Line;
use edits::Edits;
use links::Names;

pub fn apply(writing: &Writing, draft: &mut Draft) -> Result<(), Refusal> {
    match writing {
        Writing::Resend { items, is_partial, working_on } => {
            todos::merge(items, *is_partial, working_on, draft)?
        }
        Writing::Batch(batch) => apply_batch(batch, draft)?,
    }
    draft.drop_subtasks_too();
    Ok(())
}

fn apply_batch(batch: &Batch, draft: &mut Draft) -> Result<(), Refusal> {
    if batch.old_plan != OldPlan::Stays {
        if let Some(protection) = protection(draft).filter(|_| draft.author() == Author::Model) {
            return Err(Refusal::PersonsWork(protection));
        }
        match draft.overall().open() {
            open @ 1.. if batch.old_plan == OldPlan::GoesIfFinished => return Err(Refusal::SetOrAdd(open)),
            _ => draft.clear(),
        }
    }
    let mut edits = Edits::new(batch.may_reopen, batch.working_on);
    add_tasks(batch, &mut edits, draft)?;
    // These come first, since a change of status would drop an `activeForm` that a transition gives.
    for same in [&batch.done, &batch.start] {
        for &id in same.ids {
            edits.push_for_id(id, &same.fields, draft)?;
        }
    }
    for edit in &batch.edits {
        let id = edits.push(edit, draft)?;
        let (note, call_note) = (&edit.fields.note, &batch.done.fields.note);
        if batch.done.ids == [id] && !note.is_empty() && !call_note.is_empty() && note != call_note {
            return Err(Refusal::Repeated(draft.mention(&draft[id])));
        }
    }
    edits.apply(&Names::OfPlan, draft)
}

/// Why the plan is not the model's to replace, if it is not.
fn protection(draft: &Draft) -> Option<Protection> {
    if draft.is_during_run() {
        return Some(Protection::Run);
    }
    draft.open_tasks().find_map(|task| match draft.followed_file_of(task.id) {
        Some(file) => Some(Protection::File(file.clone())),
        None => task.has_persons_check().then(|| Protection::Check(draft.mention(task))),
    })
}

fn add_tasks<'a>(batch: &Batch<'a>, edits: &mut Edits<'a>, draft: &mut Draft) -> Result<(), Refusal> {
    let links = batch.new_place.map(|fields| links::resolve(fields, &Names::OfPlan, draft)).transpose()?;
    let mut destination: Option<Destination> = None;
    for NewTasks { phase, tasks } in &batch.new_tasks {
        let name = phase.cloned().unwrap_or_default();
        // Every phase is checked against the place, and the first one finds it.
        if let Some(links) = &links {
            destination = destination.or(links::destination(links, None, &name, draft)?);
        }
        let phase = match (destination, draft.current_phase()) {
            (Some(destination), _) => draft.locate(destination).1.phase,
            (None, Some(current)) if phase.is_none() => current,
            (None, _) => draft.ensure_phase(&name)?,
        };
        let mut nest = Nest::default();
        for task in tasks {
            let id = draft.add(phase, Line::clone(task.subject))?;
            if let Some(parent) = nest.parent_of(id, task.depth) {
                draft.place(id, Destination::LastUnder(parent))?;
            } else if let Some(place) = destination {
                draft.place(id, place)?;
                destination = Some(Destination::After(id));
            }
            let Some(details) = task.details else { continue };
            if let Some(given) = details.id.filter(|&given| given != id) {
                return Err(Refusal::ForeignId { given, task: draft.mention(&draft[id]) });
            }
            edits.push_for_new(id, &details.fields, &name);
        }
    }
    Ok(())
}

/// The tasks that the next one of a list could be under, the outermost first.
#[derive(Default)]
struct Nest(Vec<TaskId>);

impl Nest {
    fn parent_of(&mut self, id: TaskId, depth: usize) -> Option<TaskId> {
        self.0.truncate(depth);
        let parent = self.0.last().copied();
        self.0.push(id);
        parent
    }
}
