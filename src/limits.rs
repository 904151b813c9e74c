//! How large things may be, on every road in.

use std::fmt;

use crate::text::{Line, Text, grouped};

/// The most live tasks, and the most phases, in a plan.
pub const MAX_TASKS: usize = 10_000;
/// The largest call, and the largest file that is read.
pub const MAX_INPUT_BYTES: usize = 8 << 20;
pub const MAX_LINE_CHARS: usize = 1_000;
pub const MAX_NOTE_CHARS: usize = 2_000;
/// For a description, a check, and a task's metadata as JSON.
pub const MAX_TEXT_CHARS: usize = 20_000;
pub const MAX_METADATA_DEPTH: usize = 32;
/// The most levels of tasks and sub-tasks.
pub const MAX_LEVELS: usize = 8;

/// The limit that something is over. It reads as the end of a sentence that starts with that thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OverLimit {
    Bytes,
    Count(usize, &'static str),
}

impl fmt::Display for OverLimit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Bytes => write!(f, "is over the limit of {} MiB", MAX_INPUT_BYTES >> 20),
            Self::Count(limit, unit) => write!(f, "is over the limit of {} {unit}", grouped(*limit)),
        }
    }
}

pub fn check_length(text: &str, limit: usize) -> Result<(), OverLimit> {
    if text.len() > limit && text.chars().nth(limit).is_some() {
        return Err(OverLimit::Count(limit, "characters"));
    }
    Ok(())
}

pub fn bounded_line(raw: &str) -> Result<Line, OverLimit> {
    let line = Line::new(raw);
    check_length(&line, MAX_LINE_CHARS)?;
    Ok(line)
}

pub fn bounded_text(raw: &str, limit: usize) -> Result<Text, OverLimit> {
    let text = Text::new(raw);
    check_length(&text, limit)?;
    Ok(text)
}
