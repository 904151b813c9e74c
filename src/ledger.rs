//! A plan together with its journal. Every change, whoever makes it, goes through [`Ledger::change`].

use serde_json::json;

use crate::journal::{Extras, Journal};
use crate::plan::{Delta, Draft, Plan, Task};
use crate::refusal::Refusal;
use crate::reply::{self, Page};
use crate::request::{Request, find_task, lower, offer_for};
use crate::view::Card;

#[derive(Default)]
pub struct Ledger {
    pub plan: Plan,
    pub journal: Journal,
}

/// Whoever has a say in a change, and saves it.
pub trait Keeper {
    /// May veto the change, or give a notice to be saved with it.
    fn review(&self, _plan: &Plan, _delta: &Delta) -> Result<Option<String>, Refusal> {
        Ok(None)
    }

    /// Saves an entry's `data`. If this fails, the change is taken back.
    fn save(&mut self, data: String) -> Result<(), String>;
}

impl Keeper for Vec<String> {
    fn save(&mut self, data: String) -> Result<(), String> {
        self.push(data);
        Ok(())
    }
}

/// What came of a request.
pub enum Outcome {
    Read(Page),
    Changed(Delta),
}

impl Ledger {
    pub fn run(&mut self, request: Request, keeper: &mut dyn Keeper) -> Result<Outcome, Refusal> {
        Ok(match request {
            Request::View(filter) => Outcome::Read(reply::view(&self.plan, &filter)?),
            Request::Get { target, offset } => {
                Outcome::Read(reply::get(&self.plan, find_task(&self.plan, &target)?, offset))
            }
            Request::Write(write) => Outcome::Changed(self.change(|draft| lower(write, draft), keeper)?),
        })
    }

    /// Applies `edit` entirely, and saves it, or does nothing.
    pub fn change<E: From<Refusal>>(
        &mut self,
        edit: impl FnOnce(&mut Draft) -> Result<(), E>,
        keeper: &mut dyn Keeper,
    ) -> Result<Delta, E> {
        let mut draft = Draft::new(&mut self.plan);
        edit(&mut draft)?;
        let delta = draft.settle();
        if delta.is_empty() {
            return Ok(delta);
        }
        let notice = keeper.review(&draft, &delta)?;
        draft.check(&delta).map_err(|violation| offer_for(violation, &mut draft))?;

        let record = delta.finished.then(|| Card::record(&draft)).flatten().map(|card| json!(card));
        let (data, journal) = self.journal.write(&draft, &delta, Extras { record, notice });
        keeper.save(data).map_err(Refusal::NotSaved)?;
        draft.commit();
        self.journal = journal;
        Ok(delta)
    }
}

impl Outcome {
    pub fn text(&self, plan: &Plan) -> String {
        match self {
            Self::Read(page) => page.text.clone(),
            Self::Changed(delta) => reply::changed(plan, delta),
        }
    }

    /// The tasks that were read or changed.
    pub fn tasks<'a>(&'a self, plan: &'a Plan) -> Vec<&'a Task> {
        match self {
            Self::Read(page) => page.ids.iter().filter_map(|&id| plan.task(id)).collect(),
            Self::Changed(delta) => delta.changes.iter().map(|change| &change.after).collect(),
        }
    }

    pub fn next_offset(&self) -> Option<usize> {
        match self {
            Self::Read(page) => page.next_offset,
            Self::Changed(_) => None,
        }
    }
}
