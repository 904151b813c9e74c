//! Running the checks that a call needs. Pi's shell tool does the running, between `start_check` and `finish_check`.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use super::proof::Due;
use super::tools::{is_nested, is_within};
use super::verdict::{CheckOutcome, Observed};
use crate::call::Call;
use crate::journal::{CHECK_ENTRY, CheckRun};
use crate::json::stringify;
use crate::refusal::Refusal;
use crate::run::Ending;
use crate::session::host::NEEDS_NEWER_PI;
use crate::session::{Host, Session, ToolSource};
use crate::shell::Shell;
use crate::text::{Line, Text};
use crate::time::Moment;

/// Where a call comes from.
#[derive(Clone)]
pub enum Caller {
    /// Pi's tool, with the id of the call.
    Tool(String),
    /// `todo:request`, which runs no check.
    Extension,
}

/// A call on its way through the checks that it needs.
pub struct PendingCall {
    pub call: Call,
    pub caller: Caller,
    pub passed: HashSet<Text>,
    /// Those of `passed` that ran only because the list or the run is at its end.
    pub repeated: Vec<Text>,
}

pub struct RunningCheck {
    pending: PendingCall,
    due: Due,
    started: Moment,
    observed: Observed,
    /// Whether another call has been under way beside it, which may have changed what it tests.
    has_raced: bool,
}

/// What Pi is to run.
pub struct ShellCall {
    pub ticket: u32,
    pub tool: &'static str,
    pub script: String,
}

impl RunningCheck {
    fn call_id(&self) -> &str {
        match &self.pending.caller {
            Caller::Tool(id) => id,
            Caller::Extension => "",
        }
    }
}

impl Session {
    pub(super) fn start_check(
        &mut self,
        pending: PendingCall,
        due: Due,
        host: &impl Host,
    ) -> Result<ShellCall, Refusal> {
        if !self.host_info.can_run_checks() {
            return Err(not_passed(
                due,
                format!("could not run, because {NEEDS_NEWER_PI}"),
                String::new(),
                false,
            ));
        }
        let uses_powershell =
            host.tool(Shell::Bash.tool()).is_none() && host.tool(Shell::Powershell.tool()).is_some();
        let shell = if uses_powershell { Shell::Powershell } else { Shell::Bash };
        let needs_marker = host.tool(shell.tool()) != Some(ToolSource::Pi);
        let marker = needs_marker.then(|| format!("todo-check-{:x}", RandomState::new().hash_one(0)));
        let script = shell.script(&due.command, marker.as_deref());

        let observed = Observed { marker, ..Observed::default() };
        let check = RunningCheck { pending, due, started: host.now(), observed, has_raced: false };
        if self.model.tools.running().any(|id| self.races_with(&check, id)) {
            return Err(Refusal::CheckInParallel(check.due.task));
        }
        self.screen.check_started(check.due.completing.unwrap_or(check.due.task.id), &check.due.command);
        self.effects.redraw = true;
        self.model.last_ticket += 1;
        self.model.checking.insert(self.model.last_ticket, check);
        Ok(ShellCall { ticket: self.model.last_ticket, tool: shell.tool(), script })
    }

    /// Whether the call with this id is neither a check nor one that led to this check.
    fn races_with(&self, check: &RunningCheck, id: &str) -> bool {
        !is_within(check.call_id(), id)
            && !self.model.checking.values().any(|other| is_within(id, other.call_id()))
    }

    /// The model is about to use another tool. What has changed in a file by now is the person's doing.
    pub fn tool_starting(&mut self, id: &str, host: &impl Host) {
        self.sync(host);
        self.model.tools.started(id);
        let raced: Vec<u32> = self
            .model
            .checking
            .iter()
            .filter(|(_, check)| self.races_with(check, id))
            .map(|(&ticket, _)| ticket)
            .collect();
        for (_, check) in self.model.checking.iter_mut().filter(|(ticket, _)| raced.contains(ticket)) {
            check.has_raced = true;
        }
    }

    /// Another tool has run. What has changed in a file meanwhile is the model's doing.
    pub fn tool_ran(&mut self, id: &str, is_error: bool, exit_code: Option<i64>, host: &impl Host) {
        self.model.tools.ran(id, is_error);
        for check in self.model.checking.values_mut().filter(|check| is_within(id, check.call_id())) {
            (check.observed.ran, check.observed.exit_code) = (true, exit_code);
        }
        self.tool_ended(id, host);
    }

    /// Another tool's call is over, even if it was blocked or interrupted.
    pub fn tool_ended(&mut self, id: &str, host: &impl Host) {
        if self.model.tools.running().any(|running| running == id) {
            self.sync(host);
            self.model.tools.ended(id);
        }
    }

    /// Returns the call that asked for the check, if that has passed.
    pub(super) fn finish_check(
        &mut self,
        ticket: u32,
        outcome: &CheckOutcome,
        host: &impl Host,
    ) -> Result<PendingCall, Refusal> {
        let Some(RunningCheck { mut pending, due, started, mut observed, has_raced }) =
            self.model.checking.remove(&ticket)
        else {
            return Err(Refusal::NotSaved("the session moved to another branch while the check ran.".into()));
        };
        self.effects.redraw = true;
        self.screen.check_ended(&due.tasks, None);
        if has_raced && !outcome.terminate {
            return Err(Refusal::CheckInParallel(due.task));
        }
        observed.took = host.now().since(started);
        let failure = outcome.failure(&observed);
        let run = CheckRun {
            era: self.plan().era(),
            tasks: due.tasks.clone(),
            command: due.command.clone(),
            passed: failure.is_none(),
            outcome: Line::new(failure.as_deref().unwrap_or("passed")),
            nested: matches!(&pending.caller, Caller::Tool(id) if is_nested(id)),
        };
        host.append(CHECK_ENTRY, &stringify(&run)).map_err(Refusal::NotSaved)?;
        let Some(failure) = failure else {
            pending.repeated.extend(due.is_repeat.then(|| due.command.clone()));
            pending.passed.insert(due.command);
            return Ok(pending);
        };
        let is_given_up = !outcome.aborted && self.count_failure(&due, &failure, host);
        if outcome.terminate {
            self.end_run(&Ending::Gate, host);
        }
        Err(not_passed(due, failure, outcome.end_of_output(&observed), is_given_up))
    }

    /// True if the run has now given up on the task.
    fn count_failure(&mut self, due: &Due, failure: &str, host: &impl Host) -> bool {
        for &id in due.tasks.iter().filter(|_| !due.is_repeat) {
            if self
                .plan()
                .task(id)
                .is_some_and(|task| !task.commands().any(|command| *command == due.command))
            {
                self.model.failed_unstored_checks.insert(id, due.command.clone());
            }
        }
        let Some(task) =
            due.completing.filter(|&id| self.plan().task(id).is_some_and(|task| task.status.is_open()))
        else {
            return false;
        };
        self.screen.check_ended(&[], Some(task));
        let Some(give_up) =
            self.runs.current_mut().and_then(|run| run.check_failed(task, &due.command, failure))
        else {
            return false;
        };
        self.give_up(give_up, host);
        true
    }
}

fn not_passed(due: Due, outcome: String, output: String, is_given_up: bool) -> Refusal {
    Refusal::CheckNotPassed {
        task: due.task,
        command: due.command.to_string(),
        outcome,
        output,
        is_repeat: due.is_repeat,
        is_given_up,
    }
}
