//! The plan as entries in a Pi session: small changes, with a checkpoint now and then. See `docs/format.md`.

mod card;
mod entry;
mod links;
mod others;
mod peers;
mod restore;
mod salvage;
mod stored;
mod upgrade;

pub use card::{Card, CardItem, CardPhase, Remark, Touch};
pub use others::{
    CHECK_ENTRY, CheckRun, FRESH_ENTRY, FreshStart, MEMO_ENTRY, Memo, OLD_MEMO_ENTRY, PEER_RECORD_ENTRY,
    REPORT_ENTRY, RUN_MESSAGE, SavedReport,
};
pub use restore::{Flaw, Restored, earlier_plans, restore};
pub use stored::{Stored, TOOL_NAME, stored_in};

use crate::json::{digest, stringify};
use crate::plan::{Delta, Plan};
use entry::Entry;

/// The `customType` of the entries that hold the plan.
pub const PLAN_ENTRY: &str = "pi-todo-native";

/// A tiny plan is not worth a checkpoint every few calls.
const MIN_BYTES_BETWEEN_CHECKPOINTS: usize = 16_384;

/// Where the writing of entries stands. By default the next one is a checkpoint.
#[derive(Clone, Copy, Debug, Default)]
pub struct Journal {
    bytes_until_checkpoint: usize,
}

/// An entry's `data`, and the journal once that is saved.
pub struct Written {
    pub data: String,
    pub journal: Journal,
}

impl Journal {
    /// The entry for `delta`, which `plan` has just undergone.
    pub fn write(self, plan: &Plan, delta: &Delta) -> Written {
        // History is stored only in checkpoints.
        let is_checkpoint = self.bytes_until_checkpoint == 0 || delta.replaced.is_some() || delta.unfinished;
        let mut entry = if is_checkpoint { Entry::checkpoint(plan) } else { Entry::change(plan, delta) };
        entry.by = delta.author;
        if delta.finished && plan.progress().done() > 0 {
            entry.record = serde_json::value::to_raw_value(&Card::record(plan)).ok();
        }
        let data = stringify(&entry);
        Written { journal: self.after(is_checkpoint, data.len()), data }
    }

    /// A checkpoint is paid for by as many bytes of changes, so the file grows with the changes alone.
    fn after(self, is_checkpoint: bool, bytes: usize) -> Self {
        let bytes_until_checkpoint = if is_checkpoint {
            bytes.max(MIN_BYTES_BETWEEN_CHECKPOINTS)
        } else {
            self.bytes_until_checkpoint.saturating_sub(bytes)
        };
        Self { bytes_until_checkpoint }
    }
}

/// An entry that holds the whole plan.
pub fn checkpoint(plan: &Plan) -> Written {
    Journal::default().write(plan, &Delta::default())
}

/// A number that changes when the plan's phases or tasks do.
pub fn plan_digest(plan: &Plan) -> u64 {
    digest(&stringify(&Entry::checkpoint(plan).add))
}
