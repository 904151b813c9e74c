//! The model's calls of other tools: which are under way, and what came of those of this turn.

use std::collections::BTreeSet;

use crate::run::Turn;

#[derive(Default)]
pub struct Tools {
    /// By call id. Pi gives a call from a script or another tool the id `<caller>/<number>`.
    running: BTreeSet<String>,
    /// How many of this turn's own calls have run, and how many of those have failed.
    ran: usize,
    failed: usize,
    /// How many of its `todo` calls were refused by this tool.
    refused: usize,
    was_blocked: bool,
}

/// Whether the call with the id `inner` was made, directly or not, by the one with the id `outer`.
pub fn is_within(inner: &str, outer: &str) -> bool {
    inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'))
}

pub fn is_nested(id: &str) -> bool {
    id.rsplit_once('/').is_some_and(|(_, number)| number.parse::<u32>().is_ok())
}

impl Tools {
    pub fn begin_turn(&mut self) {
        *self = Self::default();
    }

    pub fn is_any_running(&self) -> bool {
        !self.running.is_empty()
    }

    pub fn running(&self) -> impl Iterator<Item = &str> {
        self.running.iter().map(String::as_str)
    }

    pub fn started(&mut self, id: &str) {
        self.running.insert(id.into());
    }

    pub fn ran(&mut self, id: &str, is_error: bool) {
        if !is_nested(id) {
            self.ran += 1;
            self.failed += usize::from(is_error);
        }
    }

    pub fn ended(&mut self, id: &str) {
        self.running.remove(id);
    }

    pub fn todo_was_refused(&mut self) {
        self.refused += 1;
    }

    /// `errors` is how many of the turn's `calls` had an error as their result.
    pub fn end_turn(&mut self, calls: usize, errors: usize) -> Turn {
        self.was_blocked = errors > self.failed + self.refused;
        Turn { did_work: self.ran > 0, was_refused: calls > 0 && errors == calls && self.ran == 0 }
    }

    /// Whether a call of the last turn was never run.
    pub fn was_blocked(&self) -> bool {
        self.was_blocked
    }
}
