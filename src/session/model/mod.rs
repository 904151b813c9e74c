//! The model's side of a session: its calls, their checks, and what it is told unasked.

mod calls;
mod checks;
mod fresh;
mod knowledge;
mod memos;
mod oversight;
mod placement;
mod proof;
mod reminders;
mod tools;
mod verdict;

use std::collections::{BTreeMap, VecDeque};

pub use calls::{Step, StepData};
pub use checks::{Caller, ShellCall};
pub use fresh::{Edit as MessageEdit, OldMessages, RemovedWork};
pub use placement::MemoPlacement;
pub(super) use proof::repeated_checks;
pub use verdict::CheckOutcome;

use super::commit::Occasion;
use crate::call::Call;
use crate::plan::{Delta, Plan, TaskId};
use crate::run::Run;
use crate::text::Text;

#[derive(Default)]
pub struct ModelSide {
    /// The calls that have been read ahead of Pi's validation, each with the JSON that Pi was given for it.
    prepared: VecDeque<(String, Call)>,
    /// The calls that wait for a check, by ticket.
    checking: BTreeMap<u32, checks::RunningCheck>,
    last_ticket: u32,
    /// The checks that came with the call that they failed, and so are in no task.
    failed_unstored_checks: BTreeMap<TaskId, Text>,
    /// Whether the tool is registered to make its batches serial.
    is_serial: bool,
    pub(super) knowledge: knowledge::Knowledge,
    pub(super) tools: tools::Tools,
    pub(super) fresh: fresh::Fresh,
    reminders: reminders::Reminders,
}

impl ModelSide {
    pub fn forget_branch(&mut self) {
        *self = Self { is_serial: self.is_serial, last_ticket: self.last_ticket, ..Self::default() };
    }

    pub(super) fn follow(&mut self, plan: &Plan, delta: &Delta, occasion: Occasion) {
        self.knowledge.follow(plan, delta, occasion);
        self.fresh.follow(delta);
        if delta.replaced.is_some() {
            self.failed_unstored_checks.clear();
        }
    }

    /// A check must not race the calls beside it, so batches are serial for as long as one may be due.
    pub fn change_of_mode(&mut self, plan: &Plan, run: Option<&Run>) -> Option<bool> {
        let is_serial = proof::may_be_due(plan, run);
        (std::mem::replace(&mut self.is_serial, is_serial) != is_serial).then_some(is_serial)
    }
}
