//! When a run sends the agent on, waits, gives up on a task, and ends.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::options::Options;
use super::scope::{Members, Scope};
use crate::limits::MAX_NOTE_CHARS;
use crate::plan::{Author, Delta, Draft, Plan, Status, Task, TaskId};
use crate::refusal::{Refusal, RunBar};
use crate::text::{Line, Text, clip};
use crate::time::Moment;

const MAX_FAILED_CHECKS: usize = 5;
const MAX_MESSAGES_FOR_A_TASK: usize = 10;
pub(super) const MAX_GIVEN_UP_IN_A_ROW: usize = 3;
const MAX_FRUITLESS_MESSAGES: usize = 2;
pub(super) const MAX_REFUSED_TURNS: usize = 10;
/// How many turns the model has to wind up in, once none of the open tasks is for it to do.
const MAX_TURNS_WITHOUT_TASK: usize = 10;
const FIRST_RETRY: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_secs(5 * 60);
const LONGEST_OUTAGE: Duration = Duration::from_secs(30 * 60);

pub struct Run {
    pub options: Options,
    pub(super) members: Members,
    pub(super) started: Moment,
    pub(super) cost: f64,
    /// The tasks that were completed during the run, and those that the model wrote a note on.
    pub(super) completed: BTreeSet<TaskId>,
    pub(super) noted: BTreeSet<TaskId>,
    /// The tasks outside the run that were ticked without their check.
    pub(super) unproven: BTreeSet<TaskId>,
    /// The tasks whose check the model has taken out of their file.
    pub(super) checks_removed: BTreeSet<TaskId>,
    /// The tasks whose tick by the model was cleared again.
    pub(super) ticks_cleared: BTreeSet<TaskId>,
    /// Those of `completed` that the model completed.
    completed_by_model: BTreeSet<TaskId>,
    pub(super) completions: usize,
    max_completions: usize,
    messages: usize,
    /// How many messages in a row, the one under way included, have brought no progress.
    fruitless_messages: usize,
    refused_turns: usize,
    turns_without_task: usize,
    tries: BTreeMap<TaskId, Tries>,
    given_up: BTreeSet<TaskId>,
    given_up_in_a_row: usize,
    outage: Option<Outage>,
}

#[derive(Default)]
struct Tries {
    failed_checks: usize,
    messages: usize,
}

/// A provider's errors, since its last answer.
struct Outage {
    error: Line,
    since: Moment,
    delay: Duration,
    /// `None` once that try is under way.
    retry_at: Option<Moment>,
}

/// One answer of the model's, and what came of its calls.
#[derive(Clone, Copy, Default)]
pub struct Turn {
    /// Whether a tool other than `todo` ran.
    pub did_work: bool,
    /// Whether it made calls, and every one was refused.
    pub was_refused: bool,
}

/// How the agent has come to a stop.
pub enum Stop {
    Answered,
    /// A gate blocked a call, and ended the turn.
    Blocked,
    ProviderError {
        error: Line,
        may_pass: bool,
    },
}

/// What is to happen now that the agent has stopped.
#[derive(Debug, PartialEq)]
pub enum Next {
    SendOn(TaskId),
    /// Once that is done, the run is to be asked again.
    GiveUp(GiveUp),
    Retry,
    End(Ending),
}

/// A task that is to be set waiting, and why.
#[derive(Debug, PartialEq)]
pub struct GiveUp {
    pub task: TaskId,
    cause: String,
}

impl GiveUp {
    /// The task's note with this cause in place of any earlier one.
    pub fn note_after(&self, note: &str) -> Text {
        const LEAD: &str = "The run gave up. ";
        let cause = format!("{LEAD}{}", clip(&self.cause, MAX_NOTE_CHARS / 4));
        let kept: Vec<&str> = note.lines().filter(|line| !line.starts_with(LEAD)).collect();
        let room = MAX_NOTE_CHARS - cause.chars().count() - 2;
        Text::new(&format!("{}\n{cause}", clip(&kept.join("\n"), room)))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    NothingOpen,
    Stuck,
    TaskLimit,
    TimeLimit,
    CostLimit,
    TooManyCompletions,
    TooManyMessages,
    Fruitless,
    OnlyRefusals,
    GaveUpTooOften,
    FileOutOfStep,
    ProviderFailed(Line),
    Gate,
    Interrupted,
    PersonWrote,
    PersonStopped,
    PlanReplaced,
    LeftBranch,
    NotSaved,
}

impl Run {
    pub fn start(options: Options, scope: Scope, plan: &Plan, now: Moment) -> Self {
        let members = Members::of(scope, plan);
        Self {
            max_completions: 3 * members.open(plan).count() + 10,
            options,
            members,
            started: now,
            cost: 0.0,
            completed: BTreeSet::new(),
            noted: BTreeSet::new(),
            unproven: BTreeSet::new(),
            checks_removed: BTreeSet::new(),
            ticks_cleared: BTreeSet::new(),
            completed_by_model: BTreeSet::new(),
            completions: 0,
            messages: 0,
            fruitless_messages: 0,
            refused_turns: 0,
            turns_without_task: 0,
            tries: BTreeMap::new(),
            given_up: BTreeSet::new(),
            given_up_in_a_row: 0,
            outage: None,
        }
    }

