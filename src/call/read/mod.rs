//! The forgiving reader. A call with one sensible reading is taken, and one with none or several is refused.
//!
//! The plan plays no part in this. Reading what the reader made gives the same call again.

mod actions;
mod budget;
mod edit;
mod listed_text;
mod object;
mod raw;
mod spelling;
mod tasks;
mod value;

use super::{Action, Call, Malformed};
use crate::limits::{MAX_INPUT_BYTES, OverLimit};
use budget::Budget;
use object::Object;
use raw::Raw;

type Result<T> = std::result::Result<T, Malformed>;

pub fn read(json: &str) -> Result<Call> {
    if json.len() > MAX_INPUT_BYTES {
        return Err(OverLimit::Bytes.into());
    }
    let budget = Budget::default();
    Raw::parse(json, |raw| raw.decoded(&mut |raw| actions::read_call(Object::open(raw, &budget)?)))
}

/// The action that a model means by `word`.
pub fn action_named(word: &str) -> Option<Action> {
    spelling::verb(word).map(|verb| verb.action)
}
