//! The live list beside the editor: what is being done, what is next, and what is stuck.

use super::focus::Focus;
use super::heading::{alerts, heading, short_alert};
pub use super::options::{Options, RunStatus};
pub use super::recent::Recent;
use super::selection::{Hidden, Selection, row_budget, select};
use super::spans::Spans;
use super::{Canvas, Tone};
use crate::plan::{Phase, Plan, Standing, Status, Task};
use crate::text::count;

pub fn draw(plan: &Plan, canvas: Canvas, options: &Options) -> String {
    let focus = Focus::new(plan, options.run);
    let Some(current) = focus.current_phase().filter(|_| plan.progress().open() > 0) else {
        return String::new();
    };
    let current = plan.phase(current);
    let budget = row_budget(plan, current, options);
    let mut alerts = alerts(options);
    alerts.truncate(budget / 2);
    let selection = select(&focus, current, budget - alerts.len(), options);
    let Selection { phases, hidden, has_summary_row, .. } = &selection;

    // Above other phases, a count of those that are hidden would be out of place, so it follows the last one.
    let is_last_phase = phases.last().is_none_or(|last| last.id == current.id);
    let (summary, more_phases) = match (hidden_tasks(hidden), hidden_phases(hidden)) {
        (Some(tasks), Some(more)) if is_last_phase => (Some(format!("{tasks} · {more}")), None),
        (None, more) => (more, None),
        both => both,
    };
    let mut rows = list_rows(plan, canvas, &selection, current, more_phases, options);

    let mut heading = heading(&focus, canvas, options);
    if let Some(alert) = short_alert(options).filter(|_| alerts.is_empty()) {
        heading = heading.with(Tone::Warning, format!(" ·{alert}"));
    }
    match (summary, summary_place(plan, &selection)) {
        (None, _) => {}
        (Some(text), _) if !has_summary_row => heading = heading.flexible(Tone::Dim, format!(" · {text}")),
        (Some(text), Some((at, indent))) => rows.insert(at, Spans::indented(indent).with(Tone::Dim, text)),
        (Some(text), None) => rows.push(Spans::indented(1).with(Tone::Dim, text)),
    }
    canvas.draw([heading].into_iter().chain(alerts).chain(rows))
}

/// Each phase with its tasks. `more_phases` goes at the end of the last phase's row.
fn list_rows<'a>(
    plan: &Plan,
    canvas: Canvas,
    selection: &Selection<'a>,
    current: &Phase,
    more_phases: Option<String>,
    options: &Options,
) -> Vec<Spans<'a>> {
    let Selection { phases, tasks, ids, .. } = selection;
    let row_of = |&task: &&'a Task| {
        let row = task_row(Spans::indented(indent_of(task, plan, selection)), plan, canvas, task, options);
        match plan.parents(task).next().filter(|parent| !ids.contains(&parent.id)) {
            Some(parent) => row.with(Tone::Dim, format!(" · under {}", parent.id)),
            None => row,
        }
    };
    if phases.is_empty() {
        return tasks.iter().map(row_of).collect();
    }
    let mut rows = Vec::with_capacity(phases.len() + tasks.len() + 1);
    let mut later_tasks = tasks.as_slice();
    for (at, phase) in phases.iter().enumerate() {
        let own_tasks;
        (own_tasks, later_tasks) =
            later_tasks.split_at(later_tasks.partition_point(|task| task.phase == phase.id));
        let mut row = phase_row(plan, phase, phase.id == current.id, own_tasks);
        if at + 1 == phases.len()
            && let Some(more) = &more_phases
        {
            row = row.with(Tone::Dim, format!(" · {more}"));
        }
        rows.push(row);
        rows.extend(own_tasks.iter().map(row_of));
    }
    rows
}

fn task_indent(selection: &Selection) -> usize {
    if selection.phases.is_empty() { 1 } else { 2 }
}

/// A task whose parent has no room must not seem to be under another, so only the parents that show count.
fn indent_of(task: &Task, plan: &Plan, selection: &Selection) -> usize {
    task_indent(selection) + plan.parents(task).filter(|parent| selection.ids.contains(&parent.id)).count()
}

