//! The person's edits, from a subcommand or from the panel. Each says what it did, or why it could not.

use super::CommandError;
use crate::call::intent::Intent;
use crate::call::{Action, Call, Edit, Fields, Links};
use crate::change;
use crate::limits::bounded_line;
use crate::plan::{Delta, Draft, TaskId};
use crate::refusal::Refusal;
use crate::session::commit::Occasion;
use crate::session::{Host, Session};
use crate::summary::describe;
use crate::text::Line;

impl Session {
    /// Makes a change for the person.
    pub(super) fn edit(
        &mut self,
        edit: impl FnOnce(&mut Draft) -> Result<(), Refusal>,
        host: &impl Host,
    ) -> Result<Delta, Refusal> {
        self.change(Occasion::Edit, host, |draft, _| edit(draft))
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
        if !delta.is_visible() && delta.links_before.is_none() {
            return text;
        }
        self.person.history.push(delta, self.ledger.plan());
        self.with_saving_remark(text)
    }
}

pub(super) fn subject(text: &str) -> Result<Line, CommandError> {
    let line = bounded_line(text).map_err(|limit| CommandError(format!("The text {limit}.")))?;
    line.non_empty().ok_or("A task needs some text.".into())
}
