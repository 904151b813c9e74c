//! The move that takes a task one row up or down in the panel. At the edge of its phase, that is into the next phase.

use crate::call::{Edit, Fields, Links};
use crate::plan::{Phase, Plan, Task, TaskId};

pub fn one_row_up(plan: &Plan, task: &Task) -> Option<Edit> {
    if let Some(above) = plan.earlier_in_phase(task.id).find(|other| is_listed_with(other, task)) {
        return Some(placed(task, Links { before: Some(above.id), ..Links::default() }));
    }
    let index = plan.phase(task.phase).index;
    let phase = plan.phases().rfind(|phase| phase.index < index && can_take(plan, phase))?;
    match plan.tasks_in(phase.id).rfind(|other| other.is_live()) {
        Some(last) => Some(placed(task, Links { after: Some(last.id), ..Links::default() })),
        None => Some(into_empty(task, phase)),
    }
}

pub fn one_row_down(plan: &Plan, task: &Task) -> Option<Edit> {
    let mut later = plan.tasks_in(task.phase).skip_while(|other| other.id != task.id).skip(1);
    if let Some(below) = later.find(|other| is_listed_with(other, task)) {
        return Some(placed(task, Links { after: Some(below.id), ..Links::default() }));
    }
    let index = plan.phase(task.phase).index;
    let phase = plan.phases().find(|phase| phase.index > index && can_take(plan, phase))?;
    match plan.tasks_in(phase.id).find(|other| other.is_live()) {
        Some(first) => Some(placed(task, Links { before: Some(first.id), ..Links::default() })),
        None => Some(into_empty(task, phase)),
    }
}

fn is_listed_with(other: &Task, task: &Task) -> bool {
    other.is_live() && other.list == task.list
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
