//! `apply` and `fromMarkdown`: plans that are in no session. Nothing here runs a check or touches the disk.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::archive::plan_of;
use crate::call;
use crate::call::intent::Intent;
use crate::checklist::{Checklist, Dialect};
use crate::journal::PLAN_ENTRY;
use crate::ledger::Ledger;
use crate::limits::{MAX_INPUT_BYTES, OverLimit};
use crate::plan::{Author, Plan};
use crate::refusal::Refusal;
use crate::reply::Outcome;
use crate::sync::read_task_file;

#[derive(Serialize, JsonSchema)]
pub struct Applied {
    /// What the model would read.
    pub text: String,
    /// What to append to the session. Absent when nothing changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<Entry>,
}

/// A custom entry of a Pi session.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    #[schemars(extend("const" = "custom"))]
    r#type: &'static str,
    #[schemars(extend("const" = PLAN_ENTRY))]
    custom_type: &'static str,
    #[schemars(extend("tsType" = "{ v: number; [key: string]: Json }"))]
    pub data: Box<RawValue>,
}

pub fn apply(ledger: &mut Ledger, arguments: &str) -> Result<Applied, Refusal> {
    let call = call::read(arguments)?;
    let mut entry = None;
    let keep = |data: &str| {
        let data = RawValue::from_string(data.to_owned()).map_err(|error| error.to_string())?;
        entry = Some(Entry { r#type: "custom", custom_type: PLAN_ENTRY, data });
        Ok(())
    };
    let outcome = match call.intent() {
        Intent::Read(reading) => Outcome::read(&reading, &ledger.reader()),
        Intent::Write(writing) => ledger
            .propose_call(&writing, Author::Model.into())
            .and_then(|proposal| proposal.commit(keep))
            .map(Outcome::Changed),
    };
    match outcome {
        Ok(outcome) => Ok(Applied { text: outcome.text(ledger.plan()), entry }),
        Err(refusal) => Err(ledger.with_offer(refusal, &call, Author::Model.into())),
    }
}

/// The plan of a task file.
pub struct MarkdownPlan {
    pub plan: Plan,
    /// The marks that its export uses.
    pub dialect: Dialect,
    /// The lines that may not have been read as they were meant.
    pub warnings: Vec<String>,
}

impl MarkdownPlan {
    /// `path` only chooses the dialect, and names the text in an error.
    pub fn read(text: &str, path: Option<&str>) -> Result<Self, String> {
        let name = path.unwrap_or("The text");
        if text.len() > MAX_INPUT_BYTES {
            return Err(format!("{name} {}.", OverLimit::Bytes));
        }
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let dialect = Dialect::of_file(Path::new(path.unwrap_or_default()));
        Self::of(&read_task_file(text, dialect).map_err(|problem| problem.in_file(name))?, name)
    }

    pub(crate) fn of(checklist: &Checklist, name: &str) -> Result<Self, String> {
        let plan = plan_of(checklist).map_err(|problem| problem.in_file(name))?;
        let mut warnings = checklist.line_remarks("Not read");
        warnings.extend(checklist.faulty_check.iter().map(|fault| fault.in_file(name)));
        Ok(Self { plan, dialect: checklist.dialect, warnings })
    }
}
