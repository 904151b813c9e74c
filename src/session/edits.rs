//! The person's edits, from a subcommand or from the panel. Each says what it did, or why it could not.

use super::{Host, Session};
use crate::journal::previous_plan;
use crate::plan::{Delta, Draft, Line};
use crate::refusal::Refusal;
use crate::reply::{Audience, clip, count, still_blocked, summary};
use crate::request::{NewTask, Write, bounded_line, lower};

/// Why an edit was not made, in words for the person.
pub(super) struct Failure(pub String);

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.text(Audience::Person))
    }
}

impl Session {
    pub(super) fn add(
        &mut self,
        phase: Option<Line>,
        text: &str,
        host: &dyn Host,
    ) -> Result<String, Failure> {
        self.write(Write::create(phase, NewTask { subject: subject(text)?, ..NewTask::default() }), host)
    }

    pub(super) fn write(&mut self, write: Write, host: &dyn Host) -> Result<String, Failure> {
        let delta = self.edit(|draft| lower(write, draft), host)?;
        Ok(self.remember(delta))
    }

    pub(super) fn undo(&mut self, host: &dyn Host) -> Result<String, Failure> {
        let Some(step) = self.history.pop() else {
            return Err(Failure(
                "You have no edit to undo. /todos restore brings back a replaced plan.".into(),
            ));
        };
        let stays =
            |reason: &str| Failure(format!("{reason} That edit stays; undo again for the one before it."));
        match self.put(|draft| step.take_back(draft), host) {
            Ok(delta) if delta.is_empty() => Err(stays("Your edit has been built on since.")),
            Ok(delta) => Ok(format!("Undone. {}", self.describe(&delta))),
            Err(refusal @ Refusal::NotSaved(_)) => {
                self.history.unpop(step);
                Err(refusal.into())
            }
            Err(refusal) => Err(stays(&refusal.text(Audience::Person))),
        }
    }

    pub(super) fn restore(&mut self, host: &dyn Host) -> Result<String, Failure> {
        let mut previous = None;
        host.with_branch(&mut |branch| previous = previous_plan(branch, self.plan().era));
        let plan = previous.ok_or_else(|| Failure("No plan has been replaced in this session.".into()))?;
        let delta = self.put(|draft| draft.replace(plan), host)?;
        Ok(self.remember(delta))
    }

    /// An edit that only the rules can refuse.
    fn put(&mut self, edit: impl FnOnce(&mut Draft), host: &dyn Host) -> Result<Delta, Refusal> {
        let edit = |draft: &mut Draft| {
            edit(draft);
            Ok(())
        };
        self.edit(edit, host)
    }

    /// Keeps an edit for `undo`, and says what it did.
    pub(super) fn remember(&mut self, delta: Delta) -> String {
        let mut text = self.describe(&delta);
        if let Some(old) = delta.replaced.as_ref().filter(|old| !old.is_empty()) {
            let open = count(old.overall().all.open(), "open task");
            text.push_str(&format!(" The old one had {open}; /todos undo brings it back."));
        }
        self.history.push(delta);
        text
    }

    fn describe(&self, delta: &Delta) -> String {
        if delta.is_empty() {
            return "No change.".into();
        }
        let mut parts =
            summary(self.plan(), delta, 3, &|task| format!("{} {}", task.id, clip(&task.subject, 60)));
        parts.extend(still_blocked(self.plan(), delta).take(3));
        parts.join("; ") + "."
    }

    pub(super) fn with_save_warning(&self, done: String, saved: bool) -> String {
        if saved {
            done
        } else {
            format!("{done} Not on disk yet: Pi saves a session after its first exchange.")
        }
    }
}

pub(super) fn subject(text: &str) -> Result<Line, Failure> {
    let line = bounded_line(text).map_err(|fault| Refusal::from(fault).within("The text"))?;
    line.non_empty().ok_or_else(|| Failure("A task needs some text.".into()))
}
