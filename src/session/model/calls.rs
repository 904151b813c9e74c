//! A call of the tool, from its raw arguments to its answer.

use schemars::JsonSchema;
use serde::Serialize;

use super::checks::{Caller, PendingCall, ShellCall};
use super::proof::{Due, next_due};
use super::tools::is_nested;
use super::verdict::{CHECK_TIMEOUT, CheckOutcome};
use crate::call::intent::{Intent, Writing};
use crate::call::{self, Call};
use crate::change;
use crate::journal::Card;
use crate::json::{JsonView, stringify};
use crate::plan::{Author, Delta, TaskId};
use crate::refusal::{Code, Refusal};
use crate::reply::{Mirror, Outcome, ResultData};
use crate::session::commit::Occasion;
use crate::session::{Host, Mode, Session};
use crate::text::{clip, listing, quoted};

/// A call that Pi blocks is never executed, so what was prepared for it must not pile up.
const MAX_PREPARED: usize = 32;
/// Pi's tool for scripts that the model writes.
const CODEMODE: &str = "codemode";

/// How far a call has come.
pub enum Step {
    Done(Box<Done>),
    Refused {
        refusal: Refusal,
        terminate: bool,
    },
    /// The call goes on when `check_finished` is told what came of this.
    Check(ShellCall),
}

pub struct Done {
    call: Call,
    outcome: Outcome,
    /// What the session adds to the result, and the tasks that this gives whole.
    lines: Vec<String>,
    whole: Vec<TaskId>,
}

/// Why a change is not made, or not yet.
enum Objection {
    Refused(Refusal),
    Check(Due),
}

impl From<Refusal> for Objection {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

/// A [`Step`] as Pi needs it.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum StepData<'a> {
    Done {
        text: String,
        #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
        details: Card,
        data: ResultData<'a>,
        /// In RPC mode, more `details`, which are for the client and are not to be saved.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
        mirror: Option<Mirror<'a>>,
    },
    Refused {
        code: Code,
        text: String,
        /// Whether a gate asked for the agent to stop.
        terminate: bool,
    },
    Check {
        ticket: u32,
        tool: &'a str,
        command: &'a str,
        /// In seconds.
        timeout: u64,
    },
}

impl From<Refusal> for Step {
    fn from(refusal: Refusal) -> Self {
        Self::Refused { refusal, terminate: false }
    }
}

impl Session {
    /// Reads raw arguments ahead of Pi's validation, and returns the call as JSON.
    pub fn prepare(&mut self, arguments: &str) -> Result<String, Refusal> {
        // Even a call that is refused shows that the model has the plan in mind.
        self.model.reminders.tool_was_called();
        let call = call::read(arguments).inspect_err(|_| self.model.tools.todo_was_refused())?;
        let json = stringify(&call);
        if self.model.prepared.len() == MAX_PREPARED {
            self.model.prepared.pop_front();
        }
        self.model.prepared.push_back((json.clone(), call));
        Ok(json)
    }

    /// Runs a call. It is read again only if it is not as `prepare` left it, for another extension may have changed it.
    pub fn call(&mut self, json: &str, caller: Caller, host: &impl Host) -> Step {
        let position = self.model.prepared.iter().position(|(prepared, _)| prepared == json);
        let call = match position.and_then(|at| self.model.prepared.remove(at)) {
            Some((_, call)) => call,
            None => match call::read(json) {
                Ok(call) => call,
                Err(malformed) => return Refusal::from(malformed).into(),
            },
        };
        self.advance(PendingCall { call, caller, passed: Default::default(), repeated: Vec::new() }, host)
    }

    /// Goes on with the call that asked for a check.
    pub fn check_finished(&mut self, ticket: u32, outcome: &CheckOutcome, host: &impl Host) -> Step {
        match self.finish_check(ticket, outcome, host) {
            Ok(pending) => self.advance(pending, host),
            Err(refusal) => {
                self.model.tools.todo_was_refused();
                Step::Refused { refusal, terminate: outcome.terminate }
            }
        }
    }

