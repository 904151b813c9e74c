//! The model's side of a session: its calls, their checks, and what it is told unasked.

mod calls;
mod checks;
mod context;
mod memos;
mod oversight;
mod placement;
mod reminders;
mod unseen;

use std::collections::{BTreeMap, VecDeque};

pub use calls::{Caller, Step, StepData};
pub use checks::CheckOutcome;
pub use placement::MemoPlacement;

use crate::call::Call;
use crate::plan::{Delta, Plan, TaskId};
use crate::text::Text;

#[derive(Default)]
pub struct ModelSide {
    /// The calls that have been read ahead of Pi's validation, each with the JSON that Pi was given for it.
    prepared: VecDeque<(String, Call)>,
    /// The calls that wait for a check, by ticket.
    checking: BTreeMap<u32, checks::Checking>,
    last_ticket: u32,
    /// The checks that came with the call that they failed, and so are in no task.
    failed_unstored_checks: BTreeMap<TaskId, Text>,
    /// Whether the tool is registered to make its batches serial, and whether it was at the last request.
    is_serial: bool,
    was_serial_at_request: bool,
    context: context::Context,
    unseen: unseen::Unseen,
    reminders: reminders::Reminders,
}

impl ModelSide {
    pub fn forget_branch(&mut self) {
        *self = Self { is_serial: self.is_serial, last_ticket: self.last_ticket, ..Self::default() };
    }

    /// Part of the plan was lost on opening, so what the model has been told may no longer be true.
    pub fn doubt_what_it_knows(&mut self) {
        self.unseen.owe_brief();
    }

    pub fn follow(&mut self, plan: &Plan, delta: &Delta) {
        self.unseen.follow(plan, delta);
        if delta.replaced.is_some() {
            self.failed_unstored_checks.clear();
        }
    }

    /// A check must not race the calls beside it, so batches are serial for as long as an open task has one.
    pub fn change_of_mode(&mut self, plan: &Plan) -> Option<bool> {
        if self.is_serial == plan.has_open_check() {
            return None;
        }
        self.is_serial = plan.has_open_check();
        Some(self.is_serial)
    }
}
