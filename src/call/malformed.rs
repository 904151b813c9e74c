//! Why a call cannot be read.

use super::Action;
use crate::limits::OverLimit;

#[derive(Debug)]
pub struct Malformed {
    /// The path to the field, as the caller spelled it. Empty for the call itself.
    pub at: String,
    pub fault: Fault,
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
    /// The action lacks what it needs. `takes` has the keys that the reader looked for.
    Needs {
        action: Action,
        takes: Vec<String>,
    },
    /// An object in a list lacks this.
    Lacks(&'static str),
    /// The field has content, and this action, or this place in the call, has no use for it.
    Unused {
        action: Option<Action>,
        takes: Vec<String>,
    },
    /// The field has content beside `todos`, whose items say all that there is to say.
    BesideTodos,
    /// Another field, whose key this is, has given another value for the same thing.
    GivenTwice(String),
    /// Several tasks stand where one is due.
    ListForOne,
    OverLimit(OverLimit),
}

impl Malformed {
    /// Puts `step`, a key or an `[index]`, in front of the path.
    pub fn within(mut self, step: &str) -> Self {
        let dot = if self.at.is_empty() || self.at.starts_with('[') { "" } else { "." };
        self.at = format!("{step}{dot}{}", self.at);
        self
    }
}

impl From<Fault> for Malformed {
    fn from(fault: Fault) -> Self {
        Self { at: String::new(), fault }
    }
}

impl From<OverLimit> for Malformed {
    fn from(limit: OverLimit) -> Self {
        Fault::OverLimit(limit).into()
    }
}
