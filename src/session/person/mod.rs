//! The person's side of a session: `/todos`, its panel and dialogs, and undo.

mod carry;
mod command;
mod complete;
mod dialog;
mod editor;
mod edits;
mod export;
mod import;
mod nudge;
mod panel;
mod question;
mod restore;
mod run_words;
mod search;
mod task_file;
mod undo;
mod verbs;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

pub use complete::Completion;
pub use panel::{PanelAction, PanelInput};

use super::commit::Occasion;
use super::{RunMessage, Session};
use crate::plan::{Author, Delta};
use crate::refusal::Refusal;
use crate::view::Terminal;

#[derive(Default)]
pub struct PersonSide {
    history: undo::History,
    panel: panel::Panel,
    /// The dialogs that are open, by ticket.
    dialogs: BTreeMap<u32, dialog::Dialog>,
    last_ticket: u32,
    is_closed: bool,
    /// Whether a command has failed with no one there to notice.
    has_failed: bool,
    /// Unknown for an RPC client.
    terminal: Option<Terminal>,
}

impl PersonSide {
    pub fn forget_branch(&mut self) {
        self.history = undo::History::default();
        self.is_closed = false;
    }

    pub fn close(&mut self) {
        self.is_closed = true;
    }

    pub(super) fn follow(&mut self, delta: &Delta, occasion: Occasion) {
        match occasion {
            Occasion::Call { .. } | Occasion::Sync(Author::Model) => self.history.follow_others(delta),
            Occasion::Sync(_) | Occasion::Upkeep => self.history.follow_file(delta),
            Occasion::Edit | Occasion::Import => {}
        }
    }
}

impl Session {
    /// With no one to read the message, a failure has to show in the exit code, and no run may build on it.
    pub(super) fn fail_job(&mut self) {
        if !self.host_info.mode.has_someone_to_ask() {
            self.effects.failed = true;
            self.person.has_failed = true;
        }
    }
}

/// What Pi is to do next for a command. A dialog's reply goes to `answer` with its ticket.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Answer {
    /// All that there is to say is in the effects.
    Done,
    Panel,
    /// A run is on. Its first message is absent if the agent is busy, and then gets it when it next stops.
    Run {
        message: Option<RunMessage>,
    },
    Confirm {
        ticket: u32,
        title: String,
        text: String,
    },
    Select {
        ticket: u32,
        title: String,
        options: Vec<String>,
    },
    Editor {
        ticket: u32,
        title: String,
        text: String,
    },
}

/// Why a command did nothing, in words for the person.
struct CommandError(String);

impl From<Refusal> for CommandError {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.for_person())
    }
}

impl From<&str> for CommandError {
    fn from(reason: &str) -> Self {
        Self(reason.into())
    }
}

impl From<String> for CommandError {
    fn from(reason: String) -> Self {
        Self(reason)
    }
}
