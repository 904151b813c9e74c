//! Every reason to turn a call down. The words are in `reply::refusal`.

use crate::plan::{Line, Mention, TaskId, Violation};
use crate::request::Action;

#[derive(Debug)]
pub enum Refusal {
    /// The call cannot be read. `at` is the path to the field, empty for the call itself.
    Malformed {
        at: String,
        fault: Fault,
    },
    /// Bare `phases`, while this many tasks are open.
    SetOrAdd(usize),
    UnknownId {
        id: TaskId,
        near: Vec<Mention>,
    },
    UnknownName {
        name: Line,
        phase: Line,
        near: Vec<Mention>,
    },
    UnknownPhase {
        name: Line,
        near: Vec<Line>,
    },
    Ambiguous {
        name: Line,
        matches: Vec<Mention>,
    },
    /// The id points to `task`, and the name or phase that came with it does not.
    Mismatch {
        task: Mention,
        said: Line,
        near: Vec<Mention>,
    },
    /// A new task came with an id other than the one it would get.
    ForeignId {
        given: TaskId,
        task: Mention,
    },
    Repeated(Mention),
    Deleted(Mention),
    Completed {
        task: Mention,
        offer: Option<String>,
    },
    LeftOut {
        tasks: Vec<Mention>,
        offer: Option<String>,
    },
    Rule {
        violation: Violation,
        offer: Option<String>,
    },
    /// The call would overturn these edits, which the model has not seen.
    Unseen(Vec<String>),
    NotSaved(String),
}

#[derive(Debug)]
pub enum Fault {
    NotJson(String),
    Expected {
        kind: &'static str,
        got: String,
    },
    UnknownAction(String),
    UnknownStatus(String),
    NoAction,
    Needs(Action),
    /// An object in a list lacks this.
    Lacks(&'static str),
    /// The field has content, and this action, or this place in the call, has no use for it.
    Unused(Option<Action>),
    GivenTwice,
    OverLimit {
        limit: usize,
        unit: &'static str,
    },
}

impl Refusal {
    /// What programs match on. These never change.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Malformed { fault: Fault::OverLimit { .. }, .. } => "limit",
            Self::Malformed { .. } | Self::ForeignId { .. } | Self::Repeated(_) => "invalid_call",
            Self::SetOrAdd(_) | Self::LeftOut { .. } => "open_work",
            Self::UnknownId { .. } | Self::UnknownName { .. } => "unknown_task",
            Self::UnknownPhase { .. } => "unknown_phase",
            Self::Ambiguous { .. } | Self::Mismatch { .. } => "ambiguous",
            Self::Deleted(_) => "deleted",
            Self::Completed { .. } => "completed",
            Self::Rule { violation, .. } => match violation {
                Violation::TooManyTasks | Violation::TooManyPhases | Violation::OutOfIds => "limit",
                Violation::Duplicate { .. } => "duplicate",
                Violation::TwoPhases { .. } => "two_phases",
                Violation::BlocksItself(_) | Violation::DeletedBlocker(_) => "bad_dependency",
                Violation::Cycle(_) => "cycle",
            },
            Self::Unseen(_) => "unseen_edit",
            Self::NotSaved(_) => "not_saved",
        }
    }

    /// Puts `step`, a key or an `[index]`, in front of the path to a fault.
    pub fn within(mut self, step: &str) -> Self {
        if let Self::Malformed { at, .. } = &mut self {
            let dot = if at.is_empty() || at.starts_with('[') { "" } else { "." };
            *at = format!("{step}{dot}{at}");
        }
        self
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        Self::Malformed { at: String::new(), fault }
    }
}

impl From<Violation> for Refusal {
    fn from(violation: Violation) -> Self {
        Self::Rule { violation, offer: None }
    }
}
