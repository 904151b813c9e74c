//! A call of the tool, from its raw arguments to its answer.

use schemars::JsonSchema;
use serde::Serialize;

use super::checks::{CHECK_TIMEOUT_SECONDS, Checking};
use crate::call::intent::Intent;
use crate::call::{self, Call};
use crate::journal::{Card, PLAN_ENTRY};
use crate::json::{JsonView, stringify};
use crate::plan::Author;
use crate::refusal::{Code, Refusal};
use crate::reply::{Mirror, Outcome, ResultData};
use crate::session::{Host, Mode, Session};
use crate::text::Text;

/// A call that Pi blocks is never executed, so what was prepared for it must not pile up.
const MAX_PREPARED: usize = 32;
/// Pi's tool for scripts that the model writes.
const CODEMODE: &str = "codemode";

/// Where a call comes from.
#[derive(Clone, Copy)]
pub enum Caller {
    /// Pi's tool. `is_nested` when a script or another tool made the call, and `is_serial` as it was registered then.
    Tool { is_nested: bool, is_serial: bool },
    /// `todo:request`, which runs no check.
    Extension,
}

/// How far a call has come.
pub enum Step {
    Done {
        call: Box<Call>,
        outcome: Outcome,
    },
    Refused {
        refusal: Refusal,
        terminate: bool,
    },
    /// The call goes on when `check_finished` is told what came of this command.
    Check {
        ticket: u32,
        command: Text,
    },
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
        command: &'a str,
        timeout: u32,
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
        let call = call::read(arguments)?;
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
        if let Intent::Read(reading) = call.intent() {
            let outcome = Outcome::read(&reading, &self.ledger.reader());
            return match outcome {
                Ok(outcome) => Step::Done { call: call.into(), outcome },
                Err(refusal) => self.refuse(refusal, &call, caller),
            };
        }
        self.advance(Checking::new(call, caller), host)
    }

    /// Tries the call on the plan as it is now, and commits it once every check that it needs has passed.
    pub(super) fn advance(&mut self, mut checking: Checking, host: &impl Host) -> Step {
        match self.try_change(&mut checking, host) {
            Ok(Some(outcome)) => Step::Done { call: checking.call.into(), outcome },
            Ok(None) => self.start_check(checking, host),
            Err(refusal) => self.refuse(refusal, &checking.call, checking.caller),
        }
    }

    /// `None` while a check is due.
    fn try_change(&mut self, checking: &mut Checking, host: &impl Host) -> Result<Option<Outcome>, Refusal> {
        let author = checking.caller.author();
        if author == Author::Model {
            self.model.unseen.guard_ids(&checking.call, self.ledger.plan())?;
        }
        let conflicts = self.model.unseen.conflicts(self.ledger.plan());
        let Intent::Write(writing) = checking.call.intent() else { return Ok(None) };
        let mut proposal = self.ledger.propose_call(&writing, author)?;
        if author == Author::Model {
            conflicts.guard(proposal.delta())?;
            let to_check = proposal.tasks_to_check();
            if checking.find_due(proposal.draft(), &to_check) {
                return Ok(None);
            }
            proposal.mark_checked(&to_check);
        }
        let delta = proposal.commit(|data| host.append(PLAN_ENTRY, data))?;
        self.follow(&delta);
        let is_nested = matches!(checking.caller, Caller::Tool { is_nested: true, .. });
        if is_nested && !delta.is_empty() && !tools_in_batch(host).iter().any(|name| name == CODEMODE) {
            self.model.unseen.follow_other_tool(self.ledger.plan(), &delta);
        }
        self.person.follow_others(&delta);
        self.report_to_person(&delta, host);
        Ok(Some(Outcome::Changed(delta)))
    }

    pub(super) fn refuse(&mut self, refusal: Refusal, call: &Call, caller: Caller) -> Step {
        let Caller::Tool { is_nested, .. } = caller else {
            return self.ledger.with_offer(refusal, call, Author::Extension).into();
        };
        let refusal = self.model.unseen.conflicts(self.ledger.plan()).explain(refusal);
        // A script may keep its errors to itself.
        if matches!(refusal, Refusal::Unseen(_)) && !is_nested {
            self.model.unseen.told_by_refusal();
        }
        self.ledger.with_offer(refusal, call, Author::Model).into()
    }

    pub fn describe<'a>(&'a self, step: &'a Step) -> StepData<'a> {
        let plan = self.plan();
        match step {
            Step::Done { call, outcome } => StepData::Done {
                text: outcome.text(plan),
                details: outcome.card(plan),
                data: outcome.data(plan),
                mirror: (self.host_info.mode == Mode::Rpc).then(|| Mirror::new(plan, call)),
            },
            Step::Refused { refusal, terminate } => {
                StepData::Refused { code: refusal.code(), text: refusal.for_model(), terminate: *terminate }
            }
            Step::Check { ticket, command } => {
                StepData::Check { ticket: *ticket, command, timeout: CHECK_TIMEOUT_SECONDS }
            }
        }
    }
}

impl Caller {
    fn author(self) -> Author {
        match self {
            Self::Tool { .. } => Author::Model,
            Self::Extension => Author::Extension,
        }
    }
}

/// The names of the tools that the model's latest answer calls.
pub(super) fn tools_in_batch(host: &impl Host) -> Vec<String> {
    let mut messages = host.branch().filter_map(|entry| entry.get("message"));
    let answer = messages.find(|message| message.text("role") == "assistant");
    let parts =
        answer.and_then(|answer| answer.get("content")).map(|content| content.items()).unwrap_or_default();
    parts.iter().filter(|part| part.text("type") == "toolCall").map(|part| part.text("name")).collect()
}
