//! Which task or phase a call means. A near miss is offered, never taken.

use crate::call::intent::TaskName;
use crate::plan::{Draft, Mention, PhaseId, Task, TaskId, heading_starting};
use crate::refusal::Refusal;
use crate::text::{Line, as_label, fold, label_of, nearest};

const MAX_OFFERED: usize = 5;
/// How like a name a subject must be to be offered for it.
const LEAST_LIKENESS: f64 = 0.3;

pub fn find_task<'a>(draft: &'a Draft, TaskName { id, name, phase }: TaskName) -> Result<&'a Task, Refusal> {
    let Some(id) = id else { return task_by_name(draft, name, phase) };
    let task = task_by_id(draft, id)?;
    expect_name(draft, task, name)?;
    Ok(task)
}

pub fn is_in_phase(draft: &Draft, task: &Task, name: &Line) -> bool {
    draft.phase_named(name) == Some(task.phase)
        || heading_starting(&draft.phase(task.phase).name, name).is_some()
}

pub(super) fn expect_name(draft: &Draft, task: &Task, name: &Line) -> Result<(), Refusal> {
    let is_its_label = label_of(&task.subject)
        .is_some_and(|label| label.eq_ignore_ascii_case(as_label(name).unwrap_or(name)));
    if name.is_empty() || is_its_label || fold(name) == fold(&task.subject) {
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

/// The task with this subject, or else with this label. `phase` may be empty.
pub(super) fn task_by_name<'a>(draft: &'a Draft, name: &Line, phase: &Line) -> Result<&'a Task, Refusal> {
    // A phase's whole name needs no search through every heading.
    if !phase.is_empty()
        && let Some(phase) = draft.phase_named(phase)
        && let [task] = draft.named(name, Some(phase))[..]
    {
        return Ok(task);
    }
    let phases = if phase.is_empty() { Vec::new() } else { find_phases(draft, phase)? };
    let is_in_phases = |task: &Task| phases.is_empty() || phases.contains(&task.phase);
    let mut matches = match phases[..] {
        [] => draft.named(name, None),
        _ => phases.iter().flat_map(|&phase| draft.named(name, Some(phase))).collect(),
    };
    if matches.is_empty()
        && let Some(label) = as_label(name)
    {
        matches = draft.labelled(label);
        matches.retain(|task| is_in_phases(task));
    }
    match matches[..] {
        [task] => return Ok(task),
        [] => {}
        _ => return Err(Refusal::Ambiguous { name: name.clone(), matches: mentions(draft, matches) }),
    }
    // Models put ids where names go. A bare number may have been a name, so it is only offered.
    let by_id = TaskId::parse(name).and_then(|id| draft.task(id));
    if let Some(task) = by_id.filter(|task| name.starts_with('#') && is_in_phases(task)) {
        return Ok(task);
    }
    let mut near = draft.labelled(name);
    near.extend(by_id);
    near.dedup_by_key(|task| task.id);
    let near = if near.is_empty() { near_name(draft, name) } else { mentions(draft, near) };
    Err(Refusal::UnknownName { name: name.clone(), phase: phase.clone(), near })
}

/// The phase of this name, and all that are under a heading that starts with its words.
pub fn find_phases(draft: &Draft, name: &Line) -> Result<Vec<PhaseId>, Refusal> {
    let phases = draft.phases_meant(name);
    if phases.is_empty() {
        let named = draft.phases().filter(|phase| !phase.name.is_empty() && draft.is_shown(phase));
        let near = nearest(name, named.map(|phase| (&*phase.name, phase.name.clone())), 0.0);
        return Err(Refusal::UnknownPhase { name: name.clone(), near });
    }
    Ok(phases.iter().map(|phase| phase.id).collect())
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