    /// Tries the call on the plan as it is now, and commits it once every check that it needs has passed.
    fn advance(&mut self, pending: PendingCall, host: &impl Host) -> Step {
        self.sync(host);
        let outcome = match pending.call.intent() {
            Intent::Read(reading) => Outcome::read(&reading, &self.ledger.reader()).map_err(Objection::from),
            Intent::Write(writing) => self.try_change(&writing, &pending, host).map(Outcome::Changed),
        };
        match outcome {
            Ok(outcome) => self.done(pending, outcome),
            Err(Objection::Refused(refusal)) => self.refuse(refusal, &pending.call, &pending.caller),
            Err(Objection::Check(due)) => {
                self.start_check(pending, due, host).map_or_else(Step::from, Step::Check)
            }
        }
    }

    fn try_change(
        &mut self,
        writing: &Writing,
        pending: &PendingCall,
        host: &impl Host,
    ) -> Result<Delta, Objection> {
        let Caller::Tool(id) = &pending.caller else {
            let occasion = Occasion::Call { author: Author::Extension, is_unseen: true };
            return Ok(self.change(occasion, host, |draft, _| change::apply(writing, draft))?);
        };
        let conflicts = self.model.knowledge.conflicts(self.ledger.plan());
        conflicts.guard_ids(&pending.call)?;
        let is_unseen = is_nested(id) && !tools_in_batch(host).iter().any(|name| name == CODEMODE);
        let occasion = Occasion::Call { author: Author::Model, is_unseen };
        self.commit(
            occasion,
            host,
            |draft, _| change::apply(writing, draft),
            |proposal, run| {
                let (draft, delta) = (proposal.draft(), proposal.delta());
                conflicts.guard(delta)?;
                if let Some(run) = run {
                    run.guard(draft, delta)?;
                }
                if let Some(due) = next_due(draft, delta, run, &pending.passed)? {
                    return Err(Objection::Check(due));
                }
                proposal.mark_checked();
                Ok(())
            },
        )
    }

    fn done(&mut self, PendingCall { call, caller, repeated, .. }: PendingCall, outcome: Outcome) -> Step {
        let mut done = Done { call, outcome, lines: Vec::new(), whole: Vec::new() };
        if !repeated.is_empty() {
            done.lines.push(format!(
                "The user's checks ran once more at the end, and still pass: {}",
                listing(&repeated, 5, |command| quoted(&clip(command, 200)))
            ));
        }
        // What a script is told, the model may never see.
        if let (Outcome::Changed(delta), Caller::Tool(id)) = (&done.outcome, caller)
            && !is_nested(&id)
        {
            done.whole = self.tell_what_is_next(delta, &mut done.lines);
        }
        Step::Done(done.into())
    }

    fn refuse(&mut self, mut refusal: Refusal, call: &Call, caller: &Caller) -> Step {
        let mut author = Author::Extension;
        if let Caller::Tool(id) = caller {
            author = Author::Model;
            refusal = self.model.knowledge.conflicts(self.ledger.plan()).explain(refusal);
            // A script may keep its errors to itself.
            if !is_nested(id) {
                self.model.tools.todo_was_refused();
                self.model.knowledge.was_refused_with(&refusal);
            }
        }
        let actor = Occasion::Call { author, is_unseen: false }.actor(self.runs.current());
        self.ledger.with_offer(refusal, call, actor).into()
    }

    pub fn describe<'a>(&'a self, step: &'a Step) -> StepData<'a> {
        let plan = self.plan();
        match step {
            Step::Done(done) => StepData::Done {
                text: done.lines.iter().fold(done.outcome.text(plan), |text, line| text + "\n" + line),
                details: Card { whole: done.whole.clone(), ..done.outcome.card(plan) },
                data: done.outcome.data(plan),
                mirror: (self.host_info.mode == Mode::Rpc).then(|| Mirror::new(plan, &done.call)),
            },
            Step::Refused { refusal, terminate } => {
                StepData::Refused { code: refusal.code(), text: refusal.for_model(), terminate: *terminate }
            }
            Step::Check(ShellCall { ticket, tool, script }) => {
                StepData::Check { ticket: *ticket, tool, command: script, timeout: CHECK_TIMEOUT.as_secs() }
            }
        }
    }
}

/// The names of the tools that the model's latest answer calls.
fn tools_in_batch(host: &impl Host) -> Vec<String> {
    let mut messages = host.branch().filter_map(|entry| entry.get("message"));
    let answer = messages.find(|message| message.text("role") == "assistant");
    let parts =
        answer.and_then(|answer| answer.get("content")).map(|content| content.items()).unwrap_or_default();
    parts.iter().filter(|part| part.text("type") == "toolCall").map(|part| part.text("name")).collect()
}
