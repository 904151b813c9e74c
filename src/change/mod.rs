//! Carries a [`Call`] out on a draft. The rules are checked afterwards, on the plan that it leaves.

mod edits;
mod find;
mod links;
mod offer;
mod past;
mod succession;
mod todos;

pub use find::{find_phase, find_task, task_by_id};
pub use offer::mended;
pub use succession::successors;

use crate::call::{Action, Call, Edit, Fields, NewPhase};
use crate::plan::{Draft, PhaseId, Place, Status};
use crate::refusal::Refusal;
use crate::text::Line;
use edits::Edits;
use links::Names;

pub fn apply(call: &Call, draft: &mut Draft) -> Result<(), Refusal> {
    if let Some(items) = &call.todos {
        return todos::merge(items, call, draft);
    }
    if matches!(call.action, Action::Set | Action::Clear) {
        let open = draft.overall().open();
        if call.if_idle && open > 0 {
            return Err(Refusal::SetOrAdd(open));
        }
        draft.clear();
    }

    let own = &call.own.fields;
    let for_done =
        Fields { note: own.note.clone(), check: own.check.clone(), ..Fields::status(Status::Completed) };
    let for_start = Fields { active_form: own.active_form.clone(), ..Fields::status(Status::InProgress) };
    let mut edits = Edits::new(call);
    if call.action == Action::Create && !call.own.subject.is_empty() {
        let phase = phase_for(&call.own.phase, Action::Create, draft)?;
        let id = draft.add(phase, call.own.subject.clone())?;
        edits.push_for_new(id, own, &call.own.phase);
    } else {
        add_phases(call, &mut edits, draft)?;
        succession::inherit(draft);
    }

    // These come first, since a change of status would drop an `activeForm` that a transition gives.
    for (ids, fields) in [(&call.done, &for_done), (&call.start, &for_start)] {
        for &id in ids {
            edits.push_for_id(id, fields, draft)?;
        }
    }
    if call.own.names_a_task() {
        edits.push(&call.own, draft)?;
    }
    for edit in &call.transitions {
        edits.push(edit, draft)?;
    }
    edits.apply(&Names::OfPlan, draft)
}

fn add_phases<'a>(call: &'a Call, edits: &mut Edits<'a>, draft: &mut Draft) -> Result<(), Refusal> {
    if call.phases.is_empty() {
        return Ok(());
    }
    let anchor = links::resolve(&call.own.fields, &Names::OfPlan, draft)?;
    let mut place: Option<Place> = None;
    for NewPhase { name, tasks, details } in &call.phases {
        // Every phase is checked against the place, and the first one finds it.
        let first_place = links::place(&anchor, None, name, draft)?;
        place = place.or(first_place);
        let phase = match place {
            Some(place) => place.phase,
            None => phase_for(name, call.action, draft)?,
        };
        for (at, subject) in tasks.iter().enumerate() {
            let id = draft.add(phase, subject.clone())?;
            if let Some(place) = &mut place {
                draft.move_to(id, *place);
                place.after = Some(id);
            }
            if let Some(Edit { id: expected, fields, .. }) = details.get(at) {
                if let Some(given) = expected.filter(|&given| given != id) {
                    return Err(Refusal::ForeignId { given, task: draft.mention(&draft[id]) });
                }
                edits.push_for_new(id, fields, name);
            }
        }
    }
    Ok(())
}

/// With no name, `create` means the current phase, and the other actions mean the unnamed one.
fn phase_for(name: &Line, action: Action, draft: &mut Draft) -> Result<PhaseId, Refusal> {
    if name.is_empty()
        && action == Action::Create
        && let Some(current) = draft.current_phase()
    {
        return Ok(current);
    }
    Ok(draft.ensure_phase(name)?)
}
