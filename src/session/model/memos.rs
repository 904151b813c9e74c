//! When the model is told what.
//!
//! A memo is added to a request as that is built, so it can never start a turn. It is also saved, and goes into each
//! later request at the same place, so each request begins with the last and the provider's cache holds.

use super::context::LooseEnds;
use super::placement::{MemoPlacement, Request};
use crate::journal::{self, MEMO_ENTRY, Memo, Stored};
use crate::json::{JsonView, stringify};
use crate::memo;
use crate::plan::Author;
use crate::session::{Host, Session};

impl Session {
    /// Adds a memo if one is due, and returns every memo that belongs among these messages.
    pub fn begin_request(
        &mut self,
        messages: &impl JsonView,
        is_tool_active: bool,
        host: &impl Host,
    ) -> Vec<MemoPlacement> {
        self.notice_if_saved();
        self.model.was_serial_at_request = self.model.is_serial;
        let has_never_had_a_plan = self.plan().is_empty() && self.plan().era() == 0;
        if has_never_had_a_plan {
            self.model.context.skip_to_end(host);
            return Vec::new();
        }
        if let Some(loose_ends) = self.model.context.catch_up(host) {
            self.take_up(loose_ends, host);
        }

        let request = Request::read(&messages.items());
        let new_memo = if is_tool_active { self.due_memo(&request) } else { None };
        if let Some(memo) = &new_memo {
            // Unsaved, it still reaches the model, and a brief is tried again on the next request.
            let _ = host.append(MEMO_ENTRY, &stringify(memo));
        }
        let memos =
            self.model.context.memos.iter().chain(new_memo.iter().filter(|memo| !memo.text.is_empty()));
        request.place(&memos.collect::<Vec<_>>())
    }

    /// What the summariser should know that the messages that it reads may not say.
    pub fn memo_for_summary(&self) -> Option<String> {
        let corrections = memo::corrections(self.plan());
        if corrections.is_empty() { None } else { Some(memo::memo(&corrections)) }
    }

    fn take_up(&mut self, loose_ends: LooseEnds, host: &impl Host) {
        let LooseEnds { has_unreported_change, untold_entries, mut untold_authors } = loose_ends;
        // Where the model's own changes lie between the edits, only the whole plan says what is true.
        let is_mixed = untold_authors.remove(&Author::Model);
        self.model.context.needs_brief |= has_unreported_change || is_mixed;
        if untold_entries > 0 && !is_mixed {
            let mut branch = self.host_info.stored_branch(host);
            branch.by_ref().filter(|stored| matches!(stored, Stored::Entry(_))).nth(untold_entries - 1);
            self.model.unseen.recall(&journal::restore(branch).plan, self.ledger.plan(), untold_authors);
        }
    }

    fn due_memo(&mut self, request: &Request) -> Option<Memo> {
        let plan = self.ledger.plan();
        let reminder = memo::reminder(plan).filter(|_| self.settings.dynamic_reminders);
        let is_reminder_due =
            self.model.reminders.count_turn(request.last_turn(), request.used_tools, reminder.is_some());
        let owed = self.model.unseen.take_owed(plan);
        let context = &self.model.context;
        let lacks_plan = owed.needs_brief || context.needs_brief || !request.has_all(&context.results);

        let mut parts = Vec::from_iter(owed.text);
        if lacks_plan {
            parts.extend(memo::brief(plan, &parts));
        } else if is_reminder_due {
            parts.extend(reminder);
        }
        if parts.is_empty() && !lacks_plan && !owed.had_edits {
            return None;
        }
        let text = if parts.is_empty() { String::new() } else { memo::memo(&parts) };
        Some(request.memo_at_end(text, lacks_plan))
    }
}
