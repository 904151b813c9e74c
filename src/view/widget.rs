//! The live list beside the editor: what is being done, what is next, and what is stuck.

use std::collections::BTreeSet;

pub use super::selection::Recent;
use super::selection::{Hidden, Selection, select};
use super::spans::Spans;
use super::{Canvas, Tone};
use crate::plan::{Phase, Plan, Standing, Status, Task, TaskId};
use crate::text::count;
use crate::time::Moment;

#[derive(Default)]
pub struct Options<'a> {
    /// The terminal's height, where it is known.
    pub height: Option<usize>,
    pub expanded: bool,
    pub max_tasks: Option<usize>,
    /// `None` shows every finished task.
    pub recent: Option<&'a Recent>,
    pub is_idle: bool,
    pub run: Option<RunStatus<'a>>,
    /// The check that is running: its task, and its command on one line.
    pub running_check: Option<(TaskId, &'a str)>,
    pub failed_checks: &'a [TaskId],
}

/// The run that is on.
#[derive(Clone, Copy)]
pub struct RunStatus<'a> {
    /// As the person typed it. Empty for the whole plan.
    pub scope: &'a str,
    pub tasks: &'a BTreeSet<TaskId>,
    /// How many tasks it has completed, and how many it has yet to.
    pub done: usize,
    pub left: usize,
    /// While it waits out a provider's error: the error, and when it tries again.
    pub retry: Option<(&'a str, Moment)>,
}

pub fn draw(plan: &Plan, canvas: Canvas, options: &Options) -> String {
    let Some(current) = plan.current_phase().filter(|_| plan.progress().open() > 0) else {
        return String::new();
    };
    let current = plan.phase(current);
    let selection = select(plan, current, options);
    let Selection { phases, tasks, hidden, has_summary_row } = &selection;

    // Above other phases, a count of those that are hidden would be out of place, so it follows the last one.
    let is_last_phase = phases.last().is_none_or(|last| last.id == current.id);
    let (summary, more_phases) = match (hidden_tasks(hidden), hidden_phases(hidden)) {
        (Some(tasks), Some(more)) if is_last_phase => (Some(format!("{tasks} · {more}")), None),
        (None, more) => (more, None),
        both => both,
    };

    let indent = if phases.is_empty() { 1 } else { 2 };
    let row_of = |&task| task_row(Spans::indented(indent), plan, canvas, task, options);
    let mut rows = Vec::with_capacity(phases.len() + tasks.len() + 1);
    if phases.is_empty() {
        rows.extend(tasks.iter().map(row_of));
    }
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

    let mut heading = heading(plan, canvas, options);
    match (summary, rows_above_last_hidden(plan, &selection)) {
        (None, _) => {}
        (Some(text), _) if !has_summary_row => heading = heading.flexible(Tone::Dim, format!(" · {text}")),
        (Some(text), Some(at)) => rows.insert(at, Spans::indented(indent).with(Tone::Dim, text)),
        (Some(text), None) => rows.push(Spans::indented(1).with(Tone::Dim, text)),
    }
    canvas.draw([heading].into_iter().chain(rows))
}

/// The summary stands where the last hidden task would. `None` if that task's phase is hidden too.
fn rows_above_last_hidden(plan: &Plan, Selection { phases, tasks, hidden, .. }: &Selection) -> Option<usize> {
    let last = hidden.last?;
    let phase_rows =
        if phases.is_empty() { 0 } else { phases.iter().position(|phase| phase.id == last.phase)? + 1 };
    Some(phase_rows + tasks.partition_point(|task| plan.position(task.id) < plan.position(last.id)))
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
    if options.run.is_some() {
        line = line.with(Tone::Accent, " run on");
    }
    match plan.most_pressing() {
        Some(task) => task_row(line.with(Tone::Text, " "), plan, canvas, task, options),
        None => line.with(Tone::Success, " finished"),
    }
}

fn heading<'a>(plan: &Plan, canvas: Canvas, options: &Options) -> Spans<'a> {
    let tally = plan.progress();
    let mut notes: Vec<(Tone, String)> = Vec::new();
    if let Some(run) = options.run {
        notes.push((Tone::Accent, format!("running {}", run.scope)));
    }
    if let Some((id, command)) = options.running_check {
        notes.push((Tone::Accent, format!("checking {id}: {command}")));
    }
    if options.is_idle && notes.is_empty() {
        let note = match (tally.of(Standing::InProgress), tally.of(Standing::Ready)) {
            (0, 0) => "none ready".to_owned(),
            (0, ready) => format!("{ready} ready · /todos run"),
            (paused, ready) => format!("{paused} paused, {ready} ready · /todos run"),
        };
        notes.push((Tone::Muted, note));
    }

    // The notes say more than the bar does.
    let reserved: usize = notes.iter().map(|(_, note)| note.len().min(30)).sum();
    let mut heading = Spans::indented(0).progress(canvas, tally, reserved.saturating_sub(4));
    for (at, (tone, note)) in notes.into_iter().enumerate() {
        heading = heading.flexible(tone, [if at == 0 { "  " } else { " · " }, &note].concat());
    }
    heading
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
    match (hidden.open, hidden.finished) {
        (0, 0) => None,
        (0, finished) => Some(format!("+{finished} finished")),
        (open, 0) => Some(format!("+{open} more")),
        (open, finished) => Some(format!("+{open} more, {finished} finished")),
    }
}

fn hidden_phases(hidden: &Hidden) -> Option<String> {
    match (hidden.phases, hidden.waiting_elsewhere) {
        (0, _) => None,
        (phases, 0) => Some(format!("+{}", count(phases, "phase"))),
        (phases, waiting) => Some(format!("+{} with {waiting} waiting", count(phases, "phase"))),
    }
}
