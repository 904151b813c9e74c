//! A plan together with its journal. Every change, whoever makes it, is first proposed and then committed here.

use crate::call::Call;
use crate::call::intent::{Intent, Writing};
use crate::change;
use crate::journal::{self, Journal, Restored};
use crate::json::stringify;
use crate::plan::{Actor, Author, Delta, Draft, Plan, Status, TaskId};
use crate::refusal::Refusal;

/// A longer call is cheaper for the model to mend than to read.
const MAX_OFFER_BYTES: usize = 2_000;
/// A mended call may meet another refusal that can be mended too.
const MAX_MENDS: usize = 3;

#[derive(Default)]
pub struct Ledger {
    plan: Plan,
    journal: Journal,
}

/// A change that keeps the rules and has not been saved. Dropping it leaves the plan as it was.
pub struct Proposal<'a> {
    draft: Draft<'a>,
    delta: Delta,
    journal: &'a mut Journal,
}

impl From<Restored> for Ledger {
    fn from(Restored { plan, journal, .. }: Restored) -> Self {
        Self { plan, journal }
    }
}

impl Ledger {
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// A draft to look tasks up in, for a call that only reads.
    pub fn reader(&mut self) -> Draft<'_> {
        Draft::new(&mut self.plan, Author::Model)
    }

    pub fn propose<'a>(
        &'a mut self,
        actor: Actor<'a>,
        edit: impl FnOnce(&mut Draft) -> Result<(), Refusal>,
    ) -> Result<Proposal<'a>, Refusal> {
        let mut draft = Draft::new(&mut self.plan, actor);
        edit(&mut draft)?;
        let delta = draft.settle();
        draft.check(&delta)?;
        Ok(Proposal { draft, delta, journal: &mut self.journal })
    }

    pub fn propose_call<'a>(
        &'a mut self,
        writing: &Writing,
        actor: Actor<'a>,
    ) -> Result<Proposal<'a>, Refusal> {
        self.propose(actor, |draft| change::apply(writing, draft))
    }

    /// The refusal of `call`, with a call like it that has been tried and works, if there is one.
    pub fn with_offer(&mut self, refusal: Refusal, call: &Call, actor: Actor) -> Refusal {
        let mut offer = change::mended(call, &refusal);
        for _ in 0..MAX_MENDS {
            let Some(call) = offer else { break };
            let json = stringify(&call);
            if json.len() > MAX_OFFER_BYTES {
                break;
            }
            let Intent::Write(writing) = call.intent() else { break };
            match self.propose_call(&writing, actor) {
                Ok(_) => return Refusal::WithOffer { refusal: refusal.into(), call: json },
                Err(next) => offer = change::mended(&call, &next),
            }
        }
        refusal
    }

    /// Saves the whole plan again, so that nothing older is needed.
    pub fn write_checkpoint(&mut self, save: impl FnOnce(&str) -> Result<(), String>) {
        let written = journal::checkpoint(&self.plan);
        if save(&written.data).is_ok() {
            self.journal = written.journal;
        }
    }
}

impl Proposal<'_> {
    pub fn draft(&self) -> &Draft<'_> {
        &self.draft
    }

    pub fn delta(&self) -> &Delta {
        &self.delta
    }

    /// Marks the tasks that this completes and that have a check. It is the only way in which a task becomes `checked`.
    pub fn mark_checked(&mut self) {
        let ids: Vec<TaskId> =
            self.delta.given(Status::Completed).filter(|task| task.has_check()).map(|task| task.id).collect();
        if ids.is_empty() {
            return;
        }
        for id in ids {
            self.draft.edit(id, |task| task.checked = true);
        }
        self.delta = self.draft.settle();
    }

    /// Hands `save` the entry's `data`. If that fails, the change is taken back.
    pub fn commit(self, save: impl FnOnce(&str) -> Result<(), String>) -> Result<Delta, Refusal> {
        if self.delta.is_empty() {
            return Ok(self.delta);
        }
        let written = self.journal.write(&self.draft, &self.delta);
        save(&written.data).map_err(Refusal::NotSaved)?;
        self.draft.commit();
        *self.journal = written.journal;
        Ok(self.delta)
    }
}
