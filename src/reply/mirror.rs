//! The plan in the shape of `rpiv-todo`'s `details`, from which RPC clients such as Paseo draw a todo list.

use serde::Serialize;

use crate::call::{Action, Call};
use crate::plan::{Plan, Standing, Status, Task, TaskId};
use crate::text::Line;

const MAX_TASKS: usize = 200;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Mirror<'a> {
    action: Action,
    params: &'a Call,
    next_id: u64,
    tasks: Vec<MirroredTask<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct MirroredTask<'a> {
    id: TaskId,
    subject: &'a Line,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    active_form: Option<&'a Line>,
}

impl<'a> Mirror<'a> {
    pub fn new(plan: &'a Plan, call: &'a Call) -> Self {
        let finished = Standing::FINISHED.into_iter().flat_map(|standing| plan.listed(standing, None).rev());
        let mut tasks: Vec<&Task> = plan
            .open_tasks()
            .chain(plan.listed(Standing::Optional, None))
            .chain(finished)
            .take(MAX_TASKS)
            .collect();
        tasks.sort_by_cached_key(|task| plan.position(task.id));
        let action = match call.action {
            Action::Set | Action::Add => Action::Create,
            Action::Transition => Action::Update,
            Action::View => Action::List,
            same => same,
        };
        Self {
            action,
            params: call,
            next_id: plan.next_id(),
            tasks: tasks.into_iter().map(mirrored).collect(),
        }
    }
}

fn mirrored(task: &Task) -> MirroredTask<'_> {
    let status = match task.status {
        Status::Waiting => Status::Pending,
        Status::Cancelled => Status::Deleted,
        same => same,
    };
    MirroredTask { id: task.id, subject: &task.subject, status, active_form: task.shown_active_form() }
}
