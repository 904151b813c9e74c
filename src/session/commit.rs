//! The one road for every change, whoever makes it, and all that follows from one.

use super::{Host, Session};
use crate::journal::PLAN_ENTRY;
use crate::ledger::Proposal;
use crate::plan::{Actor, Author, Delta, Draft};
use crate::refusal::Refusal;
use crate::reply::Progress;
use crate::run::{Ending, Run};

/// What brings a change about.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occasion {
    /// A call of the tool. It `is_unseen` if another tool made it, and the model may not know.
    Call {
        author: Author,
        is_unseen: bool,
    },
    /// A command or a key of the person's.
    Edit,
    Import,
    /// A followed file has changed.
    Sync(Author),
    /// The tool's own doing.
    Upkeep,
}

impl Occasion {
    pub fn author(self) -> Author {
        match self {
            Self::Call { author, .. } | Self::Sync(author) => author,
            Self::Edit | Self::Import => Author::Person,
            Self::Upkeep => Author::Tool,
        }
    }

    pub fn actor(self, run: Option<&Run>) -> Actor<'_> {
        Actor { author: self.author(), run: run.map(Run::tasks) }
    }
}

impl Session {
    /// Makes a change that has only the plan's rules to keep.
    pub(super) fn change(
        &mut self,
        occasion: Occasion,
        host: &impl Host,
        edit: impl FnOnce(&mut Draft, Option<&Run>) -> Result<(), Refusal>,
    ) -> Result<Delta, Refusal> {
        self.commit(occasion, host, edit, |_, _| Ok(()))
    }

    /// Makes a change and saves it, unless `review` has something against it. Its ticks are on disk when this returns.
    pub(super) fn commit<Objection: From<Refusal>>(
        &mut self,
        occasion: Occasion,
        host: &impl Host,
        edit: impl FnOnce(&mut Draft, Option<&Run>) -> Result<(), Refusal>,
        review: impl FnOnce(&mut Proposal, Option<&Run>) -> Result<(), Objection>,
    ) -> Result<Delta, Objection> {
        let run = self.runs.current();
        let mut proposal = self.ledger.propose(occasion.actor(run), |draft| edit(draft, run))?;
        review(&mut proposal, run)?;
        let delta = proposal.commit(|data| host.append(PLAN_ENTRY, data))?;
        if !delta.is_empty() {
            self.follow(&delta, occasion, host);
        }
        Ok(delta)
    }

    /// Brings all that is kept around the plan up to date.
    fn follow(&mut self, delta: &Delta, occasion: Occasion, host: &impl Host) {
        if let Some(old) = &delta.replaced {
            self.report_run_of(old, &Ending::PlanReplaced, host);
        }
        let plan = self.ledger.plan();
        self.model.follow(plan, delta, occasion);
        self.person.follow(delta, occasion);
        self.screen.follow(plan, delta);
        self.watches.follow(plan, delta);
        self.follow_run(delta);
        self.report_to_person(delta, host);
        self.keep_while_unsaved(delta);
        self.effects.redraw_transcript |= delta.unfinished;
        if delta.is_visible() {
            self.announce();
        }
        if !matches!(occasion, Occasion::Sync(_) | Occasion::Upkeep) {
            self.sync(host);
        }
    }

    pub(super) fn announce(&mut self) {
        self.effects.progress = Some(Progress::from(self.plan()));
        self.effects.serial =
            self.model.change_of_mode(self.ledger.plan(), self.runs.current()).or(self.effects.serial);
    }
}
