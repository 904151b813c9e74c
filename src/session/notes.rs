//! When the model is told what.
//!
//! A note is added to a request as it is built, so it can never start a turn. It is also saved, and goes into each
//! later request at the same place, so each request begins with the last and the provider's cache holds.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::{Host, Session};
use crate::journal::{Branch, Kind, NOTE_TYPE};
use crate::json::{self, stringify};
use crate::reply::notes::{brief, note, notices, reminder};

const FIRST_REMINDER: u32 = 8;

#[derive(Serialize, Deserialize)]
pub struct Note {
    /// The timestamp of the last assistant message before it. The note goes in front of the next one.
    after: f64,
    text: String,
    /// Whether it holds the plan.
    #[serde(default, skip_serializing_if = "Not::not")]
    brief: bool,
}

/// The request that is being built.
pub struct Turn {
    /// The timestamp of its last assistant message, or 0.
    pub after: f64,
    /// The timestamp of its compaction summary, or 0. Not every compaction raises an event.
    pub summary: f64,
    /// Whether the last assistant message called any tool.
    pub used_tools: bool,
    pub tool_is_active: bool,
}

#[derive(Default)]
pub struct Notes {
    /// `None` until the branch has been read for it.
    context: Option<Context>,
    summary: f64,
    last_turn: f64,
    called: bool,
    idle_turns: u32,
    reminders: u32,
}

/// What the model's context holds and lacks.
#[derive(Default)]
struct Context {
    given: Vec<Note>,
    owed: Vec<String>,
    lacks_plan: bool,
}

impl Notes {
    pub fn tool_was_called(&mut self) {
        (self.called, self.idle_turns, self.reminders) = (true, 0, 0);
    }

    pub fn owe(&mut self, notice: String) {
        // Otherwise it will be found in its entry.
        if let Some(context) = &mut self.context {
            context.owed.push(notice);
        }
    }

    /// Counts the turn that has just ended, and tells whether a reminder is due: after 8, then 16 more, then 32.
    fn count_turn(&mut self, turn: &Turn, has_work: bool) -> bool {
        let is_new = std::mem::replace(&mut self.last_turn, turn.after) != turn.after;
        let called = std::mem::take(&mut self.called);
        self.idle_turns += u32::from(is_new && turn.used_tools && !called && has_work);
        let due = has_work && self.idle_turns >= FIRST_REMINDER << self.reminders.min(20);
        if due {
            (self.idle_turns, self.reminders) = (0, self.reminders + 1);
        }
        due
    }
}

impl Session {
    /// Adds a note if one is due, and gives every note that belongs in this request, oldest first.
    pub fn begin_request(&mut self, turn: &Turn, host: &dyn Host) -> &[Note] {
        if std::mem::replace(&mut self.notes.summary, turn.summary) != turn.summary {
            self.notes.context = None;
        }
        let plan = &self.ledger.plan;
        let reminder = reminder(plan).filter(|_| self.settings.dynamic_reminders && turn.tool_is_active);
        let reminder_due = self.notes.count_turn(turn, reminder.is_some());
        let context = self.notes.context.get_or_insert_with(|| {
            let mut context = Context::default();
            host.with_branch(&mut |branch| context = Context::read(branch));
            context
        });
        if !turn.tool_is_active {
            return &context.given;
        }

        let mut parts = notices(&std::mem::take(&mut context.owed));
        let with_plan = std::mem::take(&mut context.lacks_plan) && plan.progress().all.open() > 0;
        if with_plan {
            parts.push(brief(plan, &parts));
        } else if reminder_due {
            parts.extend(reminder);
        }
        self.unseen = Default::default();
        if !parts.is_empty() {
            let note = Note { after: turn.after, text: note(&parts), brief: with_plan };
            // Unsaved, it still reaches the model, and is worked out again when the session is next opened.
            let _ = host.append(NOTE_TYPE, &stringify(&note));
            context.given.push(note);
        }
        &context.given
    }
}

impl Context {
    fn read(branch: &dyn Branch) -> Self {
        let kinds: Vec<_> = (0..branch.count()).map(|index| branch.kind(index)).collect();
        let after_last =
            |wanted: &[Kind]| kinds.iter().rposition(|kind| wanted.contains(kind)).map_or(0, |at| at + 1);
        let from = |start: usize, wanted: Kind| {
            (start..kinds.len())
                .zip(&kinds[start..])
                .filter(move |entry| *entry.1 == wanted)
                .map(|entry| entry.0)
        };
        let data = |index: usize| json::parse(&branch.payload(index));

        let compaction = after_last(&[Kind::Compaction]);
        let given: Vec<_> = from(compaction, Kind::Note)
            .filter_map(|at| Some((at, Note::deserialize(data(at)).ok()?)))
            .collect();

        // A note that was compacted away before any answer came went out in a request that overflowed.
        let answer = after_last(&[Kind::Answer]);
        let told = from(0, Kind::Note).rfind(|&at| at >= compaction || at < answer).unwrap_or(0);
        let notice = |at: usize| {
            // Most entries have none, and are not worth parsing.
            let payload = Some(branch.payload(at)).filter(|payload| payload.contains(r#""notice":"#))?;
            json::parse(&payload)["notice"].as_str().map(str::to_owned)
        };

        let briefed = given.iter().rfind(|(_, note)| note.brief).map_or(0, |(at, _)| at + 1);
        let summarised = after_last(&[Kind::Compaction, Kind::BranchSummary]) > briefed;
        // A change with neither a result nor a notice: a script made it, or Pi was killed.
        let reported = after_last(&[Kind::Result, Kind::Snapshot]).max(briefed);
        Self {
            lacks_plan: summarised || from(reported, Kind::Plan).any(|at| notice(at).is_none()),
            owed: from(told, Kind::Plan).filter_map(notice).collect(),
            given: given.into_iter().map(|(_, note)| note).collect(),
        }
    }
}
