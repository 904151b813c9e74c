//! The pieces that the widget, the rows and the panel share.

use std::borrow::Cow;

use super::line::Spans;
use super::style::{Look, Tone};
use crate::plan::{Plan, Status, Tally, Task, TaskId};
use crate::reply::holding_ids;

const BAR_WIDTH: usize = 12;
const NARROW: usize = 50;

impl<'a> Spans<'a> {
    /// `Todos (3/7)`.
    pub fn heading(self, done: usize, total: usize) -> Self {
        self.with(Tone::Title, "Todos").with(Tone::Muted, format!(" ({done}/{total})"))
    }

    /// The heading and its bar, where there is room for one.
    pub fn progress(self, look: Look, tally: Tally) -> Self {
        let heading = self.heading(tally.done(), tally.total());
        if look.room() < 2 * BAR_WIDTH + 8 {
            return heading;
        }
        // Rounded so that the bar is empty only at the start and full only at the end.
        let filled =
            (tally.done() * (BAR_WIDTH - 1)).div_ceil(tally.total().max(1)) + usize::from(tally.open() == 0);
        let filled = if tally.done() == 0 { 0 } else { filled };
        (heading.with(Tone::Text, " "))
            .with(Tone::Accent, "━".repeat(filled))
            .with(Tone::Dim, "─".repeat(BAR_WIDTH - filled))
    }

    /// `Build 1/2`.
    pub fn phase(self, name: &'a str, done: usize, total: usize, current: bool) -> Self {
        let name = if name.is_empty() { "Other" } else { name };
        (self.flexible(if current { Tone::Title } else { Tone::Muted }, name))
            .with(if done == total { Tone::Success } else { Tone::Dim }, format!(" {done}/{total}"))
    }

    /// `✓ #3 Implement the token bucket`.
    pub fn item(self, look: Look, id: TaskId, status: Status, subject: impl Into<Cow<'a, str>>) -> Self {
        let (mark, text) = match status {
            Status::Pending => (Tone::Muted, Tone::Text),
            Status::InProgress => (Tone::Accent, Tone::Accent),
            Status::Waiting => (Tone::Warning, Tone::Text),
            Status::Completed => (Tone::Success, Tone::Struck),
            Status::Cancelled | Status::Deleted => (Tone::Dim, Tone::Struck),
        };
        self.with(mark, look.glyph(status)).with(Tone::Dim, format!(" {id} ")).flexible(text, subject)
    }

    /// The item, with its label and what it waits on.
    pub fn task(self, look: Look, plan: &Plan, task: &'a Task) -> Self {
        let mut spans = self.item(look, task.id, task.status, &*task.subject);
        spans = match (task.status, task.label()) {
            (Status::Waiting, Some(label)) => spans.flexible(Tone::Warning, format!(" · {label}")),
            (Status::Waiting, None) => spans.flexible(Tone::Warning, " · waiting"),
            (_, Some(label)) => spans.flexible(Tone::Muted, format!(" · {label}")),
            (_, None) => spans,
        };
        match holding_ids(plan, task, 3) {
            blockers if blockers.is_empty() || !task.status.is_open() => spans,
            blockers if look.room() < NARROW => spans.with(Tone::Warning, format!(" · after {blockers}")),
            blockers => spans.with(Tone::Warning, format!(" · blocked by {blockers}")),
        }
    }

    /// `(ctrl+o to expand)`, as Pi writes it.
    pub fn hint(self, key: &str) -> Self {
        if key.is_empty() { self } else { self.with(Tone::Dim, format!(" ({key} to expand)")) }
    }
}
