//! The `/todos` panel: the plan around the selected task, that task's details, and the keys.

use super::details::{details, place};
use super::outline::{self, Row};
use super::pieces::paragraph;
use super::spans::Spans;
use super::{Canvas, Tone};
use crate::plan::{Plan, Task, TaskId};
use crate::text::count;

const DETAIL_ROWS: usize = 5;
/// The panel's borders, Pi's footer and its status line.
const ROWS_FOR_PI: usize = 6;
const MAX_MESSAGE_ROWS: usize = 3;

/// What the panel is to show.
pub struct Content<'a> {
    pub selected: Option<&'a Task>,
    pub height: usize,
    /// The first row of the list when it was last drawn.
    pub scroll: usize,
    /// When the details fill the panel, how far they are scrolled.
    pub zoom: Option<usize>,
    /// What the last key did, or why it could not.
    pub message: Option<&'a Result<String, String>>,
    /// The label of the input line that Pi draws below.
    pub prompt: Option<&'a str>,
    pub keys: &'a [KeyHint<'a>],
}

#[derive(Clone, Copy)]
pub struct KeyHint<'a> {
    pub key: &'a str,
    pub meaning: &'a str,
}

/// Where things came to be, for scrolling and for the mouse.
#[derive(Default)]
pub struct Layout {
    pub scroll: usize,
    /// The task on each line of the list, which starts under the heading.
    pub lines: Vec<Option<TaskId>>,
    /// How far the details can be scrolled.
    pub last_detail: usize,
}

pub fn draw(plan: &Plan, canvas: Canvas, content: &Content) -> (String, Layout) {
    let footer = footer(canvas, content);
    let free = content.height.saturating_sub(ROWS_FOR_PI + 1 + footer.len()).max(1);
    let mut heading = Spans::indented(0).progress(canvas, plan.progress(), 0);
    let mut layout = Layout { scroll: content.scroll, ..Layout::default() };
    let mut body = Vec::new();
    match (content.selected, content.zoom) {
        (None, _) => body.push(
            Spans::indented(1)
                .with(Tone::Muted, "No tasks yet. Press a to add one, or close this and use /todos import."),
        ),
        (Some(task), Some(scroll)) => {
            let mut details = details(plan, canvas, task);
            details.extend(place(plan, canvas, task));
            layout.last_detail = details.len().saturating_sub(free - 1);
            body.push(Spans::indented(0).task(canvas, plan, task));
            body.extend(cut(details, scroll.min(layout.last_detail), free - 1));
        }
        (Some(task), None) => {
            let rows = outline::rows(plan);
            let at =
                rows.iter().position(|row| row.task().is_some_and(|other| other.id == task.id)).unwrap_or(0);
            let position = rows[..at].iter().filter_map(Row::task).count() + 1;
            heading = heading
                .with(Tone::Dim, format!("  task {position} of {}", plan.overall().live()))
                .followed_files(" · ", plan);

            let detail_rows = DETAIL_ROWS.min(free / 4);
            let gap = usize::from(detail_rows > 1);
            let list_rows = (free - detail_rows - gap).min(rows.len());
            layout.scroll = scrolled_to(at, content.scroll, list_rows, rows.len());
            let mut shown: Vec<usize> = (layout.scroll..layout.scroll + list_rows).collect();
            // A phase's row stays at the top while its tasks scroll under it.
            let phase_row = rows[..=layout.scroll].iter().rposition(|row| row.task().is_none());
            if let Some(phase_row) = phase_row.filter(|_| layout.scroll < at) {
                shown[0] = phase_row;
            }
            for index in shown {
                let row = &rows[index];
                body.push(row.spans(plan, canvas, if index == at { "→ " } else { "  " }));
                layout.lines.push(row.task().map(|task| task.id));
            }
            // A fixed height keeps the list still while the selection moves.
            body.resize_with(list_rows + gap, Spans::default);
            body.extend(cut(details(plan, canvas, task), 0, detail_rows));
            body.resize_with(list_rows + gap + detail_rows, Spans::default);
        }
    }
    (canvas.draw([heading].into_iter().chain(body).chain(footer)), layout)
}

/// The scroll nearest to the old one that shows row `at`, and the row before it, which may be its phase.
fn scrolled_to(at: usize, old_scroll: usize, height: usize, rows: usize) -> usize {
    let scroll = old_scroll.min(at.saturating_sub(1)).max((at + 1).saturating_sub(height));
    scroll.min(rows - height)
}

/// At most `height` rows from `scroll` on. The last says how many are left.
fn cut(mut rows: Vec<Spans<'static>>, scroll: usize, height: usize) -> Vec<Spans<'static>> {
    let mut rows = rows.split_off(scroll.min(rows.len()));
    if rows.len() > height && height > 1 {
        let hidden = rows.split_off(height - 1).len();
        rows.push(Spans::indented(1).with(Tone::Dim, format!("… {}", count(hidden, "more line"))));
    }
    rows.truncate(height);
    rows
}

fn footer<'a>(canvas: Canvas, content: &Content<'a>) -> Vec<Spans<'a>> {
    let mut rows = match content.message {
        Some(Ok(done)) => paragraph(canvas, 0, Tone::Muted, done),
        Some(Err(reason)) => paragraph(canvas, 0, Tone::Error, reason),
        None => vec![Spans::default()],
    };
    rows.truncate(MAX_MESSAGE_ROWS);
    rows.extend(key_rows(canvas, content.keys).into_iter().take((content.height / 6).max(1)));
    rows.extend(content.prompt.map(|prompt| Spans::indented(0).with(Tone::Title, prompt)));
    rows
}

fn key_rows<'a>(canvas: Canvas, keys: &[KeyHint<'a>]) -> Vec<Spans<'a>> {
    let mut rows = Vec::new();
    let (mut row, mut used) = (Spans::indented(0), 0);
    for KeyHint { key, meaning } in keys {
        let width = key.chars().count() + 1 + meaning.len();
        if used > 0 && used + 2 + width > canvas.text_width() {
            rows.push(row);
            (row, used) = (Spans::indented(0), 0);
        }
        let gap = if used == 0 { "" } else { "  " };
        row = row.with(Tone::Muted, format!("{gap}{key}")).with(Tone::Dim, format!(" {meaning}"));
        used += gap.len() + width;
    }
    rows.push(row);
    rows
}