    pub fn tasks(&self) -> &BTreeSet<TaskId> {
        &self.members.all
    }

    pub fn open_tasks<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = &'a Task> {
        self.members.open(plan)
    }

    /// The tasks that have been completed since it began.
    pub fn completed(&self) -> &BTreeSet<TaskId> {
        &self.completed
    }

    /// The task that the model is to work on. Those that it would not be let to complete are passed over.
    pub fn next_task<'a>(&self, plan: &'a Plan) -> Option<&'a Task> {
        let is_doable = |task: &Task| {
            self.members.all.contains(&task.id) && !task.awaits_yes() && self.hold_on(task.id).is_none()
        };
        plan.next_task_among(&is_doable).filter(|_| !self.is_at_limit())
    }

    /// While it waits out a provider's error: the error, and when the next try is due.
    pub fn retry(&self) -> Option<(&str, Moment)> {
        self.outage.as_ref().and_then(|outage| Some((&*outage.error, outage.retry_at?)))
    }

    pub fn wait_ended(&mut self) {
        if let Some(outage) = &mut self.outage {
            outage.retry_at = None;
        }
    }

    /// Whether the model may not give `task` another status, and why.
    pub fn hold_on(&self, task: TaskId) -> Option<RunBar> {
        if self.members.held.contains(&task) {
            return Some(RunBar::HeldByPerson);
        }
        self.given_up.contains(&task).then_some(RunBar::GivenUp)
    }

    /// Refuses a change of the model's that goes beyond the run.
    pub fn guard(&self, draft: &Draft, delta: &Delta) -> Result<(), Refusal> {
        let mut completed = self.completed_by_model.len();
        let mut changes: Vec<_> =
            delta.changes.iter().filter_map(|change| Some((change, change.new_status()?))).collect();
        // What is started comes after what is completed in the same call.
        changes.sort_by_key(|(_, status)| *status == Status::InProgress);
        for (change, status) in changes {
            let (task, is_work) = (&change.after, matches!(status, Status::InProgress | Status::Completed));
            let is_further_work = is_work && !self.completed_by_model.contains(&task.id);
            let bar = match self.options.max_tasks {
                _ if !change.is_new() && !self.members.all.contains(&task.id) => {
                    Some(RunBar::OutOfScope(self.options.what.clone()))
                }
                Some(limit) if is_further_work && completed >= limit => Some(RunBar::LimitReached(limit)),
                _ => self.hold_on(task.id),
            };
            if let Some(bar) = bar {
                return Err(Refusal::NotInRun { task: draft.mention(task), bar });
            }
            completed += usize::from(is_further_work && status == Status::Completed);
        }
        Ok(())
    }

    /// Takes note of a change to the plan, whoever made it.
    pub fn follow(&mut self, plan: &Plan, delta: &Delta) {
        self.members.follow(plan, delta);
        for change in &delta.changes {
            let (task, is_models) = (&change.after, delta.author == Author::Model);
            if is_models && !task.note.is_empty() && change.patch().note.is_some() {
                self.noted.insert(task.id);
            }
            if matches!(delta.author, Author::Person | Author::Extension) && change.new_status().is_some() {
                self.given_up.remove(&task.id);
                self.tries.remove(&task.id);
            }
            if !self.members.all.contains(&task.id) {
                continue;
            }
            let is_progress = match change.new_status() {
                Some(Status::Completed) => self.count_completion(task.id, is_models),
                Some(Status::Waiting | Status::Cancelled | Status::Deleted) => true,
                _ => change.is_new(),
            };
            if is_progress {
                self.fruitless_messages = 0;
            }
        }
    }

    /// False for a task that was completed before, since doing that again is no progress.
    fn count_completion(&mut self, task: TaskId, is_models: bool) -> bool {
        if is_models {
            self.completions += 1;
            self.completed_by_model.insert(task);
            self.given_up_in_a_row = 0;
        }
        self.completed.insert(task)
    }

    /// The model has edited a file: it ticked tasks without their check, or took checks out.
    pub fn note_file_edit(&mut self, cleared: &[TaskId], unproven: &[TaskId], checks_removed: &[TaskId]) {
        self.ticks_cleared.extend(cleared);
        self.unproven.extend(unproven);
        self.checks_removed.extend(checks_removed);
    }

    /// A check has not passed, and so `task` was not completed. `outcome` follows "the check".
    pub fn check_failed(&mut self, task: TaskId, command: &str, outcome: &str) -> Option<GiveUp> {
        let tries = self.tries.entry(task).or_default();
        tries.failed_checks += 1;
        if tries.failed_checks < MAX_FAILED_CHECKS {
            return None;
        }
        let command = Line::new(command);
        Some(self.give_up(
            task,
            &format!(
                "A check did not pass {MAX_FAILED_CHECKS} times. The last time, `{}` {outcome}.",
                clip(&command, 200)
            ),
        ))
    }

    fn give_up(&mut self, task: TaskId, cause: &str) -> GiveUp {
        self.given_up.insert(task);
        self.given_up_in_a_row += 1;
        self.refused_turns = 0;
        GiveUp { task, cause: cause.into() }
    }

    /// The model has answered, and its calls have been made. Returns the bound that this has passed, if any.
    pub fn turn_ended(&mut self, turn: Turn, plan: &Plan, now: Moment) -> Option<Ending> {
        self.outage = None;
        self.refused_turns = if turn.was_refused { self.refused_turns + 1 } else { 0 };
        if turn.did_work {
            self.fruitless_messages = 0;
        }
        if self.members.open(plan).next().is_none() {
            return self.passed_bound(now).map(|_| Ending::NothingOpen);
        }
        self.turns_without_task =
            if self.next_task(plan).is_none() { self.turns_without_task + 1 } else { 0 };
        self.passed_bound(now)
            .or((self.turns_without_task > MAX_TURNS_WITHOUT_TASK).then(|| self.why_no_task()))
    }

    fn why_no_task(&self) -> Ending {
        if self.is_at_limit() { Ending::TaskLimit } else { Ending::Stuck }
    }

    /// The last message was cut short through no fault of the model's, so it does not count as fruitless.
    pub fn was_held_up(&mut self) {
        self.fruitless_messages = self.fruitless_messages.saturating_sub(1);
    }

    pub fn add_cost(&mut self, dollars: f64) {
        self.cost += dollars;
    }

    pub fn agent_stopped(&mut self, stop: Stop, plan: &Plan, now: Moment) -> Next {
        if self.members.open(plan).next().is_none() {
            return Next::End(Ending::NothingOpen);
        }
        let Some(task) = self.next_task(plan) else {
            return Next::End(self.why_no_task());
        };
        match stop {
            Stop::Blocked => Next::End(Ending::Gate),
            Stop::ProviderError { error, may_pass: false } => Next::End(Ending::ProviderFailed(error)),
            Stop::ProviderError { error, may_pass: true } => self.wait_or_end(error, now),
            Stop::Answered => self.send_on_or_end(task.id, now),
        }
    }

    fn send_on_or_end(&mut self, task: TaskId, now: Moment) -> Next {
        if let Some(ending) = self.passed_bound(now) {
            return Next::End(ending);
        }
        if self.fruitless_messages >= MAX_FRUITLESS_MESSAGES {
            return Next::End(Ending::Fruitless);
        }
        // A model that only ever swaps its task for a new one meets no other bound.
        if self.messages >= MAX_MESSAGES_FOR_A_TASK * self.max_completions {
            return Next::End(Ending::TooManyMessages);
        }
        let tries = self.tries.entry(task).or_default();
        if tries.messages >= MAX_MESSAGES_FOR_A_TASK {
            let note = format!(
                "The agent was sent on {MAX_MESSAGES_FOR_A_TASK} times for it, and did not complete it."
            );
            return Next::GiveUp(self.give_up(task, &note));
        }
        tries.messages += 1;
        self.messages += 1;
        self.fruitless_messages += 1;
        Next::SendOn(task)
    }

    fn wait_or_end(&mut self, error: Line, now: Moment) -> Next {
        let (since, delay) = match &self.outage {
            Some(outage) => (outage.since, LONGEST_RETRY.min(2 * outage.delay)),
            None => (now, FIRST_RETRY),
        };
        let deadline =
            self.options.max_time.map_or(since.plus(LONGEST_OUTAGE), |time| self.started.plus(time));
        if now >= deadline {
            return Next::End(Ending::ProviderFailed(error));
        }
        self.outage = Some(Outage { error, since, delay, retry_at: Some(deadline.min(now.plus(delay))) });
        Next::Retry
    }

    fn is_at_limit(&self) -> bool {
        self.options.max_tasks.is_some_and(|limit| self.completed_by_model.len() >= limit)
    }

    fn passed_bound(&self, now: Moment) -> Option<Ending> {
        let bounds = [
            (self.options.max_time.is_some_and(|time| now.since(self.started) >= time), Ending::TimeLimit),
            (self.options.max_cost.is_some_and(|dollars| self.cost >= dollars), Ending::CostLimit),
            (self.given_up_in_a_row >= MAX_GIVEN_UP_IN_A_ROW, Ending::GaveUpTooOften),
            (self.refused_turns >= MAX_REFUSED_TURNS, Ending::OnlyRefusals),
            (self.completions >= self.max_completions, Ending::TooManyCompletions),
        ];
        bounds.into_iter().find(|(is_passed, _)| *is_passed).map(|(_, ending)| ending)
    }
}
