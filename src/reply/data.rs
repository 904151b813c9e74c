//! Results and plans as data, for scripts. The doc comments of these types are also those of `types.d.ts`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::json::is_default;
use crate::plan::{IdSet, Metadata, Plan, Standing, Status, Task, TaskId};
use crate::text::{Line, Text};
use crate::time::Moment;

/// A task. A field that is empty is left out.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Task")]
pub struct TaskData<'a> {
    id: TaskId,
    subject: &'a Line,
    status: Status,
    /// The task that this is a sub-task of.
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<TaskId>,
    /// While an optional task is pending, it and its sub-tasks are no open work.
    #[serde(skip_serializing_if = "is_default")]
    optional: bool,
    #[serde(skip_serializing_if = "Text::is_empty")]
    description: &'a Text,
    #[serde(skip_serializing_if = "Line::is_empty")]
    active_form: &'a Line,
    #[serde(skip_serializing_if = "IdSet::is_empty")]
    #[schemars(with = "Vec<TaskId>")]
    blocked_by: &'a IdSet,
    #[serde(skip_serializing_if = "Text::is_empty")]
    note: &'a Text,
    /// The commands that must pass, each starting a line: the task's own, and then the list's.
    #[serde(skip_serializing_if = "Text::is_empty")]
    check: Text,
    /// Whether it was completed by passing its check.
    #[serde(skip_serializing_if = "is_default")]
    checked: bool,
    /// When it was first started, in ISO 8601.
    #[serde(skip_serializing_if = "Option::is_none")]
    started_at: Option<String>,
    /// When it was last closed, in ISO 8601.
    #[serde(skip_serializing_if = "Option::is_none")]
    finished_at: Option<String>,
    #[serde(skip_serializing_if = "Line::is_empty")]
    owner: &'a Line,
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    metadata: &'a Metadata,
}

impl<'a> TaskData<'a> {
    fn new(task: &'a Task, with_times: bool) -> Self {
        let time = |moment: Option<Moment>| moment.filter(|_| with_times).map(Moment::iso);
        Self {
            id: task.id,
            subject: &task.subject,
            status: task.status,
            parent: task.parent,
            optional: task.optional,
            description: &task.description,
            active_form: &task.active_form,
            blocked_by: &task.blocked_by,
            note: &task.note,
            check: task.check_text(),
            checked: task.checked,
            started_at: time(task.started_at),
            finished_at: time(task.finished_at),
            owner: &task.owner,
            metadata: &task.metadata,
        }
    }
}

/// The `structuredContent` of a call in Pi: the current list's progress, and the tasks changed or read.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ResultData<'a> {
    done: usize,
    total: usize,
    tasks: Vec<ResultTask<'a>>,
    /// Present when a read was cut: the `offset` of the rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_offset: Option<usize>,
}

/// A task in a result. Only `get` gives its times.
#[derive(Serialize, JsonSchema)]
struct ResultTask<'a> {
    #[serde(flatten)]
    task: TaskData<'a>,
    phase: Option<Line>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    blocks: Vec<TaskId>,
}

impl<'a> ResultData<'a> {
    pub(super) fn new(
        plan: &Plan,
        tasks: impl Iterator<Item = &'a Task>,
        next_offset: Option<usize>,
        with_times: bool,
    ) -> Self {
        let describe = |task: &'a Task| ResultTask {
            task: TaskData::new(task, with_times),
            phase: plan.phase(task.phase).name.non_empty(),
            blocks: plan.dependants(task.id).map(|dependant| dependant.id).collect(),
        };
        let tally = plan.progress();
        Self { done: tally.done(), total: tally.total(), tasks: tasks.map(describe).collect(), next_offset }
    }
}

/// The whole plan, tombstones included.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlanData<'a> {
    next_id: u64,
    phases: Vec<PhaseData<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct PhaseData<'a> {
    /// `null` for the unnamed phase.
    name: Option<Line>,
    tasks: Vec<TaskData<'a>>,
}

impl<'a> From<&'a Plan> for PlanData<'a> {
    fn from(plan: &'a Plan) -> Self {
        let mut phases = Vec::new();
        for phase in plan.phases() {
            let tasks: Vec<_> = plan.tasks_in(phase.id).map(|task| TaskData::new(task, true)).collect();
            if !tasks.is_empty() || plan.awaits_tasks(phase) {
                phases.push(PhaseData { name: phase.name.non_empty(), tasks });
            }
        }
        Self { next_id: plan.next_id(), phases }
    }
}

/// The current list's progress, as the widget counts it.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Progress {
    pub done: usize,
    /// The tasks that are neither cancelled nor deleted.
    pub total: usize,
    /// The pending tasks that no blocker, parent or open sub-task holds, less the optional ones.
    pub ready: usize,
    /// The first task in progress.
    pub active: Option<Active>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Active {
    id: TaskId,
    subject: Line,
    active_form: Option<Line>,
}

impl From<&Plan> for Progress {
    fn from(plan: &Plan) -> Self {
        let tally = plan.progress();
        let active = plan.active().map(|task| Active {
            id: task.id,
            subject: task.subject.clone(),
            active_form: task.active_form.non_empty(),
        });
        Self { done: tally.done(), total: tally.total(), ready: tally.of(Standing::Ready), active }
    }
}
