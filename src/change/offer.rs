//! A refused call, changed as little as will get it past its refusal.

use std::mem;

use crate::call::{Action, Call, Edit, Fields, Todo};
use crate::plan::{Mention, Status, Violation};
use crate::refusal::Refusal;
use crate::text::fold;

/// A call that completes more would be too long to offer.
const MAX_OFFERED_SUBTASKS: usize = 100;

/// `None` where there is no one way to mend it. The result may still be refused for something else.
pub fn mended(call: &Call, refusal: &Refusal) -> Option<Call> {
    let mut call = call.clone();
    match refusal {
        Refusal::Completed(_) => {
            own_edit_to_transitions(&mut call);
            call.action = Action::Transition;
        }
        // A model copies the offer, so it must not be the one that drops the work.
        Refusal::LeftOut(_) => call.merge = true,
        Refusal::Rule(Violation::TwoPhases { others, .. }) => {
            own_edit_to_transitions(&mut call);
            for other in others {
                give_status(&mut call, other, Status::Pending);
            }
        }
        Refusal::Rule(Violation::OpenSubtasks { open, .. }) if open.len() <= MAX_OFFERED_SUBTASKS => {
            own_edit_to_transitions(&mut call);
            for subtask in open {
                give_status(&mut call, subtask, Status::Completed);
            }
        }
        _ => return None,
    }
    Some(call)
}

fn own_edit_to_transitions(call: &mut Call) {
    if call.own.names_a_task() {
        call.transitions.insert(0, mem::take(&mut call.own));
    }
}

/// Makes the call leave `task` with this status, wherever it speaks of that task.
fn give_status(call: &mut Call, task: &Mention, status: Status) {
    let subject = fold(&task.subject);
    if let Some(items) = &mut call.todos {
        match items.iter_mut().find(|item| fold(&item.content) == subject) {
            Some(item) => item.fields.status = Some(status),
            None => items.push(Todo {
                content: task.subject.clone(),
                fields: Fields::status(status),
                ..Todo::default()
            }),
        }
        return;
    }

    call.start.retain(|&id| id != task.id);
    for phase in call.phases.iter_mut().filter(|_| task.is_new) {
        for (_, details) in
            phase.tasks.iter().zip(&mut phase.details).filter(|(name, _)| **name == task.subject)
        {
            details.fields.status = None;
        }
    }
    let is_for_task =
        |edit: &&mut Edit| edit.id.map_or_else(|| fold(&edit.task) == subject, |id| id == task.id);
    match call.transitions.iter_mut().find(is_for_task) {
        Some(edit) => edit.fields.status = Some(status),
        None if task.is_new && status == Status::Pending => {}
        None => call.transitions.push(Edit::of(task.id, Fields::status(status))),
    }
}
