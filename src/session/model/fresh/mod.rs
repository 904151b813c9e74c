//! `/todos run --fresh`: at a fresh start, finished work leaves the model's context.
//!
//! A fresh start is saved as one entry of ours, and then one of Pi's `context_edit` entries for each message. Ours
//! decides: if Pi is killed before the rest are saved, the edits that are missing are made in each request.

mod edits;
mod files;
mod messages;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::knowledge::given_whole;
use crate::journal::{FRESH_ENTRY, FreshStart};
use crate::json::{JsonView, stringify};
use crate::memo;
use crate::plan::{Author, Delta, Plan, Status, Task, TaskId};
use crate::run::Run;
use crate::session::host::saved_data;
use crate::session::{Host, Session};
pub use edits::Edit;
use edits::{Trimmed, trim};
use messages::{is_answer, timestamp};

/// A fresh start loses the provider's cache, and files have to be read again. With less to go, that does not pay.
const LEAST_TOKENS: usize = 40_000;

#[derive(Default)]
pub struct Fresh {
    /// Whether the model has completed a task in this turn, and the tasks that were started in it.
    has_completed: bool,
    just_started: BTreeSet<TaskId>,
    /// The branch's latest fresh start, once `has_read_branch`.
    latest: Option<FreshStart>,
    has_read_branch: bool,
}

/// What a request needs because of the latest fresh start.
#[derive(Serialize, JsonSchema)]
pub struct OldMessages {
    /// How many of its messages are from before that.
    pub count: usize,
    /// The edits to them that the session lacks.
    pub edits: Vec<Edit>,
}

/// What a compaction cannot learn from the messages, since they have left the context.
#[derive(Serialize, JsonSchema)]
pub struct RemovedWork {
    pub read: BTreeSet<String>,
    pub changed: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memo: Option<String>,
}

impl Fresh {
    pub fn begin_turn(&mut self) {
        self.has_completed = false;
        self.just_started.clear();
    }

    pub fn follow(&mut self, delta: &Delta) {
        self.has_completed |=
            delta.author == Author::Model && delta.given(Status::Completed).next().is_some();
        self.just_started.extend(delta.given(Status::InProgress).map(|task| task.id));
    }

    /// Whether this turn has finished all the work that was under way, and there is more to do.
    fn is_between_tasks(&self, run: &Run, plan: &Plan) -> bool {
        let is_under_way = |task: &Task| {
            let is_parent = plan.descendants(task.id).any(Task::is_live);
            task.status == Status::InProgress && !is_parent && !self.just_started.contains(&task.id)
        };
        self.has_completed && run.next_task(plan).is_some() && !run.open_tasks(plan).any(is_under_way)
    }

    fn latest(&mut self, host: &impl Host) -> Option<&FreshStart> {
        if !self.has_read_branch {
            self.latest = saved_data(FRESH_ENTRY, host).next();
            self.has_read_branch = true;
        }
        self.latest.as_ref()
    }
}

impl Session {
    /// Whether the turn that has just ended brings a fresh start, if enough can go.
    pub(in crate::session) fn may_start_fresh(&self) -> bool {
        let run = self.runs.current().filter(|run| run.options.fresh);
        run.is_some_and(|run| self.model.fresh.is_between_tasks(run, self.plan()))
    }

    /// Makes a fresh start if enough of `messages`, the model's context, can go. Returns the edits for Pi to save.
    pub fn start_fresh(&mut self, messages: &impl JsonView, host: &impl Host) -> Vec<Edit> {
        let messages = messages.items();
        let Some(last_answer) = messages.iter().rposition(is_answer) else { return Vec::new() };
        let Trimmed { edits, tokens } = trim(&messages[..=last_answer]);
        if tokens < LEAST_TOKENS {
            return Vec::new();
        }
        let whole = messages[last_answer..].iter().flat_map(given_whole).collect();
        let start = FreshStart { after: timestamp(&messages[last_answer]), tokens, whole };
        if host.append(FRESH_ENTRY, &stringify(&start)).is_err() {
            return Vec::new();
        }
        self.model.fresh = Fresh { latest: Some(start), has_read_branch: true, ..Fresh::default() };
        edits
    }

    /// `None` if none of a request's `messages` is from before a fresh start.
    pub fn old_messages(&mut self, messages: &impl JsonView, host: &impl Host) -> Option<OldMessages> {
        let after = self.model.fresh.latest(host)?.after;
        let messages = messages.items();
        let last_answer =
            messages.iter().position(|message| is_answer(message) && timestamp(message) == after)?;
        let later = messages[last_answer + 1..].iter();
        let results = later.take_while(|message| !is_answer(*message)).count();
        Some(OldMessages { count: last_answer + 1 + results, edits: trim(&messages[..=last_answer]).edits })
    }

    /// `None` if the branch has had no fresh start.
    pub fn removed_work(&mut self, host: &impl Host) -> Option<RemovedWork> {
        self.model.fresh.latest(host)?;
        let (read, changed) = files::used_before_fresh_start(host);
        let memo = self.finished_work(host).map(|work| memo::memo(&[work]));
        Some(RemovedWork { read, changed, memo })
    }

    /// The brief that follows a fresh start. `parts` is the rest of its memo.
    pub(super) fn fresh_brief(&mut self, parts: &[String], host: &impl Host) -> Option<String> {
        let plan = self.ledger.plan();
        let next = self.runs.current().map_or_else(|| plan.next_task(), |run| run.next_task(plan));
        let next = next.map(|task| (memo::brief_lead(task), task.id));
        let whole = next.and_then(|(lead, id)| self.hand_over(lead, id));
        memo::brief(self.plan(), self.runs.current(), whole, self.finished_work(host), parts)
    }

    /// The notes of the completed tasks and the files that they changed, in words.
    fn finished_work(&self, host: &impl Host) -> Option<String> {
        memo::finished_work(&files::finished_tasks(self.plan(), host))
    }
}
