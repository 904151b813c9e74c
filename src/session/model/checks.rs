//! When a check runs, and what its outcome means. Pi's `bash` tool does the running.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::calls::{Caller, Step, tools_in_batch};
use crate::call::Call;
use crate::journal::{CHECK_ENTRY, CheckRun, TOOL_NAME};
use crate::json::stringify;
use crate::plan::{Draft, Mention, TaskId};
use crate::refusal::Refusal;
use crate::session::run::Ending;
use crate::session::{Host, Session};
use crate::text::{Line, Text};

pub const CHECK_TIMEOUT_SECONDS: u32 = 600;
const MAX_OUTPUT_BYTES: usize = 2_000;

/// A call on its way through the checks of the tasks that it completes.
pub struct Checking {
    pub call: Call,
    pub caller: Caller,
    passed: HashSet<Text>,
    due: Option<Due>,
}

/// A command, and the tasks whose check it is.
struct Due {
    command: Text,
    first_task: Mention,
    tasks: Vec<TaskId>,
}

/// What Pi's `bash` tool returned.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CheckOutcome {
    pub is_error: bool,
    /// Absent where the command did not run to its end, or a replacement for `bash` does not say.
    pub exit_code: Option<i64>,
    pub text: String,
    pub aborted: bool,
    pub terminate: bool,
}

impl Checking {
    pub fn new(call: Call, caller: Caller) -> Self {
        Self { call, caller, passed: HashSet::new(), due: None }
    }

    /// Whether one of these tasks has a check that has not passed in this call.
    pub fn find_due(&mut self, draft: &Draft, tasks: &[TaskId]) -> bool {
        let first = tasks.iter().map(|&id| &draft[id]).find(|task| !self.passed.contains(&task.check));
        self.due = first.map(|first| Due {
            command: first.check.clone(),
            first_task: draft.mention(first),
            tasks: tasks.iter().copied().filter(|&id| draft[id].check == first.check).collect(),
        });
        self.due.is_some()
    }
}

impl Session {
    pub(super) fn start_check(&mut self, checking: Checking, host: &impl Host) -> Step {
        let Some(due) = &checking.due else { return self.advance(checking, host) };
        if self.would_race(checking.caller, host) {
            return Refusal::CheckInParallel(due.first_task.clone()).into();
        }
        self.screen.check_started(due.first_task.id, &due.command);
        self.effects.redraw = true;
        self.model.last_ticket += 1;
        let step = Step::Check { ticket: self.model.last_ticket, command: due.command.clone() };
        self.model.checking.insert(self.model.last_ticket, checking);
        step
    }

    /// Pi makes a batch serial only if it has a call of this tool, registered as serial before the model answered.
    fn would_race(&self, caller: Caller, host: &impl Host) -> bool {
        let batch = tools_in_batch(host);
        let is_serial = match caller {
            Caller::Tool { is_nested: false, is_serial } => is_serial,
            _ => self.model.was_serial_at_request && batch.iter().any(|name| name == TOOL_NAME),
        };
        batch.len() > 1 && !is_serial
    }

    /// Goes on with the call that asked for a check.
    pub fn check_finished(&mut self, ticket: u32, outcome: &CheckOutcome, host: &impl Host) -> Step {
        let waiting = self.model.checking.remove(&ticket);
        let Some(Checking { call, caller, mut passed, due: Some(due) }) = waiting else {
            return Refusal::NotSaved("the session moved to another branch while the check ran.".into())
                .into();
        };
        let failure = outcome.failure();
        let run = CheckRun {
            era: self.plan().era(),
            tasks: due.tasks,
            command: due.command.clone(),
            passed: failure.is_none(),
            outcome: Line::new(failure.as_deref().unwrap_or("passed")),
        };
        self.screen.check_ended(&run, failure.is_some() && !outcome.aborted && !due.first_task.is_new);
        self.effects.redraw = true;
        if let Err(reason) = host.append(CHECK_ENTRY, &stringify(&run)) {
            return Refusal::NotSaved(reason).into();
        }

        let Some(failure) = failure else {
            passed.insert(due.command);
            return self.advance(Checking { call, caller, passed, due: None }, host);
        };
        for &id in &run.tasks {
            if !due.first_task.is_new && self.plan().task(id).is_some_and(|task| task.check != due.command) {
                self.model.failed_unstored_checks.insert(id, due.command.clone());
            }
        }
        if outcome.terminate {
            self.end_run(Ending::Gate);
        }
        let refusal = Refusal::CheckNotPassed {
            task: due.first_task,
            command: due.command.to_string(),
            outcome: failure,
            output: end_of_output(&outcome.text),
        };
        Step::Refused { refusal, terminate: outcome.terminate }
    }
}

impl CheckOutcome {
    /// What went wrong, in words that follow "the check". `None` if it passed.
    fn failure(&self) -> Option<String> {
        let words = match self.exit_code {
            _ if self.aborted => "was interrupted",
            Some(code) if code != 0 => return Some(format!("failed with exit code {code}")),
            _ if !self.is_error => return None,
            _ if self.text.contains("timed out after") => "did not end within 10 minutes",
            _ if self.text.starts_with("Tool bash not found") => {
                "could not run, because the bash tool is off"
            }
            _ => "was blocked or could not run",
        };
        Some(words.into())
    }
}

/// The last lines, each marked as quoted so that none can pass for the tool's own words.
fn end_of_output(output: &str) -> String {
    let output = output.rsplit_once("\n\nCommand exited with code").map_or(output, |(output, _)| output);
    let output = Text::new(tail(output, 4 * MAX_OUTPUT_BYTES));
    let mut quoted = String::new();
    for line in output.lines().rev().filter(|line| !line.is_empty()) {
        let Some(bytes_left) = MAX_OUTPUT_BYTES.checked_sub(quoted.len() + "> \n".len()) else { break };
        if line.len() > bytes_left && !quoted.is_empty() {
            break;
        }
        quoted.insert_str(0, &format!("> {}\n", tail(line, bytes_left)));
    }
    quoted
}

fn tail(text: &str, max_bytes: usize) -> &str {
    let start = (text.len().saturating_sub(max_bytes)..).find(|&at| text.is_char_boundary(at));
    &text[start.unwrap_or(text.len())..]
}
