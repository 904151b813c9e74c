//! The top of the widget: the counts, what the agent is doing, the followed file, and what holds the work up.

use super::focus::Focus;
use super::options::{Options, RunStatus};
use super::spans::Spans;
use super::{Canvas, Tone};
use crate::plan::{Plan, Standing};
use crate::text::Line;

/// The columns that the bar must leave for what the agent is doing, and for the file. They say more than it does.
const ACTIVITY_WIDTH: usize = 26;
const FILE_WIDTH: usize = 14;

pub(super) fn heading<'a>(focus: &Focus<'a>, canvas: Canvas, options: &Options<'a>) -> Spans<'a> {
    let plan = focus.plan;
    let is_busy = options.run.is_some() || options.running_check.is_some();
    let reserved = ACTIVITY_WIDTH * usize::from(is_busy || options.is_idle)
        + FILE_WIDTH * usize::from(plan.followed().next().is_some());
    let mut heading = Spans::indented(0).progress(canvas, plan.progress(), reserved);

    let mut gap = "  ";
    let mut next_gap = || std::mem::replace(&mut gap, " · ");
    if let Some(run) = options.run {
        let running = if run.scope.is_empty() { "running".into() } else { format!("running {}", run.scope) };
        heading = heading
            .flexible(Tone::Accent, [next_gap(), &running].concat())
            .with(Tone::Accent, run_progress(run, focus));
    }
    if let Some((id, command)) = options.running_check {
        heading = heading.flexible(Tone::Accent, format!("{}checking {id}: {command}", next_gap()));
    }
    if options.is_idle && !is_busy {
        heading = heading.flexible(Tone::Muted, [next_gap(), &what_is_ready(plan)].concat());
    }
    // A check that is running needs the room.
    if options.running_check.is_none() {
        heading = heading.followed_files(next_gap(), plan);
    }
    heading
}

fn run_progress(run: RunStatus, focus: &Focus) -> String {
    match run.limit {
        Some(limit) => format!(": {} done, stops at {limit}", run.done),
        None => format!(": {} done, {} left", run.done, focus.open_count()),
    }
}

fn what_is_ready(plan: &Plan) -> String {
    let tally = plan.progress();
    match (tally.of(Standing::InProgress), tally.of(Standing::Ready)) {
        (0, 0) => "none ready".to_owned(),
        (0, ready) => format!("{ready} ready · /todos run"),
        (paused, ready) => format!("{paused} paused, {ready} ready · /todos run"),
    }
}

/// A row for the wait after a provider's error, and one for each file that is out of step.
pub(super) fn alerts<'a>(options: &Options<'a>) -> Vec<Spans<'a>> {
    let mut rows = Vec::new();
    if let Some((error, at)) = options.run.and_then(|run| run.retry) {
        let wait = format!("Retrying at {} (Esc ends the run): ", at.time_to_the_second());
        rows.push(Spans::indented(1).with(Tone::Warning, wait).flexible(Tone::Warning, error));
    }
    for trouble in options.file_troubles {
        rows.push(Spans::indented(1).flexible(Tone::Warning, format!("Out of step: {}", Line::new(trouble))));
    }
    rows
}

/// The first alert in a few words, for where it has no row.
pub(super) fn short_alert(options: &Options) -> Option<String> {
    match options.run.and_then(|run| run.retry) {
        Some((_, at)) => Some(format!(" retrying at {}", at.time_to_the_second())),
        None => options.file_troubles.first().map(|_| " file out of step".into()),
    }
}
