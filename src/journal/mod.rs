//! The plan as entries in a Pi session: small changes, with a checkpoint now and then. See `docs/format.md`.

mod entry;
mod peers;
mod restore;
mod salvage;

pub use entry::Extras;
pub use peers::read_snapshot;
pub use restore::{Flaw, Restored, previous_plan, restore};

use crate::plan::{Delta, Plan};
use entry::Entry;

/// The `customType` of the entries that hold the plan.
pub const ENTRY_TYPE: &str = "pi-todo-native";
/// The `customType` of the entries that hold what the tool has told the model.
pub const NOTE_TYPE: &str = "pi-todo-native:note";

/// A tiny plan is not worth a checkpoint every few calls.
const MIN_ROOM: usize = 8_192;

/// What an entry of a Pi session is to this crate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Plan,
    Note,
    /// The result of a `todo` call that did not fail.
    Result,
    /// The same, where the `details` may be another extension's whole plan.
    Snapshot,
    /// An assistant message that did not end in an error.
    Answer,
    Compaction,
    BranchSummary,
    Other,
}

/// A branch of a session, root first. It is read from the end, and only as far as needed.
pub trait Branch {
    fn count(&self) -> usize;
    fn kind(&self, index: usize) -> Kind;
    /// An entry's `data`, or a result's `details`, as JSON.
    fn payload(&self, index: usize) -> String;
}

impl Branch for Vec<(Kind, String)> {
    fn count(&self) -> usize {
        self.len()
    }

    fn kind(&self, index: usize) -> Kind {
        self[index].0
    }

    fn payload(&self, index: usize) -> String {
        self[index].1.clone()
    }
}

/// Where the writing of entries stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Journal {
    /// The bytes of changes that may be written before the next checkpoint.
    room: usize,
}

impl Journal {
    /// The entry for `delta`, which `plan` has just undergone, and the journal once that entry is saved.
    pub fn write(self, plan: &Plan, delta: &Delta, extras: Extras) -> (String, Self) {
        let checkpoint = delta.replaced.is_some() || self.room == 0;
        let entry = if checkpoint { Entry::checkpoint(plan) } else { Entry::change(plan, delta) };
        let json = entry.to_json(extras);
        let journal = self.after(checkpoint, json.len());
        (json, journal)
    }

    /// A checkpoint is paid for by as many bytes of changes, so the file grows with the changes alone.
    fn after(self, checkpoint: bool, bytes: usize) -> Self {
        Self { room: if checkpoint { bytes.max(MIN_ROOM) } else { self.room.saturating_sub(bytes) } }
    }
}
