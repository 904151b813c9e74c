//! Connects a [`Run`] to the agent's loop. Only the person starts one.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::commit::Occasion;
use super::{Host, Level, Mode, Session};
use crate::journal::{REPORT_ENTRY, RUN_MESSAGE, SavedReport};
use crate::json::{JsonView, stringify};
use crate::memo;
use crate::plan::{Author, Delta, Draft, Link, Plan, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::run::{Ending, GiveUp, Next, Options, Report, Run, Scope, Stop, Surroundings, closing_line};
use crate::text::Line;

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

/// The end of one of the model's turns.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TurnEnd {
    /// Pi's word: `completed`, `aborted` or `error`.
    pub outcome: String,
    /// How many calls the answer made, and how many of their results are errors.
    pub calls: usize,
    pub errors: usize,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum AfterTurn {
    Nothing,
    /// Take the turn's answer out of the context, or `pi -p` would fail because of it.
    OmitAnswer,
    /// Offer the context to `start_fresh`.
    MayStartFresh,
}

/// How the agent has come to a stop.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Settling {
    /// Pi's word: `completed`, `aborted` or `error`.
    pub outcome: String,
    /// Whether the last message is a tool's result, as it is when a tool has ended the turn.
    pub ends_in_result: bool,
    /// Whether a queued message or another extension makes the agent go on anyway.
    pub goes_on: bool,
    /// The provider's words, and whether Pi takes them for a rate limit, an overload or a network error.
    pub error: String,
    pub may_pass: bool,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum AfterStop {
    Settle,
    Send {
        message: RunMessage,
    },
    /// Take the failed answer out of the context, and go on.
    Retry,
}

/// A custom message for Pi to send.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunMessage {
    pub custom_type: &'static str,
    pub content: String,
    pub display: bool,
    pub details: RunMessageDetails,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct RunMessageDetails {
    /// The tasks that the message gives whole.
    pub whole: Vec<TaskId>,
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

    /// `pi -p` fails if its last message is an answer that broke off, so after a success another message has to come last.
    pub fn closing_message(&self, host: &impl Host) -> Option<RunMessage> {
        let last = host.branch().find_map(|entry| entry.get("message"))?;
        let broke_off = matches!(last.text("stopReason").as_str(), "error" | "aborted" | "length");
        (self.runs.has_succeeded && broke_off).then(|| RunMessage {
            custom_type: REPORT_ENTRY,
            content: memo::memo(&["The run has succeeded.".into()]),
            display: false,
            details: RunMessageDetails { whole: Vec::new() },
        })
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

    pub(super) fn end_run(&mut self, ending: &Ending, host: &impl Host) {
        if self.runs.current.is_none() {
            return;
        }
        self.sync(host);
        self.report_run(ending, host);
        let made_required = std::mem::take(&mut self.runs.made_required);
        let has_finished_list = self.runs.has_finished_list;
        // If this is not saved, the tasks stay required and the check stays on, which loses nothing.
        let _ = self.change(Occasion::Upkeep, host, |draft, _| {
            set_optional(&made_required, true, draft);
            if has_finished_list && draft.list().finished {
                draft.end_check_of_finished_list();
            }
            Ok(())
        });
    }

    /// Ends the run without touching the session, which may be on another branch by now.
    pub(super) fn report_run(&mut self, ending: &Ending, host: &impl Host) {
        if self.is_run_on() {
            self.report_run_of(&self.plan().clone(), ending, host);
        }
    }

    /// `plan` is the one that the run was of.
    pub(super) fn report_run_of(&mut self, plan: &Plan, ending: &Ending, host: &impl Host) {
        if *ending != Ending::LeftBranch {
            self.count_cost(host);
        }
        let is_unattended = !self.host_info.mode.has_someone_to_ask();
        let session_file = self.host_info.session_file.as_ref().filter(|file| is_unattended && file.exists());
        let session_file = session_file.map(|file| file.to_string_lossy().into_owned());
        let around = Surroundings { now: host.now(), file_troubles: self.file_troubles(plan), session_file };
        let Some(run) = self.runs.current.take() else { return };
        let report = run.report(ending, plan, &around);
        self.tell_report(&report, ending, host);
        self.runs.has_succeeded = report.success;
        if !report.success {
            self.fail_job();
        }
        self.effects.report = Some(report.into());
        self.effects.redraw = true;
    }

    /// The terminal draws the saved report, which outlasts both the next notice and a restart.
    fn tell_report(&mut self, report: &Report, ending: &Ending, host: &impl Host) {
        let saved = stringify(&SavedReport { success: report.success, text: report.text.clone() });
        let is_saved = *ending != Ending::LeftBranch && host.append(REPORT_ENTRY, &saved).is_ok();
        if is_saved && self.host_info.mode == Mode::Tui {
            return;
        }
        let was_asked_for =
            matches!(ending, Ending::PersonWrote | Ending::PersonStopped | Ending::Interrupted);
        let level = if report.success || was_asked_for { Level::Info } else { Level::Warning };
        self.effects.tell(level, report.text.clone());
    }

    /// What is wrong with each file that holds a task of the run.
    fn file_troubles(&self, plan: &Plan) -> Vec<String> {
        let Some(run) = self.runs.current() else { return Vec::new() };
        let is_of_run = |link: &&Link| {
            run.options.what.is_empty() || run.tasks().iter().any(|&id| link.position(id).is_some())
        };
        plan.followed()
            .filter(is_of_run)
            .filter_map(|link| self.watches.trouble_with(&link.file).cloned())
            .collect()
    }

    /// Adds what the entries since the last count have cost, as Pi's footer does.
    fn count_cost(&mut self, host: &impl Host) {
        let Some(run) = &mut self.runs.current else { return };
        let mut newest = None;
        for entry in host.branch() {
            let id = entry.text("id");
            if id == self.runs.costed_up_to {
                break;
            }
            newest.get_or_insert(id);
            let usage = entry.get("message").unwrap_or(entry).get("usage");
            run.add_cost(usage.and_then(|usage| usage.get("cost")?.get("total")?.as_number()).unwrap_or(0.0));
        }
        if let Some(id) = newest {
            self.runs.costed_up_to = id;
        }
    }
}

fn set_optional(tasks: &BTreeSet<TaskId>, optional: bool, draft: &mut Draft) {
    for &id in tasks {
        draft.edit(id, |task| task.optional = optional);
    }
}
