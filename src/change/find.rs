//! Which task or phase a call means. A near miss is offered, never taken.

use crate::call::Edit;
use crate::plan::{Draft, Mention, PhaseId, Task, TaskId};
use crate::refusal::Refusal;
use crate::text::{Line, fold, nearest};

const MAX_OFFERED: usize = 5;
/// How like a name a subject must be to be offered for it.
const LEAST_LIKENESS: f64 = 0.3;

/// The task that `id`, or else `task` and `phase`, point to. A name beside an id must be that task's.
pub fn find_task<'a>(draft: &'a Draft, edit: &Edit) -> Result<&'a Task, Refusal> {
    let Some(id) = edit.id else {
        let phase = if edit.phase.is_empty() { None } else { Some(find_phase(draft, &edit.phase)?) };
        return task_by_name(draft, &edit.task, phase);
    };
    let task = task_by_id(draft, id)?;
    expect_name(draft, task, &edit.task)?;
    Ok(task)
}

pub(super) fn expect_name(draft: &Draft, task: &Task, name: &Line) -> Result<(), Refusal> {
    if name.is_empty() || fold(name) == fold(&task.subject) {
        return Ok(());
    }
    Err(Refusal::WrongName { task: draft.mention(task), said: name.clone(), near: near_name(draft, name) })
}

pub fn task_by_id<'a>(draft: &'a Draft, id: TaskId) -> Result<&'a Task, Refusal> {
    draft.task(id).ok_or_else(|| {
        let new_ids = draft.next_id() - draft.added_count()..draft.next_id();
        Refusal::UnknownId { id, near: likely_tasks(draft), new_ids }
    })
}

pub(super) fn task_by_name<'a>(
    draft: &'a Draft,
    name: &Line,
    phase: Option<PhaseId>,
) -> Result<&'a Task, Refusal> {
    let matches = draft.named(name, phase);
    match matches[..] {
        [task] => return Ok(task),
        [] => {}
        _ => return Err(Refusal::Ambiguous { name: name.clone(), matches: mentions(draft, matches) }),
    }
    // Models put ids where names go. A bare number may have been a name, so it is only offered.
    let near = match TaskId::parse(name).and_then(|id| draft.task(id)) {
        Some(task) if name.starts_with('#') && phase.is_none_or(|phase| phase == task.phase) => {
            return Ok(task);
        }
        Some(task) => vec![draft.mention(task)],
        None => near_name(draft, name),
    };
    let phase = phase.map(|phase| draft.phase(phase).name.clone()).unwrap_or_default();
    Err(Refusal::UnknownName { name: name.clone(), phase, near })
}

pub fn find_phase(draft: &Draft, name: &Line) -> Result<PhaseId, Refusal> {
    draft.phase_named(name).ok_or_else(|| {
        let named = draft.phases().filter(|phase| !phase.name.is_empty() && draft.is_shown(phase));
        let near = nearest(name, named.map(|phase| (&*phase.name, phase.name.clone())), 0.0);
        Refusal::UnknownPhase { name: name.clone(), near }
    })
}

/// The most pressing of the stored tasks, which a call most often means, and the last ones.
pub(super) fn likely_tasks(draft: &Draft) -> Vec<Mention> {
    let is_stored = |task: &&Task| !draft.is_new(task.id);
    let mut tasks: Vec<&Task> = draft.open_tasks().filter(is_stored).take(MAX_OFFERED - 2).collect();
    tasks.extend(draft.live_tasks().rev().filter(is_stored).take(2));
    tasks.sort_by_key(|task| task.id);
    tasks.dedup_by_key(|task| task.id);
    mentions(draft, tasks)
}

fn near_name(draft: &Draft, name: &str) -> Vec<Mention> {
    let near = nearest(name, draft.live_tasks().map(|task| (&*task.subject, task)), LEAST_LIKENESS);
    if near.is_empty() { likely_tasks(draft) } else { mentions(draft, near) }
}

pub(super) fn mentions(draft: &Draft, tasks: Vec<&Task>) -> Vec<Mention> {
    tasks.into_iter().map(|task| draft.mention(task)).collect()
}
