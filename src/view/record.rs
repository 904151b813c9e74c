//! What the transcript keeps beside the calls: finished lists, checks that ran, and a run's messages and report.

use super::pieces::paragraph;
use super::row::{body, item_indent};
use super::spans::Spans;
use super::{Canvas, Tone};
use crate::journal::{Card, CardItem, CheckRun, FreshStart, SavedReport};
use crate::plan::Status;
use crate::text::{Line, Text, grouped, listing};
use crate::time::duration;

pub fn finished_list(canvas: Canvas, card: &Card) -> String {
    let mut title =
        Spans::indented(0).heading(card.counts.done, card.counts.total).with(Tone::Success, " finished");
    if card.items().any(|item| !item.remark.check.is_empty()) {
        let proven = card.items().filter(|item| item.remark.checked).count();
        title = title.with(Tone::Muted, format!(" · {proven} of {} proven by a check", card.counts.done));
    }
    // Only optional work can be open in a finished list.
    let left = card.items().filter(|item| item.status.is_open()).count();
    if left > 0 {
        title = title.with(Tone::Muted, format!(" · {left} optional left"));
    }
    let rows = body(canvas, card, |row, item| {
        let indent = item_indent(card, item) + 1;
        let mut rows = vec![row.with(Tone::Dim, time_taken(item))];
        rows.extend(paragraph(canvas, indent, Tone::Muted, &item.remark.note));
        let check = &item.remark.check;
        if item.remark.checked {
            rows.extend(paragraph(canvas, indent, Tone::Success, &format!("passed: {check}")));
        } else if item.status == Status::Completed && !check.is_empty() {
            rows.extend(paragraph(canvas, indent, Tone::Warning, &format!("check skipped: {check}")));
        }
        rows
    });
    canvas.draw([title].into_iter().chain(rows))
}

/// How long it took or, for a task that was never started, when it was closed.
fn time_taken(item: &CardItem) -> String {
    match (item.remark.took, item.remark.finished) {
        (Some(seconds), _) => format!(" · {}", duration(seconds)),
        (None, Some(end)) => format!(" · at {}", end.time_of_day()),
        (None, None) => String::new(),
    }
}

pub fn check_run(canvas: Canvas, run: &CheckRun) -> String {
    // The refused call's own row tells of a failure, with the command's output.
    if !run.passed && !run.nested {
        return String::new();
    }
    let tone = if run.passed { Tone::Success } else { Tone::Error };
    let tasks =
        if run.tasks.is_empty() { "a new task".into() } else { listing(&run.tasks, 8, ToString::to_string) };
    let mut rows = paragraph(canvas, 0, tone, &format!("Check of {tasks} {}", run.outcome));
    rows.extend(paragraph(canvas, 1, Tone::Muted, &format!("$ {}", run.command)));
    canvas.draw(rows)
}

pub fn fresh_start(canvas: Canvas, start: &FreshStart) -> String {
    let tokens = grouped(start.tokens / 1_000 * 1_000);
    let text = format!("Fresh context: about {tokens} tokens of finished work are no longer sent.");
    canvas.draw(paragraph(canvas, 0, Tone::Muted, &text))
}

/// The first line of `text` says which task the agent was sent to. The rest is for the model, and shows when expanded.
pub fn run_message(canvas: Canvas, text: &str, expanded: bool) -> String {
    let title = Spans::indented(0).with(Tone::Accent, "/todos run");
    if expanded {
        return canvas.draw([title].into_iter().chain(paragraph(canvas, 1, Tone::Muted, &Text::new(text))));
    }
    let first_line = Line::new(text.lines().next().unwrap_or_default());
    canvas.draw([title.flexible(Tone::Muted, format!(" · {first_line}"))])
}

/// The first line gives the outcome, and stands out wherever it is repeated.
pub fn report(canvas: Canvas, report: &SavedReport) -> String {
    let outcome = if report.success { Tone::Success } else { Tone::Warning };
    let first = report.text.lines().next();
    let rows = report.text.lines().flat_map(|line| {
        let tone = if Some(line) == first { outcome } else { Tone::Text };
        paragraph(canvas, usize::from(line.starts_with(' ')), tone, &Text::new(line.trim_start()))
    });
    canvas.draw(rows)
}
