//! `apply`: a call on a plan that is in no session. It runs no check.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::call;
use crate::call::intent::Intent;
use crate::journal::PLAN_ENTRY;
use crate::ledger::Ledger;
use crate::plan::Author;
use crate::refusal::Refusal;
use crate::reply::Outcome;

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
