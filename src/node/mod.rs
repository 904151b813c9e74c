//! The binding, and the only module that knows of Node. It converts and delegates.
//!
//! Structured values cross as one typed JSON string, and lines as one joined string, because both beat objects. A
//! refusal crosses as a value, so that a throw always means a fault. `addon.d.ts` is generated from these signatures.

mod api;
mod host;
mod json;
mod reclaim;
mod session;

use std::cell::{RefCell, RefMut};

use napi::{Error, Result};
use napi_derive::napi;

use crate::cli::{self, Invocation, Printed};
use crate::journal;
use crate::json::stringify;
use crate::refusal::Refusal;
use crate::reply::Declaration;
use json::{Json, Parsed};

#[napi(object, object_from_js = false)]
pub struct Refused {
    #[napi(ts_type = "RefusalCode")]
    pub code: String,
    pub text: String,
}

impl From<Refusal> for Refused {
    fn from(refusal: Refusal) -> Self {
        Self { code: stringify(&refusal.code()).replace('"', ""), text: refusal.for_model() }
    }
}

/// The `customType` of each kind of entry and message that is drawn.
#[napi(object, object_from_js = false)]
pub struct CustomTypes {
    pub plan: &'static str,
    pub memo: &'static str,
    pub check: &'static str,
    pub fresh_start: &'static str,
    pub run_message: &'static str,
    pub report: &'static str,
    pub peer_record: &'static str,
}

#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

#[napi(catch_unwind)]
pub fn declaration() -> Json<Declaration> {
    Json::of(&Declaration::default())
}

#[napi(catch_unwind)]
pub fn custom_types() -> CustomTypes {
    CustomTypes {
        plan: journal::PLAN_ENTRY,
        memo: journal::MEMO_ENTRY,
        check: journal::CHECK_ENTRY,
        fresh_start: journal::FRESH_ENTRY,
        run_message: journal::RUN_MESSAGE,
        report: journal::REPORT_ENTRY,
        peer_record: journal::PEER_RECORD_ENTRY,
    }
}

/// Runs `pi-todo`.
#[napi(catch_unwind)]
pub fn cli(invocation: Parsed<Invocation>) -> Json<Printed> {
    Json::of(&cli::run(&invocation.0))
}

/// JavaScript that runs during a call, such as a listener for new entries, may call back in.
fn exclusive<T>(cell: &RefCell<T>) -> Result<RefMut<'_, T>> {
    cell.try_borrow_mut().map_err(|_| Error::from_reason("The plan is in the middle of another change."))
}
