//! The person's edits, from a subcommand or from the panel. Each says what it did, or why it could not.

use super::CommandError;
use crate::call::intent::Intent;
use crate::call::{Action, Call, Edit, Fields, Links};
use crate::change;
use crate::journal::PLAN_ENTRY;
use crate::limits::bounded_line;
use crate::plan::{Author, Change, Delta, Draft, Plan, TaskId};
use crate::refusal::Refusal;
use crate::session::{Host, Session};
use crate::summary::{self, named};
use crate::text::{Line, count, listing};

const MAX_NAMED: usize = 3;

impl Session {
    /// Makes a change for the person.
    pub(super) fn edit(
        &mut self,
        edit: impl FnOnce(&mut Draft) -> Result<(), Refusal>,
        host: &impl Host,
    ) -> Result<Delta, Refusal> {
        let delta =
            self.ledger.propose(Author::Person, edit)?.commit(|data| host.append(PLAN_ENTRY, data))?;
        self.follow(&delta);
        Ok(delta)
    }

    pub(super) fn edit_by_call(&mut self, call: &Call, host: &impl Host) -> Result<String, CommandError> {
        let Intent::Write(writing) = call.intent() else { return Err("That changes nothing.".into()) };
        let delta = self.edit(|draft| change::apply(&writing, draft), host)?;
        let text = describe(self.plan(), &delta);
        Ok(self.keep_for_undo(delta, text))
    }

    /// Adds a task after another, or else at the end of the current phase.
    pub(super) fn add(
        &mut self,
        text: &str,
        after: Option<TaskId>,
        host: &impl Host,
    ) -> Result<String, CommandError> {
        let fields = Fields { by_id: Links { after, ..Links::default() }, ..Fields::default() };
        let own = Edit { subject: subject(text)?, fields, ..Edit::default() };
        self.edit_by_call(&Call { own, ..Call::of(Action::Create) }, host)
    }

    /// Returns `text`, with what the person should know of where the edit is kept.
    pub(super) fn keep_for_undo(&mut self, delta: Delta, text: String) -> String {
        if !delta.is_visible() {
            return text;
        }
        self.person.history.push(delta);
        self.with_saving_remark(text)
    }

    pub(super) fn with_saving_remark(&self, text: String) -> String {
        if !self.is_only_in_copy() {
            return text;
        }
        let gap = if text.contains('\n') { "\n" } else { " " };
        format!("{text}{gap}Pi has not saved this session yet; after a quit, /todos carry finds the plan.")
    }
}

pub(super) fn subject(text: &str) -> Result<Line, CommandError> {
    let line = bounded_line(text).map_err(|limit| CommandError(format!("The text {limit}.")))?;
    line.non_empty().ok_or("A task needs some text.".into())
}

pub(super) fn describe(plan: &Plan, delta: &Delta) -> String {
    if !delta.is_visible() {
        return "No change.".into();
    }
    if let Some(old) = &delta.replaced {
        return format!("Cleared the plan.{}", replaced_remark(old));
    }
    let mut parts = Vec::new();
    if delta.headings_before.is_some() {
        parts.push("Changed the phases".to_owned());
    }
    let added = listing(delta.added(), MAX_NAMED, named);
    if !added.is_empty() {
        parts.push(format!("Added {added}"));
    }
    let name = |change: &&Change| named(&change.after) + &summary::particulars(plan, change);
    parts.extend(summary::edits(&delta.changes, |changes| listing(changes, MAX_NAMED, name)));
    parts.extend(summary::still_blocked(plan, &delta.changes, MAX_NAMED, named));
    if parts.is_empty() {
        parts.push(format!("Changed {}", count(delta.phases.len(), "phase")));
    }
    parts.join("; ") + "."
}

/// A sentence after a space, or nothing where the old plan was empty.
pub(super) fn replaced_remark(old: &Plan) -> String {
    match old.overall() {
        tally if tally.live() == 0 => String::new(),
        tally if tally.open() == 0 => " /todos undo brings the old one back.".into(),
        tally => {
            format!(" The old one had {}; /todos undo brings it back.", count(tally.open(), "open task"))
        }
    }
}
