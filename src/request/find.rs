//! Which task or phase a call means. A near miss is offered, never taken.

use std::collections::BTreeSet;

use super::Target;
use crate::plan::{Line, Mention, PhaseId, Plan, Task, TaskId, fold, scope};
use crate::refusal::Refusal;

const OFFERED: usize = 5;

pub fn find_task<'a>(plan: &'a Plan, target: &Target) -> Result<&'a Task, Refusal> {
    let phase = target.phase.as_ref().map(|name| find_phase(plan, name)).transpose()?;
    let Some(id) = target.id else {
        return find_by_name(plan, &target.name.clone().unwrap_or_default(), phase);
    };
    let task = plan.task(id).ok_or_else(|| Refusal::UnknownId { id, near: near_id(plan, id) })?;
    let wrong_name = target.name.as_ref().filter(|name| fold(name) != fold(&task.subject));
    let wrong_phase = target.phase.as_ref().filter(|_| phase != Some(task.phase));
    match wrong_name.or(wrong_phase) {
        Some(said) => {
            let near = wrong_name.map_or_else(Vec::new, |name| near_name(plan, name));
            Err(Refusal::Mismatch { task: plan.mention(task), said: said.clone(), near })
        }
        None => Ok(task),
    }
}

fn find_by_name<'a>(plan: &'a Plan, name: &Line, phase: Option<PhaseId>) -> Result<&'a Task, Refusal> {
    let phases = scope(phase);
    let mut matches: Vec<_> = plan.named(name, phases.clone()).collect();
    if matches.is_empty() {
        matches.extend(plan.named_like(name).filter(|task| phases.contains(&task.phase)));
    }
    match matches[..] {
        [task] => Ok(task),
        // Models put ids where names go. A bare number may have been a name, so it is only offered.
        [] => match super::parse_id(name).and_then(|id| plan.task(id)) {
            Some(task) if name.starts_with('#') && phases.contains(&task.phase) => Ok(task),
            numbered => {
                let near = numbered.map_or_else(|| near_name(plan, name), |task| vec![plan.mention(task)]);
                let phase = phase.map(|phase| plan.phases()[phase].clone()).unwrap_or_default();
                Err(Refusal::UnknownName { name: name.clone(), phase, near })
            }
        },
        _ => {
            let matches = matches.iter().map(|task| plan.mention(task)).collect();
            Err(Refusal::Ambiguous { name: name.clone(), matches })
        }
    }
}

/// The phase of this name: exactly, or else the only one that differs in case, spacing or normal form.
pub fn existing_phase(plan: &Plan, name: &str) -> Option<PhaseId> {
    plan.phase_named(name).or_else(|| {
        let mut like = plan.phases_named_like(name);
        like.next().filter(|_| like.next().is_none())
    })
}

pub fn find_phase(plan: &Plan, name: &Line) -> Result<PhaseId, Refusal> {
    existing_phase(plan, name).ok_or_else(|| {
        let named = plan.phases().iter().filter(|phase| !phase.is_empty());
        let near = nearest(name, named.map(|phase| (&**phase, phase)), 0.0);
        Refusal::UnknownPhase { name: name.clone(), near: near.into_iter().cloned().collect() }
    })
}

/// The open tasks first, since a call most often means one of them, then the tasks just below `id`.
fn near_id(plan: &Plan, id: TaskId) -> Vec<Mention> {
    let below = plan.by_id(TaskId::MIN..=id).rev().filter(|task| task.is_live());
    let near = plan.open_tasks().take(OFFERED - 2).chain(below.take(2));
    let ids: BTreeSet<_> = near.map(|task| task.id).collect();
    ids.into_iter().filter_map(|id| plan.task(id)).map(|task| plan.mention(task)).collect()
}

fn near_name(plan: &Plan, name: &str) -> Vec<Mention> {
    let mut near = nearest(name, plan.live_tasks().map(|task| (&*task.subject, task)), 0.3);
    if near.is_empty() {
        near.extend(plan.open_tasks().take(OFFERED));
    }
    near.into_iter().map(|task| plan.mention(task)).collect()
}

/// The candidates that are most like `name`, the best first.
pub fn nearest<'a, T>(name: &str, candidates: impl Iterator<Item = (&'a str, T)>, floor: f64) -> Vec<T> {
    // The start of a text tells enough, and bounds the cost of each comparison.
    let start = |text: &str| fold(&text.chars().take(100).collect::<String>());
    let name = start(name);
    let likeness = |text: &str| {
        let text = start(text);
        let part = text.contains(&name) || name.contains(&text);
        strsim::sorensen_dice(&name, &text) + if part { 0.3 } else { 0.0 }
    };
    let mut best: Vec<(f64, T)> = Vec::new();
    for (score, candidate) in candidates.map(|(text, candidate)| (likeness(text), candidate)) {
        if score >= floor {
            best.insert(best.partition_point(|(other, _)| *other >= score), (score, candidate));
            best.truncate(OFFERED);
        }
    }
    best.into_iter().map(|(_, candidate)| candidate).collect()
}
