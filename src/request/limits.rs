//! How large a call and its parts may be.

use std::cell::Cell;

use super::Values;
use crate::json::stringify;
use crate::plan::{Line, MAX_TASKS, Text};
use crate::refusal::Fault;

pub const MAX_CALL_BYTES: usize = 8 << 20;
const MAX_LINE_CHARS: usize = 1_000;
pub const MAX_TEXT_CHARS: usize = 20_000;
pub const MAX_METADATA_DEPTH: usize = 32;
const MAX_REFERENCES: usize = 200_000;

/// Counts over the whole call, which bound its memory however it is nested.
#[derive(Default)]
pub struct Budget {
    tasks: Cell<usize>,
    references: Cell<usize>,
}

impl Budget {
    pub fn spend_on_task(&self) -> Result<(), Fault> {
        spend(&self.tasks, 1, MAX_TASKS, "tasks in one call")
    }

    pub fn spend_on_references(&self, count: usize) -> Result<(), Fault> {
        spend(&self.references, count, MAX_REFERENCES, "ids and names in one call")
    }

    /// Values that go to many tasks count as if they were written out for each.
    pub fn spend_on_copies(&self, values: &Values, copies: usize) -> Result<(), Fault> {
        let references =
            values.blocked_by.len() + values.add_blocked_by.len() + values.remove_blocked_by.len();
        self.spend_on_references(references * copies.saturating_sub(1))?;
        let bytes = values.description.as_ref().map_or(0, |text| text.len())
            + values.metadata.as_ref().map_or(0, |metadata| stringify(metadata).len());
        spend(&Cell::new(0), bytes * copies, MAX_CALL_BYTES, "bytes")
    }
}

fn spend(spent: &Cell<usize>, count: usize, limit: usize, unit: &'static str) -> Result<(), Fault> {
    spent.set(spent.get() + count);
    if spent.get() > limit { Err(Fault::OverLimit { limit, unit }) } else { Ok(()) }
}

pub fn within_limit(text: &str, limit: usize) -> Result<(), Fault> {
    let over = text.len() > limit && text.chars().nth(limit).is_some();
    if over { Err(Fault::OverLimit { limit, unit: "characters" }) } else { Ok(()) }
}

pub fn bounded_line(raw: &str) -> Result<Line, Fault> {
    let line = Line::new(raw);
    within_limit(&line, MAX_LINE_CHARS).map(|()| line)
}

pub fn bounded_text(raw: &str) -> Result<Text, Fault> {
    let text = Text::new(raw);
    within_limit(&text, MAX_TEXT_CHARS).map(|()| text)
}
