//! Connects a [`Run`] to the agent's loop. Only the person starts one.

mod ending;
mod events;

use std::collections::BTreeSet;

pub use events::{AfterStop, AfterTurn, RunMessage, Settling, TurnEnd};

use super::commit::Occasion;
use super::{Host, Level, Session};
use crate::journal::RUN_MESSAGE;
use crate::json::JsonView;
use crate::memo;
use crate::plan::{Author, Delta, Draft, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::run::{Ending, GiveUp, Next, Options, Run, Scope, Stop, closing_line};
use crate::text::Line;
use events::RunMessageDetails;

#[derive(Default)]
pub struct Runs {
    current: Option<Run>,
    /// The optional tasks that the run has named, which are required for as long as it is on.
    made_required: BTreeSet<TaskId>,
    /// Whether the run has finished the list, whose check then ends with the run.
    has_finished_list: bool,
    /// The id of the newest entry whose cost has been counted.
    costed_up_to: String,
    /// Whether someone has asked for a compaction since the agent last started.
    was_compacted: bool,
    /// Whether this tool has stopped the agent, which leaves an empty answer.
    has_aborted: bool,
    has_succeeded: bool,
}

impl Runs {
    pub fn current(&self) -> Option<&Run> {
        self.current.as_ref()
    }

    pub fn current_mut(&mut self) -> Option<&mut Run> {
        self.current.as_mut()
    }
}

impl Session {
    /// Starts a run, and returns its first message. A busy agent gets that when it next stops.
    pub(super) fn start_run(
        &mut self,
        options: Options,
        scope: Scope,
        host: &impl Host,
    ) -> Result<Option<RunMessage>, Refusal> {
        let made_required = scope.optional_but_named(self.plan());
        let waits_for_model = |task: &Task| {
            task.status == Status::Waiting && matches!(task.waiting_by, Author::Model | Author::Tool)
        };
        self.change(Occasion::Upkeep, host, |draft, _| {
            set_optional(&made_required, false, draft);
            // A parent that waits would hold its sub-tasks, even from outside the scope.
            let covered = draft.open_tasks().filter(|task| scope.covers(task, draft));
            let with_parents = covered.flat_map(|task| draft.parents(task).chain([task]));
            let to_retry: BTreeSet<TaskId> =
                with_parents.filter(|task| waits_for_model(task)).map(|task| task.id).collect();
            for id in to_retry {
                draft.edit(id, |task| task.set_status(Status::Pending));
            }
            Ok(())
        })?;
        let run = Run::start(options, scope, self.plan(), host.now());
        let costed_up_to = host.branch().next().map(|entry| entry.text("id")).unwrap_or_default();
        self.runs = Runs { current: Some(run), made_required, costed_up_to, ..Runs::default() };
        self.effects.redraw = true;
        Ok(if self.screen.is_agent_working() { None } else { self.send_on(host) })
    }

    pub fn is_run_on(&self) -> bool {
        self.runs.current.is_some()
    }

    pub(super) fn follow_run(&mut self, delta: &Delta) {
        let Some(run) = &mut self.runs.current else { return };
        run.follow(self.ledger.plan(), delta);
        self.runs.has_finished_list |= delta.finished;
        if self.host_info.mode.has_someone_to_ask() {
            return;
        }
        for change in delta.changes.iter().filter(|change| run.tasks().contains(&change.after.id)) {
            if change.new_status().is_some_and(|status| !status.is_open() || status == Status::Waiting) {
                self.effects.tell(Level::Info, closing_line(&change.after));
            }
        }
    }

    /// How many milliseconds to wait before the turn that is starting.
    pub fn turn_starting(&mut self, host: &impl Host) -> u32 {
        self.model.tools.begin_turn();
        self.model.fresh.begin_turn();
        let retry = self.runs.current().and_then(Run::retry);
        retry.map_or(0, |(_, retry_at)| retry_at.since(host.now()).as_millis() as u32)
    }

    /// The wait that `turn_starting` asked for is over.
    pub fn wait_ended(&mut self) {
        if let Some(run) = &mut self.runs.current {
            run.wait_ended();
            self.effects.redraw = true;
        }
    }

    pub fn turn_ended(&mut self, end: &TurnEnd, host: &impl Host) -> AfterTurn {
        if end.outcome != "completed" {
            return if self.runs.has_aborted { AfterTurn::OmitAnswer } else { AfterTurn::Nothing };
        }
        let turn = self.model.tools.end_turn(end.calls, end.errors);
        self.count_cost(host);
        let Some(run) = &mut self.runs.current else { return AfterTurn::Nothing };
        if let Some(ending) = run.turn_ended(turn, self.ledger.plan(), host.now()) {
            self.end_run(&ending, host);
            if end.calls > 0 {
                self.abort_agent();
            }
        }
        if self.may_start_fresh() { AfterTurn::MayStartFresh } else { AfterTurn::Nothing }
    }

    /// The agent is about to settle.
    pub fn agent_stopping(&mut self, settling: &Settling, host: &impl Host) -> AfterStop {
        let stop = match settling.outcome.as_str() {
            _ if settling.goes_on => return AfterStop::Settle,
            "completed" if settling.ends_in_result && self.model.tools.was_blocked() => Stop::Blocked,
            "completed" => Stop::Answered,
            "error" => Stop::ProviderError { error: Line::new(&settling.error), may_pass: settling.may_pass },
            _ => return AfterStop::Settle,
        };
        self.after_stop(stop, host)
    }

    /// Someone has had the context compacted, or tried to. Pi stops the agent for that as it does for Escape.
    pub fn compaction_ended(&mut self, reason: &str) {
        self.runs.was_compacted |= reason == "manual";
    }

    /// The agent is idle although a run is on. Returns the message that sends it on, unless it was interrupted.
    pub fn agent_idle(&mut self, host: &impl Host) -> Option<RunMessage> {
        self.agent_settled();
        if std::mem::take(&mut self.runs.was_compacted) {
            self.runs.current_mut()?.was_held_up();
            return self.send_on(host);
        }
        self.end_run(&Ending::Interrupted, host);
        None
    }

    pub fn agent_started(&mut self) {
        (self.runs.was_compacted, self.runs.has_aborted) = (false, false);
        self.screen.set_agent_working(true);
        self.effects.redraw = true;
    }

    pub fn agent_settled(&mut self) {
        self.model.tools.begin_turn();
        self.screen.set_agent_working(false);
        self.effects.redraw = true;
        self.notice_if_saved();
    }

    /// `source` is Pi's word for where a message came from.
    pub fn message_sent(&mut self, source: &str, host: &impl Host) {
        if source != "extension" {
            self.end_run(&Ending::PersonWrote, host);
        }
    }

    /// `/todos stop` lets the agent finish what it is doing, unless that is only waiting.
    pub(super) fn stop_run(&mut self, host: &impl Host) {
        if self.runs.current().and_then(Run::retry).is_some() {
            self.abort_agent();
        }
        self.end_run(&Ending::PersonStopped, host);
    }

    fn abort_agent(&mut self) {
        self.runs.has_aborted = true;
        self.effects.abort = true;
    }

    fn send_on(&mut self, host: &impl Host) -> Option<RunMessage> {
        match self.after_stop(Stop::Answered, host) {
            AfterStop::Send { message } => Some(message),
            AfterStop::Settle | AfterStop::Retry => None,
        }
    }

    fn after_stop(&mut self, mut stop: Stop, host: &impl Host) -> AfterStop {
        if self.runs.current.is_none() {
            return AfterStop::Settle;
        }
        self.sync(host);
        self.effects.redraw = true;
        let is_in_step = self.file_troubles(self.plan()).is_empty();
        while let Some(run) = &mut self.runs.current {
            let next = if is_in_step {
                run.agent_stopped(stop, self.ledger.plan(), host.now())
            } else {
                Next::End(Ending::FileOutOfStep)
            };
            match next {
                Next::SendOn(task) => {
                    return self
                        .run_message(task, host)
                        .map_or(AfterStop::Settle, |message| AfterStop::Send { message });
                }
                Next::GiveUp(give_up) => self.give_up(give_up, host),
                Next::Retry => {
                    self.tell_of_retry();
                    return AfterStop::Retry;
                }
                Next::End(ending) => self.end_run(&ending, host),
            }
            stop = Stop::Answered;
        }
        AfterStop::Settle
    }

    fn run_message(&mut self, id: TaskId, host: &impl Host) -> Option<RunMessage> {
        self.catch_up_on_context(host);
        let whole = self.hand_over(memo::run_verb(&self.plan()[id]), id);
        let details = RunMessageDetails { whole: whole.iter().map(|_| id).collect() };
        let content = memo::run_message(&self.plan()[id], whole, self.runs.current()?, self.plan());
        Some(RunMessage { custom_type: RUN_MESSAGE, content, display: true, details })
    }

    /// With a screen, the widget shows the wait.
    fn tell_of_retry(&mut self) {
        if let Some((error, at)) =
            self.runs.current().and_then(Run::retry).filter(|_| !self.host_info.mode.has_someone_to_ask())
        {
            self.effects.tell(
                Level::Info,
                format!(
                    "The provider failed with \"{error}\". The run tries again at {}.",
                    at.time_to_the_second()
                ),
            );
        }
    }

    pub(super) fn give_up(&mut self, give_up: GiveUp, host: &impl Host) {
        let outcome = self.change(Occasion::Upkeep, host, |draft, _| {
            draft.edit(give_up.task, |task| {
                task.set_status(Status::Waiting);
                task.note = give_up.note_after(&task.note);
            });
            Ok(())
        });
        if outcome.is_err() {
            self.end_run(&Ending::NotSaved, host);
        }
    }
}

fn set_optional(tasks: &BTreeSet<TaskId>, optional: bool, draft: &mut Draft) {
    for &id in tasks {
        draft.edit(id, |task| task.optional = optional);
    }
}
