//! The binding, and the only module that knows of Node. It converts and delegates.
//!
//! Structured values cross as one JSON string, and lines as one joined string, because both beat objects. A refusal
//! crosses as a value, `{ refused: { code, text } }`, so that a throw always means a fault.

mod api;
mod branch;
mod reclaim;
mod session;

use std::cell::{RefCell, RefMut};

use napi::{Error, Result};
use napi_derive::napi;
use serde_json::json;

use crate::refusal::Refusal;
use crate::reply::{self, Audience};

#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

/// The tool as Pi is told of it.
#[napi(catch_unwind)]
pub fn declaration() -> String {
    let tool = json!({
        "description": reply::DESCRIPTION,
        "promptSnippet": reply::SNIPPET,
        "promptGuidelines": reply::GUIDELINES,
        "parameters": crate::request::schema(),
        "outputSchema": reply::output_schema(),
    });
    tool.to_string()
}

fn or_refusal(outcome: std::result::Result<String, Refusal>) -> String {
    outcome.unwrap_or_else(|refusal| {
        json!({ "refused": { "code": refusal.code(), "text": refusal.text(Audience::Model) } }).to_string()
    })
}

/// JavaScript that runs during a call, such as a listener for new entries, may call back in.
fn exclusive<T>(cell: &RefCell<T>) -> Result<RefMut<'_, T>> {
    cell.try_borrow_mut().map_err(|_| Error::from_reason("The plan is in the middle of another change."))
}
