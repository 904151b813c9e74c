//! The panel's moves. Each takes a task one step, with its sub-tasks. `Err` says why it cannot go that way.

use crate::call::{Edit, Fields, Links};
use crate::plan::{Phase, Plan, Task, TaskId};

/// Before the sibling above it. The first task of a phase goes to the end of the phase before.
pub fn up(plan: &Plan, task: &Task) -> Result<Edit, String> {
    if let Some(above) = sibling_above(plan, task) {
        return Ok(placed(task, Links { before: Some(above.id), ..Links::default() }));
    }
    stay_under_parent(plan, task, "first")?;
    let index = plan.phase(task.phase).index;
    let phase = plan.phases().rfind(|phase| phase.index < index && can_take(plan, phase));
    let phase = phase.ok_or_else(|| format!("{} is the first task already.", task.id))?;
    Ok(match top_level(plan, phase).next_back() {
        Some(last) => placed(task, Links { after: Some(last.id), ..Links::default() }),
        None => into_empty(task, phase),
    })
}

/// After the sibling below it. The last task of a phase goes to the start of the next phase.
pub fn down(plan: &Plan, task: &Task) -> Result<Edit, String> {
    let mut later = plan.tasks_in(task.phase).skip_while(|other| other.id != task.id).skip(1);
    if let Some(below) = later.find(|other| are_siblings(plan, other, task)) {
        return Ok(placed(task, Links { after: Some(below.id), ..Links::default() }));
    }
    stay_under_parent(plan, task, "last")?;
    let index = plan.phase(task.phase).index;
    let phase = plan.phases().find(|phase| phase.index > index && can_take(plan, phase));
    let phase = phase.ok_or_else(|| format!("{} is the last task already.", task.id))?;
    Ok(match top_level(plan, phase).next() {
        Some(first) => placed(task, Links { before: Some(first.id), ..Links::default() }),
        None => into_empty(task, phase),
    })
}

/// Makes it the last sub-task of the sibling above it.
pub fn nest(plan: &Plan, task: &Task) -> Result<Edit, String> {
    let above = sibling_above(plan, task)
        .ok_or_else(|| format!("{} has no task above it at its own level to go under.", task.id))?;
    Ok(placed(task, Links { parent: Some(above.id), ..Links::default() }))
}

/// Puts it after its parent, at that one's level.
pub fn unnest(plan: &Plan, task: &Task) -> Result<Edit, String> {
    let parent = parent_of(plan, task).ok_or_else(|| format!("{} is not a sub-task.", task.id))?;
    Ok(placed(task, Links { after: Some(parent), ..Links::default() }))
}

/// The task that it is shown under.
fn parent_of(plan: &Plan, task: &Task) -> Option<TaskId> {
    plan.parents(task).next().map(|parent| parent.id)
}

fn are_siblings(plan: &Plan, other: &Task, task: &Task) -> bool {
    other.is_live() && other.list == task.list && parent_of(plan, other) == parent_of(plan, task)
}

fn sibling_above<'a>(plan: &'a Plan, task: &Task) -> Option<&'a Task> {
    plan.earlier_in_phase(task.id).find(|other| are_siblings(plan, other, task))
}

fn stay_under_parent(plan: &Plan, task: &Task, end: &str) -> Result<(), String> {
    match parent_of(plan, task) {
        Some(parent) => {
            Err(format!("{} is the {end} sub-task of {parent}. Press < to take it out.", task.id))
        }
        None => Ok(()),
    }
}

fn top_level<'a>(plan: &'a Plan, phase: &Phase) -> impl DoubleEndedIterator<Item = &'a Task> {
    plan.tasks_in(phase.id).filter(|task| task.is_live() && plan.depth(task) == 0)
}

/// A phase that a move has emptied is not shown, but the task can go back to it.
fn can_take(plan: &Plan, phase: &Phase) -> bool {
    let was_emptied = plan.tasks_in(phase.id).next().is_none();
    plan.overall_in(phase).live() > 0 || (was_emptied && !phase.name.is_empty())
}

fn placed(task: &Task, by_id: Links<TaskId>) -> Edit {
    Edit::of(task.id, Fields { by_id, ..Fields::default() })
}

fn into_empty(task: &Task, phase: &Phase) -> Edit {
    Edit { phase: phase.name.clone(), ..Edit::of(task.id, Fields::default()) }
}
