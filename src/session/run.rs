//! `/todos run`: sending the agent on until the plan is done or stuck. Only the person starts a run.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Level, Session};
use crate::change::successors;
use crate::journal::RUN_MESSAGE;
use crate::memo;
use crate::plan::{Delta, Plan, Standing, Status, Task, TaskId};
use crate::summary::holding_ids;
use crate::text::{clip, count, listing};
use crate::view::widget::RunProgress;

const MAX_FRUITLESS_MESSAGES: usize = 2;
const MESSAGES_FOR_A_TASK: usize = 2;

pub struct Run {
    progress: RunProgress,
    /// The tasks that were open at the start, each with its era, but for those completed in a plan that is gone.
    owed: Vec<(u32, TaskId)>,
    /// Every task that has been completed, with its era. Completing one again is no progress.
    ever_completed: BTreeSet<(u32, TaskId)>,
    /// How many messages in a row, the one under way included, have brought no new completion.
    fruitless: usize,
}

/// How the agent has come to a stop.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Stop {
    /// Pi's word: `completed`, `aborted` or `error`.
    pub outcome: String,
    /// The role of the last message. Only a gate leaves a tool result there.
    pub last_role: String,
    /// Whether a queued message or another extension makes the agent go on anyway.
    pub goes_on: bool,
}

/// A custom message for Pi to send.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunMessage {
    pub custom_type: &'static str,
    pub content: String,
    pub display: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    NothingOpen,
    Stuck,
    Fruitless,
    LimitReached,
    ProviderFailed,
    Gate,
    Interrupted,
    PersonWrote,
    PersonStopped,
    LeftBranch,
}

impl Run {
    pub fn progress(&self) -> RunProgress {
        self.progress
    }

    pub fn follow(&mut self, plan: &Plan, delta: &Delta) {
        if let Some(old) = &delta.replaced {
            self.follow_into(plan, old);
        }
        for task in delta.given(Status::Completed) {
            let is_first_time = self.ever_completed.insert((plan.era(), task.id));
            if is_first_time {
                self.fruitless = 0;
            }
        }
    }

    /// A task that is laid out again in `plan` is still that task.
    fn follow_into(&mut self, plan: &Plan, old: &Plan) {
        let new_ids: BTreeMap<TaskId, TaskId> =
            successors(old, plan).into_iter().map(|(task, id)| (task.id, id)).collect();
        for (&old_id, &id) in &new_ids {
            if self.ever_completed.contains(&(old.era(), old_id)) {
                self.ever_completed.insert((plan.era(), id));
            }
        }
        for (era, id) in std::mem::take(&mut self.owed) {
            if era != old.era() {
                self.owed.push((era, id));
            } else if let Some(&new_id) = new_ids.get(&id) {
                self.owed.push((plan.era(), new_id));
            } else if old.task(id).is_none_or(|task| task.status != Status::Completed) {
                self.owed.push((era, id));
            }
        }
    }

    fn next_message(&mut self, plan: &Plan) -> Result<RunMessage, Ending> {
        let Some(task) = plan.next_task() else {
            return Err(if plan.progress().open() == 0 { Ending::NothingOpen } else { Ending::Stuck });
        };
        if self.fruitless >= MAX_FRUITLESS_MESSAGES {
            return Err(Ending::Fruitless);
        }
        if self.progress.sent >= self.progress.limit {
            return Err(Ending::LimitReached);
        }
        self.progress.sent += 1;
        self.fruitless += 1;
        Ok(RunMessage { custom_type: RUN_MESSAGE, content: memo::run_message(task), display: true })
    }

    /// How many of the tasks that were open at the start were closed or dropped without being completed.
    fn given_up(&self, plan: &Plan) -> usize {
        let was_given_up = |&&(era, id): &&(u32, TaskId)| {
            era != plan.era() || plan.task(id).is_none_or(|task| task.status.is_dropped())
        };
        self.owed.iter().filter(was_given_up).count()
    }
}

impl Session {
    /// Starts a run, and returns its first message. A busy agent gets that when it next stops.
    pub(super) fn start_run(&mut self, limit: Option<usize>) -> Option<RunMessage> {
        let plan = self.ledger.plan();
        let owed: Vec<(u32, TaskId)> = plan.open_tasks().map(|task| (plan.era(), task.id)).collect();
        let completed = plan.live_tasks().filter(|task| task.status == Status::Completed);
        self.run = Some(Run {
            progress: RunProgress { sent: 0, limit: limit.unwrap_or(MESSAGES_FOR_A_TASK * owed.len()) },
            owed,
            ever_completed: completed.map(|task| (plan.era(), task.id)).collect(),
            fruitless: 0,
        });
        self.effects.redraw = true;
        if self.screen.is_agent_working() { None } else { self.send_on() }
    }

