//! The whole plan as rows: the current list first, under the heading that counts it, and then the earlier ones.

use super::spans::Spans;
use super::{Canvas, Tone};
use crate::plan::{Phase, Plan, Status, Task};

pub enum Row<'a> {
    Phase { phase: &'a Phase, done: usize, total: usize },
    Task(&'a Task),
    EarlierLists,
}

impl<'a> Row<'a> {
    pub fn task(&self) -> Option<&'a Task> {
        match self {
            Self::Task(task) => Some(task),
            _ => None,
        }
    }

    /// `cursor` is drawn in front of a task, in place of two columns of its indent.
    pub(super) fn spans(&self, plan: &'a Plan, canvas: Canvas, cursor: &'static str) -> Spans<'a> {
        match *self {
            Self::Phase { phase, done, total } => Spans::indented(1).phase(&phase.name, done, total, true),
            Self::Task(task) => {
                // A parent of another list is shown with that list.
                let depth = plan.parents(task).filter(|parent| parent.list == task.list).count();
                let indent = usize::from(!plan.is_flat()) + depth;
                Spans::indented(indent).with(Tone::Accent, cursor).task(canvas, plan, task)
            }
            Self::EarlierLists => Spans::indented(0).with(Tone::Muted, "Earlier lists, not counted above"),
        }
    }
}

pub fn rows(plan: &Plan) -> Vec<Row<'_>> {
    let (mut current, mut earlier) = (Vec::new(), Vec::new());
    for phase in plan.phases() {
        let tasks = plan.tasks_in(phase.id).filter(|task| task.is_live());
        let (listed, older): (Vec<&Task>, Vec<&Task>) =
            tasks.partition(|task| task.list == plan.list().number);
        if !listed.is_empty() || plan.awaits_tasks(phase) {
            push_phase(&mut current, plan, phase, listed);
        }
        if !older.is_empty() {
            push_phase(&mut earlier, plan, phase, older);
        }
    }
    if !earlier.is_empty() {
        current.push(Row::EarlierLists);
        current.append(&mut earlier);
    }
    current
}

fn push_phase<'a>(rows: &mut Vec<Row<'a>>, plan: &Plan, phase: &'a Phase, tasks: Vec<&'a Task>) {
    if !plan.is_flat() || !phase.name.is_empty() {
        let count = |status| tasks.iter().filter(|task| task.status == status).count();
        rows.push(Row::Phase {
            phase,
            done: count(Status::Completed),
            total: tasks.len() - count(Status::Cancelled),
        });
    }
    rows.extend(tasks.into_iter().map(Row::Task));
}

pub fn draw(plan: &Plan, canvas: Canvas) -> String {
    let heading = Spans::indented(0).progress(canvas, plan.progress(), 0).followed_files("  ", plan);
    canvas.draw([heading].into_iter().chain(rows(plan).iter().map(|row| row.spans(plan, canvas, "  "))))
}
