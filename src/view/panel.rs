//! The `/todos` panel: the list around the selected task, that task's details, and the keys.

use super::line::{Spans, wrap};
use super::style::{Look, Tone};
use crate::plan::{Plan, Task};
use crate::reply::{count, listing};

const MAX_LIST_ROWS: usize = 16;
const DETAIL_ROWS: usize = 4;
/// The panel's borders and Pi's footer.
const ROWS_FOR_PI: usize = 6;

pub struct Frame<'a> {
    pub selected: Option<&'a Task>,
    pub height: usize,
    /// When the details fill the panel, how far they are scrolled.
    pub zoom: Option<usize>,
    /// What the last key did, and whether it was refused.
    pub message: Option<(&'a str, bool)>,
    /// The label of the input line that Pi draws below.
    pub prompt: Option<&'a str>,
    pub keys: &'a [(&'a str, &'a str)],
}

pub fn draw(plan: &Plan, look: Look, frame: &Frame) -> Vec<String> {
    let footer = footer(look, frame);
    let free = frame.height.saturating_sub(ROWS_FOR_PI + 1 + footer.len()).max(1);
    let mut heading = Spans::default().progress(look, plan.progress().all);
    let mut body = Vec::new();
    match (frame.selected, frame.zoom) {
        (None, _) => body.push(Spans::indented(1).with(Tone::Muted, "No tasks yet.")),
        (Some(task), Some(scroll)) => {
            body.push(Spans::default().task(look, plan, task));
            body.extend(cut(details(plan, look, task), scroll, free - 1));
        }
        (Some(task), None) => {
            let position = plan.live_before(task).count() + 1;
            heading = heading.with(Tone::Dim, format!("  {position} of {}", plan.overall().all.live()));
            let detail_rows = DETAIL_ROWS.min(free / 3);
            let gap = usize::from(detail_rows > 1);
            body = list(plan, look, task, (free - detail_rows - gap).min(MAX_LIST_ROWS));
            // A fixed height keeps the list still while the selection moves.
            let height = body.len() + gap + detail_rows;
            body.extend((0..gap).map(|_| Spans::default()));
            body.extend(cut(details(plan, look, task), 0, detail_rows));
            body.resize_with(height, Spans::default);
        }
    }
    [heading].into_iter().chain(body).chain(footer).map(|row| row.draw(look)).collect()
}

/// The whole plan, for where there is no panel.
pub fn print(plan: &Plan, look: Look) -> Vec<String> {
    let heading = Spans::default().progress(look, plan.progress().all);
    let rows = rows(plan, look, &plan.live_tasks().collect::<Vec<_>>(), None).0;
    [heading].into_iter().chain(rows).map(|row| row.draw(look)).collect()
}

/// How far the details of `task` can be scrolled at this width.
pub fn detail_count(plan: &Plan, look: Look, task: &Task) -> usize {
    details(plan, look, task).len()
}

/// `height` rows with the selected task as near the middle as the ends allow.
fn list<'a>(plan: &'a Plan, look: Look, selected: &'a Task, height: usize) -> Vec<Spans<'a>> {
    let mut near: Vec<_> = plan.live_before(selected).take(height).collect();
    near.reverse();
    near.push(selected);
    near.extend(plan.live_after(selected).take(height));
    let (rows, at) = rows(plan, look, &near, Some(selected));
    let start = at.saturating_sub(height / 2).min(rows.len().saturating_sub(height));
    rows.into_iter().skip(start).take(height).collect()
}

/// A row for each task and each phase among them, and the selected task's position.
fn rows<'a>(
    plan: &'a Plan,
    look: Look,
    tasks: &[&'a Task],
    selected: Option<&Task>,
) -> (Vec<Spans<'a>>, usize) {
    let (flat, mut rows, mut at) = (plan.is_flat(), Vec::new(), 0);
    for run in tasks.chunk_by(|a, b| a.phase == b.phase) {
        let (name, tally) = (&plan.phases()[run[0].phase], plan.overall().phase(run[0].phase));
        rows.extend((!flat).then(|| Spans::indented(1).phase(name, tally.done(), tally.total(), true)));
        for task in run {
            let chosen = selected.is_some_and(|selected| selected.id == task.id);
            at = if chosen { rows.len() } else { at };
            let cursor =
                Spans::indented(usize::from(!flat)).with(Tone::Accent, if chosen { "→ " } else { "  " });
            rows.push(cursor.task(look, plan, task));
        }
    }
    (rows, at)
}

fn details(plan: &Plan, look: Look, task: &Task) -> Vec<Spans<'static>> {
    let related = |task: &Task| format!("{} {} {}", look.glyph(task.status), task.id, task.subject);
    let labelled =
        |label: &str, text: String| if text.is_empty() { text } else { format!("{label}: {text}") };

    let width = look.room().saturating_sub(2);
    // The list may have had to cut these.
    let long = task.subject.len() + task.label().map_or(0, |label| label.len()) + 16 > width;
    let paragraphs = [
        (
            if plan.holding(task).next().is_some() { Tone::Warning } else { Tone::Muted },
            labelled("Depends on", listing(plan.blockers(task), 20, related)),
        ),
        (Tone::Muted, labelled("Blocks", listing(plan.dependants(task.id), 20, related))),
        (Tone::Text, if long { task.subject.to_string() } else { String::new() }),
        (Tone::Muted, task.label().filter(|_| long).map(ToString::to_string).unwrap_or_default()),
        (Tone::Muted, task.description.to_string()),
        (Tone::Muted, labelled("Owner", task.owner.to_string())),
    ];
    let lines = paragraphs.into_iter().filter(|(_, text)| !text.is_empty());
    lines
        .flat_map(|(tone, text)| {
            wrap(&text, width).into_iter().map(move |line| Spans::indented(1).with(tone, line))
        })
        .collect()
}

/// At most `height` rows from `scroll` on. The last says how many are left.
fn cut(rows: Vec<Spans<'static>>, scroll: usize, height: usize) -> Vec<Spans<'static>> {
    let scroll = scroll.min(rows.len().saturating_sub(1));
    let mut rows: Vec<_> = rows.into_iter().skip(scroll).collect();
    if rows.len() > height && height > 1 {
        let hidden = rows.drain(height - 1..).count();
        rows.push(Spans::indented(1).with(Tone::Dim, format!("… {}", count(hidden, "more line"))));
    }
    rows.truncate(height);
    rows
}

fn footer<'a>(look: Look, frame: &Frame<'a>) -> Vec<Spans<'a>> {
    let (message, refused) = frame.message.unwrap_or_default();
    let tone = if refused { Tone::Error } else { Tone::Success };
    let mut rows: Vec<_> = wrap(message, look.room())
        .into_iter()
        .take(3)
        .map(|line| Spans::default().with(tone, line))
        .collect();

    let mut used = usize::MAX / 2;
    for &(key, meaning) in frame.keys {
        let width = key.chars().count() + 1 + meaning.len();
        let row = if used + 2 + width > look.room() {
            used = width;
            Spans::default()
        } else {
            used += 2 + width;
            rows.pop().unwrap_or_default().with(Tone::Text, "  ")
        };
        rows.push(row.with(Tone::Dim, key).with(Tone::Muted, format!(" {meaning}")));
    }
    // In a very short terminal the selected task comes before the help.
    rows.truncate(frame.height.saturating_sub(ROWS_FOR_PI + 2).max(1));
    rows.extend(frame.prompt.map(|label| Spans::default().with(Tone::Title, label)));
    rows
}
