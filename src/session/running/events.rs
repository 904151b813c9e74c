//! What Pi says of the agent's loop, and what it is told to do next.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::plan::TaskId;

/// The end of one of the model's turns.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TurnEnd {
    /// Pi's word: `completed`, `aborted` or `error`.
    pub outcome: String,
    /// How many calls the answer made, and how many of their results are errors.
    pub calls: usize,
    pub errors: usize,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum AfterTurn {
    Nothing,
    /// Take the turn's answer out of the context, or `pi -p` would fail because of it.
    OmitAnswer,
    /// Offer the context to `start_fresh`.
    MayStartFresh,
}

/// How the agent has come to a stop.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Settling {
    /// Pi's word: `completed`, `aborted` or `error`.
    pub outcome: String,
    /// Whether the last message is a tool's result, as it is when a tool has ended the turn.
    pub ends_in_result: bool,
    /// Whether a queued message or another extension makes the agent go on anyway.
    pub goes_on: bool,
    /// The provider's words, and whether Pi takes them for a rate limit, an overload or a network error.
    pub error: String,
    pub may_pass: bool,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum AfterStop {
    Settle,
    Send {
        message: RunMessage,
    },
    /// Take the failed answer out of the context, and go on.
    Retry,
}

/// A custom message for Pi to send.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RunMessage {
    pub custom_type: &'static str,
    pub content: String,
    pub display: bool,
    pub details: RunMessageDetails,
}

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct RunMessageDetails {
    /// The tasks that the message gives whole.
    pub whole: Vec<TaskId>,
}
