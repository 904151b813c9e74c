//! The pieces that the widget, the rows and the panel share.

use std::borrow::Cow;

use super::spans::Spans;
use super::width::wrap;
use super::{Canvas, Tone};
use crate::plan::{HEADING_GAP, Plan, Status, Tally, Task, TaskId};
use crate::summary::holding_ids;
use crate::text::{clip, count};

const BAR_WIDTH: usize = 12;
const FULL_BAR: &str = "━━━━━━━━━━━━";
const EMPTY_BAR: &str = "────────────";
/// Below this width, short words are used.
const NARROW: usize = 50;
const MAX_FILE_NAME: usize = 24;
/// Enough for `Phase 3: User Story 1…`.
const PHASE_START_WIDTH: usize = 22;

impl<'a> Spans<'a> {
    /// `Todos (3/7)`.
    pub fn heading(self, done: usize, total: usize) -> Self {
        self.with(Tone::Title, "Todos").with(Tone::Muted, format!(" ({done}/{total})"))
    }

    /// The heading and its bar, where that leaves `reserved` columns free.
    pub fn progress(self, canvas: Canvas, tally: Tally, reserved: usize) -> Self {
        let heading = self.heading(tally.done(), tally.total());
        if canvas.text_width() < 2 * BAR_WIDTH + 8 + reserved {
            return heading;
        }
        // Rounded so that the bar is empty only at the start and full only at the end.
        let filled = match (tally.done(), tally.open()) {
            (0, _) => 0,
            (_, 0) => BAR_WIDTH,
            (done, _) => (done * (BAR_WIDTH - 1)).div_ceil(tally.total()),
        };
        let split = filled * '━'.len_utf8();
        heading
            .with(Tone::Text, " ")
            .with(Tone::Accent, &FULL_BAR[..split])
            .with(Tone::Dim, &EMPTY_BAR[split..])
    }

    /// `gap` and the first file that the plan follows, if it follows any.
    pub fn followed_files(self, gap: &'a str, plan: &'a Plan) -> Self {
        let mut links = plan.followed();
        let Some(link) = links.next() else { return self };
        let (folder, name) = link.file.split_at(link.file.rfind('/').unwrap_or(0));
        let spans =
            self.with(Tone::Dim, gap).spare(Tone::Dim, folder, 1).with(Tone::Dim, clip(name, MAX_FILE_NAME));
        match links.count() {
            0 => spans,
            more => spans.with(Tone::Dim, format!(" +{}", count(more, "file"))),
        }
    }

    /// `Build 1/2`.
    pub fn phase(self, name: &'a str, done: usize, total: usize, is_current: bool) -> Self {
        let name = if name.is_empty() { "Other" } else { name };
        let name_tone = if is_current { Tone::Title } else { Tone::Muted };
        let count_tone = if done == total && total > 0 { Tone::Success } else { Tone::Dim };
        // In `Story › Tests` it is the end that tells a phase from its neighbours, so the start gives way first.
        let last_gap = name.rfind(HEADING_GAP).or_else(|| name.rfind(": "));
        let (start, end) = name.split_at(last_gap.unwrap_or(name.len()));
        let spans = if end.is_empty() {
            self.flexible(name_tone, start)
        } else {
            self.spare(name_tone, start, PHASE_START_WIDTH).flexible(name_tone, end)
        };
        spans.with(count_tone, format!(" {done}/{total}"))
    }

    /// `✓ #3 Implement the token bucket`.
    pub fn item(self, canvas: Canvas, id: TaskId, status: Status, subject: impl Into<Cow<'a, str>>) -> Self {
        let text_tone = match status {
            Status::Pending | Status::Waiting => Tone::Text,
            Status::InProgress => Tone::Accent,
            Status::Completed | Status::Cancelled | Status::Deleted => Tone::Struck,
        };
        self.marked(canvas, id, status).flexible(text_tone, subject)
    }

    /// `✓ #3 `.
    pub fn marked(self, canvas: Canvas, id: TaskId, status: Status) -> Self {
        let tone = match status {
            Status::Pending => Tone::Muted,
            Status::InProgress => Tone::Accent,
            Status::Waiting => Tone::Warning,
            Status::Completed => Tone::Success,
            Status::Cancelled | Status::Deleted => Tone::Dim,
        };
        self.with(tone, canvas.glyph(status)).with(Tone::Dim, format!(" {id} "))
    }

    /// The item, with what is being done or waited for, and its blockers.
    pub fn task(self, canvas: Canvas, plan: &Plan, task: &'a Task) -> Self {
        let spans = self.item(canvas, task.id, task.status, &*task.subject);
        let spans = match (task.status, task.remark()) {
            (Status::Waiting, Some(reason)) => spans.flexible(Tone::Warning, format!(" · {reason}")),
            (Status::Waiting, None) => spans.flexible(Tone::Warning, " · waiting"),
            (_, Some(remark)) => spans.flexible(Tone::Muted, format!(" · {remark}")),
            (_, None) if task.checked => spans.with(Tone::Success, " · checked"),
            (_, None) => spans,
        };
        spans.optional_if(task.optional && task.status.is_open()).blockers(canvas, plan, task)
    }

    pub fn optional_if(self, is_optional: bool) -> Self {
        if is_optional { self.with(Tone::Dim, " · optional") } else { self }
    }

    pub fn blockers(self, canvas: Canvas, plan: &Plan, task: &Task) -> Self {
        if !task.status.is_open() || plan.holding(task).next().is_none() {
            return self;
        }
        let words = if canvas.text_width() < NARROW { "after" } else { "blocked by" };
        self.with(Tone::Muted, format!(" · {words} {}", holding_ids(plan, task, 3)))
    }

    /// `(ctrl+o to expand)`, as Pi writes it.
    pub fn hint(self, key: &str) -> Self {
        if key.is_empty() { self } else { self.with(Tone::Dim, format!(" ({key} to expand)")) }
    }
}

/// `text` over as many rows as it needs.
pub fn paragraph(canvas: Canvas, indent: usize, tone: Tone, text: &str) -> Vec<Spans<'static>> {
    if text.is_empty() {
        return Vec::new();
    }
    let lines = wrap(text, canvas.text_width().saturating_sub(2 * indent));
    lines.into_iter().map(|line| Spans::indented(indent).with(tone, line)).collect()
}