/// The summary's row and indent. It stands where the last hidden task would. `None` if that task's phase is hidden too.
fn summary_place(plan: &Plan, selection: &Selection) -> Option<(usize, usize)> {
    let Selection { phases, tasks, hidden, .. } = selection;
    let last = hidden.last?;
    let phase_rows =
        if phases.is_empty() { 0 } else { phases.iter().position(|phase| phase.id == last.phase)? + 1 };
    let task_rows = tasks.partition_point(|task| plan.position(task.id) < plan.position(last.id));
    // It is as far in as the task that follows, so that it does not come between that task and its parent.
    let next = tasks.get(task_rows).filter(|next| next.phase == last.phase);
    let indent = next.map_or(task_indent(selection), |next| indent_of(next, plan, selection));
    Some((phase_rows + task_rows, indent))
}

/// One line that names the most pressing task. `key` unfolds it.
pub fn draw_folded(plan: &Plan, canvas: Canvas, options: &Options, key: &str) -> String {
    match plan.most_pressing() {
        Some(_) => canvas.draw([one_line(plan, canvas, options).hint(key)]),
        None => String::new(),
    }
}

/// The counts and the most pressing task, for a status bar.
pub fn draw_status(plan: &Plan, canvas: Canvas) -> String {
    canvas.draw([one_line(plan, canvas, &Options::default())])
}

fn one_line<'a>(plan: &'a Plan, canvas: Canvas, options: &Options) -> Spans<'a> {
    let tally = plan.progress();
    let mut line = Spans::indented(0).heading(tally.done(), tally.total());
    if let Some(alert) = short_alert(options) {
        line = line.with(Tone::Warning, alert);
    } else if options.run.is_some() {
        line = line.with(Tone::Accent, " running");
    }
    match Focus::new(plan, options.run).most_pressing() {
        Some(task) => task_row(line.with(Tone::Text, " "), plan, canvas, task, options),
        None if tally.open() == 0 => line.with(Tone::Success, " finished"),
        None => line,
    }
}

fn phase_row<'a>(plan: &Plan, phase: &'a Phase, is_current: bool, shown: &[&Task]) -> Spans<'a> {
    let tally = plan.progress_in(phase);
    let row = Spans::indented(1).phase(&phase.name, tally.done(), tally.total(), is_current);
    let waiting = tally.of(Standing::Waiting);
    if waiting > shown.iter().filter(|task| task.status == Status::Waiting).count() {
        return row.with(Tone::Warning, format!(" · {waiting} waiting"));
    }
    row
}

fn task_row<'a>(
    start: Spans<'a>,
    plan: &Plan,
    canvas: Canvas,
    task: &'a Task,
    options: &Options,
) -> Spans<'a> {
    let row = if options.is_idle && task.status == Status::InProgress {
        let item = start.item(canvas, task.id, Status::Pending, &*task.subject);
        item.with(Tone::Muted, " · paused").blockers(canvas, plan, task)
    } else {
        start.task(canvas, plan, task)
    };
    if options.running_check.is_some_and(|(id, _)| id == task.id) {
        return row.with(Tone::Accent, " · checking");
    }
    if task.status.is_open() && options.failed_checks.contains(&task.id) {
        return row.with(Tone::Error, " · check failed");
    }
    row
}

/// `+N more` is only ever work that is left.
fn hidden_tasks(hidden: &Hidden) -> Option<String> {
    let kinds = [(hidden.open, "more"), (hidden.optional, "optional"), (hidden.finished, "finished")];
    let counts: Vec<String> = kinds
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, kind)| format!("{number} {kind}"))
        .collect();
    (!counts.is_empty()).then(|| format!("+{}", counts.join(", ")))
}

fn hidden_phases(hidden: &Hidden) -> Option<String> {
    match (hidden.phases, hidden.waiting_elsewhere) {
        (0, _) => None,
        (phases, 0) => Some(format!("+{}", count(phases, "phase"))),
        (phases, waiting) => Some(format!("+{} with {waiting} waiting", count(phases, "phase"))),
    }
}
