//! The call that would have worked: the refused draft, mended and written back as a call.

use serde_json::{Value, json};

use super::Action;
use crate::plan::{Change, Delta, Draft, Patch, Plan, Status, Task, Violation};
use crate::refusal::Refusal;

/// A longer call is cheaper for the model to mend than to read.
const MAX_OFFER_BYTES: usize = 2_000;

/// The refusal for a broken rule.
pub fn offer_for(violation: Violation, draft: &mut Draft) -> Refusal {
    let offer = matches!(violation, Violation::TwoPhases { .. }).then(|| offer(draft)).flatten();
    Refusal::Rule { violation, offer }
}

/// `None` if the mended draft would be refused too, or no one call can say it.
pub fn offer(draft: &mut Draft) -> Option<String> {
    let delta = draft.settle();
    if let Err(Violation::TwoPhases { others, .. }) = draft.check(&delta) {
        for other in others {
            let task = draft.task(other.id)?.clone();
            draft.put(task.moved_to(Status::Pending));
        }
    }
    let delta = draft.settle();
    draft.check(&delta).ok()?;
    Some(as_call(&delta, draft)?.to_string()).filter(|call| call.len() <= MAX_OFFER_BYTES)
}

fn as_call(delta: &Delta, plan: &Plan) -> Option<Value> {
    let added: Vec<_> = delta.added().collect();
    let group = |phase: usize, tasks: &[&Task]| json!({ "name": plan.phases()[phase], "tasks": tasks.iter().copied().map(new_task).collect::<Value>() });
    let mut phases = Vec::new();
    if delta.new_phases.iter().any(|&phase| plan.is_bare(phase)) {
        phases.extend(delta.new_phases.iter().map(|&phase| group(phase, &[])));
    }
    phases.extend(added.chunk_by(|a, b| a.phase == b.phase).map(|run| group(run[0].phase, run)));

    let renames = delta.edited().any(|change| change.patch().subject.is_some());
    let was_completed =
        |change: &Change| change.before.as_ref().is_some_and(|old| old.status == Status::Completed);
    let action = match (delta.replaced.is_some(), phases.is_empty(), renames) {
        (true, ..) => Action::Set,
        (_, false, _) => Action::Add,
        (.., false) => Action::Transition,
        _ if delta.edited().any(|change| was_completed(change) && change.new_status().is_some()) => {
            return None;
        }
        _ => Action::Update,
    };

    let mut call = json!({ "action": action });
    for (key, items) in [("phases", phases), ("transitions", delta.edited().map(transition).collect())] {
        if !items.is_empty() {
            call[key] = items.into();
        }
    }
    Some(call)
}

fn new_task(task: &Task) -> Value {
    let fields = json!(Patch { list: None, ..Patch::whole(task) });
    let only_named = fields.as_object().is_some_and(|fields| fields.len() == 2);
    // Alone, such a subject could be read as JSON.
    if only_named && !task.subject.starts_with(['[', '{', '"']) { json!(task.subject) } else { fields }
}

fn transition(change: &Change) -> Value {
    let mut patch = Patch { list: None, ..change.patch() };
    // In a call an empty value erases nothing: a label goes with its status, and blockers are removed by id.
    if patch.status.is_some() {
        patch.active_form = change.after.active_form.clone().non_empty();
    }
    let unblocked = patch.blocked_by.take_if(|ids| ids.is_empty()).and(change.before.as_ref());
    let mut fields = json!(patch);
    if let Some(before) = unblocked {
        fields["removeBlockedBy"] = json!(before.blocked_by);
    }
    fields
}
