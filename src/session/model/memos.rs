//! When the model is told what.
//!
//! A memo is added to a request as that is built, so it can never start a turn. It is also saved, and goes into each
//! later request at the same place, so each request begins with the last and the provider's cache holds.

use super::knowledge::News;
use super::placement::{MemoPlacement, Request};
use crate::journal::{self, MEMO_ENTRY, Memo, Stored};
use crate::json::{JsonView, stringify};
use crate::memo;
use crate::plan::{Delta, Status, Task, TaskId};
use crate::session::{Host, Session};

/// How many tasks one result gives whole.
const MAX_HANDOVERS: usize = 5;

impl Session {
    /// Adds a memo if one is due, and returns every memo that belongs among these messages.
    pub fn begin_request(
        &mut self,
        messages: &impl JsonView,
        is_tool_active: bool,
        host: &impl Host,
    ) -> Vec<MemoPlacement> {
        self.notice_if_saved();
        self.sync(host);
        let plan = self.plan();
        let has_never_had_a_plan = plan.is_empty() && plan.era() == 0 && plan.list_check().is_empty();
        if has_never_had_a_plan {
            self.model.knowledge.skip_to_end(host);
            return Vec::new();
        }
        self.catch_up_on_context(host);

        let request = Request::read(&messages.items());
        let new_memo = if is_tool_active { self.due_memo(&request, host) } else { None };
        if let Some(memo) = &new_memo {
            // Unsaved, it still reaches the model, and a brief is tried again on the next request.
            let _ = host.append(MEMO_ENTRY, &stringify(memo));
        }
        let memos =
            self.model.knowledge.memos().iter().chain(new_memo.iter().filter(|memo| !memo.text.is_empty()));
        request.place(&memos.collect::<Vec<_>>())
    }

    /// What the summariser should know that the messages that it reads may not say.
    pub fn memo_for_summary(&self) -> Option<String> {
        let corrections = memo::corrections(self.plan());
        if corrections.is_empty() { None } else { Some(memo::memo(&corrections)) }
    }

    pub(in crate::session) fn catch_up_on_context(&mut self, host: &impl Host) {
        self.model.knowledge.catch_up(self.ledger.plan(), host, |entries| {
            let mut branch = self.host_info.stored_branch(host);
            branch.by_ref().filter(|stored| matches!(stored, Stored::Entry(_))).nth(entries - 1);
            journal::restore(branch).plan
        });
    }

    /// The task in full, after `lead`. `None` if the model has it already.
    pub(in crate::session) fn hand_over(&mut self, lead: &str, id: TaskId) -> Option<String> {
        self.hand_over_within(memo::HANDOVER_TOKENS, lead, id)
    }

    fn hand_over_within(&mut self, tokens: usize, lead: &str, id: TaskId) -> Option<String> {
        let (plan, knowledge) = (self.ledger.plan(), &mut self.model.knowledge);
        knowledge.claim_handover(&plan[id]).then(|| {
            memo::handover(
                lead,
                &plan[id],
                self.watches.whereabouts(plan, id),
                &knowledge.shared_check(plan),
                tokens,
                plan,
            )
        })
    }

    /// Adds to a result the tasks that it starts or that are next, and returns those that it gives whole.
    pub(super) fn tell_what_is_next(&mut self, delta: &Delta, lines: &mut Vec<String>) -> Vec<TaskId> {
        let mut wanted: Vec<(&str, TaskId)> =
            delta.given(Status::InProgress).map(|task| ("In full:", task.id)).collect();
        let has_moved_on = delta.changes.iter().any(|change| {
            change.new_status().is_some_and(|status| !status.is_open() || status == Status::Waiting)
        });
        let has_started_parent = wanted.iter().any(|&(_, id)| self.plan().has_open_subtasks(id));
        if has_moved_on || has_started_parent {
            let (plan, run) = (self.plan(), self.runs.current());
            let next = run.map_or_else(|| plan.next_task(), |run| run.next_task(plan));
            wanted.extend(next.map(|task| ("Next is", task.id)));
            lines.extend(run.filter(|_| next.is_none()).map(|run| memo::run_is_over(run, plan).into()));
        }
        let mut whole = Vec::new();
        for (lead, id) in wanted {
            if whole.len() < MAX_HANDOVERS
                && let Some(text) = self.hand_over(lead, id)
            {
                lines.push(text);
                whole.push(id);
            }
        }
        whole
    }

    fn due_memo(&mut self, request: &Request, host: &impl Host) -> Option<Memo> {
        let plan = self.ledger.plan();
        let reminder = memo::reminder(plan, self.runs.current()).filter(|_| self.settings.dynamic_reminders);
        let is_reminder_due =
            self.model.reminders.count_turn(request.last_turn(), request.used_tools, reminder.is_some());
        let News { mut parts, needs_brief, had_edits } =
            self.model.knowledge.take_news(plan, |results| request.has_all(results));
        if self.model.knowledge.has_started_fresh() {
            parts.insert(0, memo::FRESH_START.into());
            parts.extend(self.fresh_brief(&parts, host));
        } else if needs_brief {
            let next = self.runs.current().map_or_else(|| plan.next_task(), |run| run.next_task(plan));
            // In a run the model may be at work on a task that it never started.
            let is_under_way = |task: &&Task| task.status == Status::InProgress || self.is_run_on();
            let active = next.filter(is_under_way).filter(|task| !memo::is_whole_in_brief(task, plan));
            let active = active.map(|task| (memo::brief_lead(task), task.id));
            let room = memo::room_for_active(plan, self.runs.current(), &parts);
            let active = active.and_then(|(lead, id)| self.hand_over_within(room, lead, id));
            parts.extend(memo::brief(self.plan(), self.runs.current(), active, None, &parts));
        } else if is_reminder_due {
            parts.extend(reminder);
        }
        if parts.is_empty() && !needs_brief && !had_edits {
            return None;
        }
        let text = if parts.is_empty() { String::new() } else { memo::memo(&parts) };
        let mut memo = request.memo_at_end(text, needs_brief);
        if needs_brief {
            self.model.knowledge.stamp(&mut memo);
        }
        Some(memo)
    }
}
