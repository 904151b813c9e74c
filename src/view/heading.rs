//! The top of the widget: the counts, what the agent is doing, the followed file, and what holds the work up.

use super::focus::Focus;
use super::options::{Options, RunStatus};
use super::spans::Spans;
use super::{Canvas, Tone};
use crate::plan::{Plan, Standing};
use crate::text::Line;

/// Enough for ` · …/tasks.md`.
const FILE_WIDTH: usize = 13;
/// What the heading's notes may lose before the bar goes.
const SLACK: usize = 6;

pub(super) fn heading<'a>(focus: &Focus<'a>, canvas: Canvas, options: &Options<'a>) -> Spans<'a> {
    let plan = focus.plan;
    // The end of a note is kept whole.
    let (tone, note, end) = match (options.running_check, options.run) {
        (Some((id, command)), _) => (Tone::Accent, format!("  checking {id}: {command}"), String::new()),
        (None, Some(run)) => {
            (Tone::Accent, format!("  running {}", run.scope).trim_end().into(), run_progress(run, focus))
        }
        (None, None) if options.is_idle => (Tone::Muted, format!("  {}", what_is_ready(plan)), String::new()),
        (None, None) => (Tone::Muted, String::new(), String::new()),
    };
    let gap = if note.is_empty() { "  " } else { " · " };
    let file_width = if plan.followed().next().is_some() { FILE_WIDTH } else { 0 };
    let reserved = (note.len() + end.len() + file_width).saturating_sub(SLACK);
    let heading = Spans::indented(0).progress(canvas, plan.progress(), reserved);
    heading.flexible(tone, note).with(tone, end).followed_files(gap, plan)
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
