//! Which entries of a Pi session hold a plan.

use super::{Flaw, PLAN_ENTRY};
use crate::json::JsonView;

pub const TOOL_NAME: &str = "todo";

/// Something on a branch that bears on its plan.
#[derive(Clone, Debug)]
pub enum Stored {
    /// The `data` of one of our entries.
    Entry(String),
    /// The `details` of a `todo` result, which may be another extension's whole plan.
    Snapshot(String),
    /// The branch was followed across a line that cannot be read.
    Gap(Flaw),
}

pub fn stored_in(entry: &impl JsonView) -> Option<Stored> {
    let Some(message) = entry.get("message") else {
        let is_ours = entry.text("customType") == PLAN_ENTRY && entry.text("type") == "custom";
        return is_ours
            .then(|| Stored::Entry(entry.get("data").map(|data| data.to_json()).unwrap_or_default()));
    };
    let details = message.get("details")?;
    // Our own `details` have `n`.
    let holds_plan =
        details.get("n").is_none() && (details.get("tasks").is_some() || details.get("state").is_some());
    let is_result = || message.text("toolName") == TOOL_NAME && message.text("role") == "toolResult";
    // `@pi9/todo` 0.1 stored only the phase that was viewed.
    if !holds_plan || !is_result() || message.flag("isError") || details.text("action") == "view" {
        return None;
    }
    Some(Stored::Snapshot(details.to_json()))
}
