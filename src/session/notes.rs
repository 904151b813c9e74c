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
    /// Whether that message called any tool.
    pub used_tools: bool,
    pub tool_is_active: bool,
}

#[derive(Default)]
pub struct Notes {
    /// `None` until the branch has been read for it.
    context: Option<Context>,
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
    pub fn compacted(&mut self) {
        self.notes.context = None;
    }

    /// Every note that belongs in this request, oldest first.
    pub fn notes_for(&mut self, turn: &Turn, host: &dyn Host) -> &[Note] {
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
        let mut context = Self::default();
        // Going back from the end, the first entry that shows or hides the plan settles it.
        let mut lacks_plan = None;
        let (mut compacted, mut told, mut answered) = (false, false, false);
        for index in (0..branch.count()).rev() {
            match branch.kind(index) {
                Kind::Note => {
                    let note =
                        Note::deserialize(json::parse(&branch.payload(index))).ok().filter(|_| !compacted);
                    lacks_plan = lacks_plan.or(note.as_ref().is_some_and(|note| note.brief).then_some(false));
                    context.given.extend(note);
                    told = true;
                }
                Kind::Plan if !told || !answered => {
                    let data = branch.payload(index);
                    let notice = data.contains(r#""notice":"#).then(|| json::parse(&data)["notice"].take());
                    match notice.as_ref().and_then(|notice| notice.as_str()) {
                        Some(notice) => context.owed.extend((!told).then(|| notice.to_owned())),
                        // A change whose result is not on the branch: a script made it, or Pi was killed.
                        None => lacks_plan = lacks_plan.or((!answered).then_some(true)),
                    }
                }
                Kind::Result | Kind::Snapshot => answered = true,
                kind @ (Kind::Compaction | Kind::BranchSummary) => {
                    lacks_plan = lacks_plan.or(Some(true));
                    compacted |= kind == Kind::Compaction;
                }
                Kind::Plan | Kind::Other => {}
            }
            if compacted && told {
                break;
            }
        }
        context.given.reverse();
        context.owed.reverse();
        Self { lacks_plan: lacks_plan.unwrap_or(false), ..context }
    }
}
