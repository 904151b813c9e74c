//! Where each memo goes among the messages of a request.
//!
//! A memo that follows a tool result is added to that result. As a message of its own it would be the user's, and
//! GitHub Copilot would then charge the request to the person, and Mistral's template would reject it.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::knowledge::ResultKey;
use crate::journal::Memo;
use crate::json::JsonView;

/// A memo's text, and where it goes.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MemoPlacement {
    pub text: String,
    /// Whether the text is added to the tool result at `index`. Otherwise it is a message that goes in front of there.
    pub on_result: bool,
    pub index: usize,
    pub timestamp: i64,
}

/// The messages of a request, as far as memos care.
pub struct Request {
    /// The first is what comes before any answer.
    turns: Vec<Turn>,
    turn_at: HashMap<i64, usize>,
    results: HashSet<ResultKey>,
    /// Whether the last answer called any tool.
    pub used_tools: bool,
}

/// An assistant message and all that follows it up to the next.
#[derive(Clone, Copy, Default)]
struct Turn {
    timestamp: i64,
    end: usize,
    last_result: Option<usize>,
    ends_in_result: bool,
}

impl Request {
    pub fn read(messages: &[impl JsonView]) -> Self {
        let (mut turns, mut results) = (Vec::new(), HashSet::new());
        let mut turn = Turn::default();
        for (index, message) in messages.iter().enumerate() {
            match message.text("role").as_str() {
                "assistant" => {
                    turns.push(Turn { end: index, ..turn });
                    let timestamp =
                        message.get("timestamp").and_then(|time| time.as_number()).unwrap_or_default();
                    turn = Turn { timestamp: timestamp as i64, ..Turn::default() };
                }
                "toolResult" => {
                    results.extend(ResultKey::of(message));
                    turn = Turn { last_result: Some(index), ends_in_result: true, ..turn };
                }
                "system" => {}
                _ => turn.ends_in_result = false,
            }
        }
        turns.push(Turn { end: messages.len(), ..turn });
        let turn_at = turns.iter().zip(0..).map(|(turn, at)| (turn.timestamp, at)).collect();
        Self { turns, turn_at, results, used_tools: turn.last_result.is_some() }
    }

    pub fn has_all(&self, results: &[ResultKey]) -> bool {
        results.iter().all(|key| self.results.contains(key))
    }

    /// A memo with this text, at the end of the request.
    pub fn memo_at_end(&self, text: String, brief: bool) -> Memo {
        let last = self.turns[self.turns.len() - 1];
        Memo { after: last.timestamp, text, brief, on_result: last.ends_in_result, ..Memo::default() }
    }

    pub fn last_turn(&self) -> i64 {
        self.turns[self.turns.len() - 1].timestamp
    }

    /// In the order of the messages.
    pub fn place(&self, memos: &[&Memo]) -> Vec<MemoPlacement> {
        let last_brief = memos.iter().rposition(|memo| memo.brief).unwrap_or(0);
        let mut placements = Vec::new();
        for (at, memo) in memos.iter().enumerate() {
            let turn = match self.turn_at.get(&memo.after) {
                Some(&turn) => self.turns[turn],
                // Its turn was pruned, and a later brief says all that it did.
                None if at < last_brief => continue,
                // Clocks can be set back, so times are compared only where the message itself is gone.
                None => {
                    *self.turns.iter().rfind(|turn| turn.timestamp < memo.after).unwrap_or(&self.turns[0])
                }
            };
            let result = turn.last_result.filter(|_| turn.ends_in_result || memo.on_result);
            placements.push(MemoPlacement {
                text: memo.text.clone(),
                on_result: result.is_some(),
                index: result.unwrap_or(turn.end),
                timestamp: memo.after,
            });
        }
        placements.sort_by_key(|placement| placement.index);
        placements
    }
}
