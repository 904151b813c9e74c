//! Results and plans as data, for scripts.

use serde::Serialize;
use serde_json::{Value, json};

use crate::plan::{Line, Plan, Task, TaskId};

/// The progress of the current list, and the tasks that a call changed or read.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Data<'a> {
    done: usize,
    total: usize,
    tasks: Vec<TaskData<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

#[derive(Serialize)]
struct TaskData<'a> {
    #[serde(flatten)]
    task: &'a Task,
    phase: Option<Line>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocks: Vec<TaskId>,
}

impl<'a> Data<'a> {
    pub fn new(plan: &Plan, tasks: &[&'a Task], next_offset: Option<usize>) -> Self {
        let describe = |&task: &&'a Task| TaskData {
            task,
            phase: plan.phases()[task.phase].clone().non_empty(),
            blocks: plan.dependants(task.id).map(|dependant| dependant.id).collect(),
        };
        let tally = plan.progress().all;
        Self {
            done: tally.done(),
            total: tally.total(),
            tasks: tasks.iter().map(describe).collect(),
            next_offset,
        }
    }
}

/// What Pi needs to be told before it hands [`Data`] to a codemode script.
pub fn output_schema() -> Value {
    let (number, text) = (json!({ "type": "integer" }), json!({ "type": "string" }));
    let task = json!({
        "type": "object",
        "properties": { "id": number, "subject": text, "status": text },
        "required": ["id", "subject", "status"],
        "additionalProperties": true,
    });
    json!({
        "type": "object",
        "properties": { "done": number, "total": number, "tasks": { "type": "array", "items": task }, "nextOffset": number },
        "required": ["done", "total", "tasks"],
    })
}

/// The whole plan, tombstones included.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PlanData<'a> {
    next_id: u64,
    phases: Vec<PhaseData<'a>>,
}

#[derive(Serialize)]
struct PhaseData<'a> {
    name: Option<Line>,
    tasks: Vec<&'a Task>,
}

impl<'a> From<&'a Plan> for PlanData<'a> {
    fn from(plan: &'a Plan) -> Self {
        let phase = |(phase, name): (usize, &Line)| PhaseData {
            name: name.clone().non_empty(),
            tasks: plan.tasks(phase..=phase).collect(),
        };
        Self { next_id: plan.last_id + 1, phases: plan.phases().iter().enumerate().map(phase).collect() }
    }
}