    /// The agent is about to settle. Returns the message that sends it on, if the run goes on.
    pub fn agent_stopping(&mut self, stop: &Stop) -> Option<RunMessage> {
        self.run.as_ref()?;
        let has_work = self.plan().next_task().is_some();
        match stop.outcome.as_str() {
            "completed" if stop.goes_on => {}
            "completed" if stop.last_role == "toolResult" && has_work => self.end_run(Ending::Gate),
            "completed" => return self.send_on(),
            "aborted" => self.end_run(Ending::Interrupted),
            _ => self.end_run(Ending::ProviderFailed),
        }
        None
    }

    pub fn agent_started(&mut self) {
        self.screen.set_agent_working(true);
        self.effects.redraw = true;
    }

    /// Pi does not ask about stopping after Escape, so a run that is still on here was interrupted.
    pub fn agent_settled(&mut self) {
        self.screen.set_agent_working(false);
        self.effects.redraw = true;
        self.end_run(Ending::Interrupted);
        self.notice_if_saved();
    }

    /// `source` is Pi's word for where a message came from.
    pub fn message_sent(&mut self, source: &str) {
        if source != "extension" {
            self.end_run(Ending::PersonWrote);
        }
    }

    fn send_on(&mut self) -> Option<RunMessage> {
        self.effects.redraw = true;
        match self.run.as_mut()?.next_message(self.ledger.plan()) {
            Ok(message) => Some(message),
            Err(ending) => {
                self.end_run(ending);
                None
            }
        }
    }

    pub(super) fn end_run(&mut self, ending: Ending) {
        let Some(run) = self.run.take() else { return };
        let plan = self.ledger.plan();
        let (open, given_up) = (plan.progress().open(), run.given_up(plan));
        let mut text = format!("The run ended: {}.", reason(ending, &run, plan));
        if open > 0 && ending != Ending::Stuck {
            text += &format!(" {} left.", count(open, "open task"));
        }
        if given_up > 0 {
            text += &format!(" {} cancelled, deleted or dropped, not completed.", count(given_up, "task"));
        }
        let has_succeeded = open == 0 && given_up == 0;
        let was_asked_for =
            matches!(ending, Ending::PersonWrote | Ending::PersonStopped | Ending::Interrupted);
        self.effects.tell(if has_succeeded || was_asked_for { Level::Info } else { Level::Warning }, text);
        self.effects.failed |= !has_succeeded && !self.host_info.mode.has_someone_to_ask();
        self.effects.redraw = true;
    }
}

fn reason(ending: Ending, run: &Run, plan: &Plan) -> String {
    let words = match ending {
        Ending::NothingOpen if plan.progress().total() == 0 => "no task is open",
        Ending::NothingOpen => {
            return format!(
                "no task is open, and {} of {} are done",
                plan.progress().done(),
                plan.progress().total()
            );
        }
        Ending::Stuck => return format!("all that is open waits or is blocked. {}", why_stuck(plan)),
        Ending::LimitReached => return format!("it has sent its {}", count(run.progress.limit, "message")),
        Ending::Fruitless => "two messages in a row completed no new task",
        Ending::ProviderFailed => "the model's provider failed",
        Ending::Gate => "a gate stopped a tool call",
        Ending::Interrupted => "it was interrupted",
        Ending::PersonWrote => "you sent a message",
        Ending::PersonStopped => "you stopped it",
        Ending::LeftBranch => "its session or branch was left",
    };
    words.into()
}

pub(super) fn why_stuck(plan: &Plan) -> String {
    let why = |task: &Task| match (task.status, task.remark()) {
        (Status::Waiting, Some(reason)) => format!("{} waits ({})", task.id, clip(&reason, 100)),
        (Status::Waiting, None) => format!("{} waits (no reason given)", task.id),
        _ => format!("{} is blocked by {}", task.id, holding_ids(plan, task, 3)),
    };
    listing(plan.listed(Standing::Waiting, None).chain(plan.listed(Standing::Blocked, None)), 5, why)
}
