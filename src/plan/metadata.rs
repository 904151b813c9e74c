//! Whatever JSON a caller keeps on a task.

use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::json::stringify;
use crate::limits::{MAX_METADATA_DEPTH, MAX_TEXT_CHARS, OverLimit, check_length};
use crate::text::{Line, Text};

type Keys = Map<String, Value>;

/// Whatever JSON the caller keeps on a task. In a call it merges, and `null` removes a key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Keys", into = "Keys")]
pub struct Metadata(Option<Rc<Keys>>);

impl Metadata {
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn merged(&self, update: &Self) -> Self {
        let mut keys = Keys::from(self.clone());
        keys.extend(Keys::from(update.clone()));
        keys.retain(|_, value| !value.is_null());
        keys.into()
    }

    pub fn check_limits(&self) -> Result<(), OverLimit> {
        let Some(keys) = &self.0 else { return Ok(()) };
        if keys.values().any(|value| depth(value) >= MAX_METADATA_DEPTH) {
            return Err(OverLimit::Count(MAX_METADATA_DEPTH, "levels"));
        }
        check_length(&stringify(keys), MAX_TEXT_CHARS)
    }
}

impl From<Metadata> for Keys {
    fn from(metadata: Metadata) -> Self {
        metadata.0.map(Rc::unwrap_or_clone).unwrap_or_default()
    }
}

impl From<Keys> for Metadata {
    fn from(keys: Keys) -> Self {
        if keys.is_empty() { Self(None) } else { Self(Some(Rc::new(clean_keys(keys)))) }
    }
}

fn clean_keys(keys: Keys) -> Keys {
    keys.into_iter().map(|(key, value)| (Line::new(&key).to_string(), clean(value))).collect()
}

fn clean(value: Value) -> Value {
    match value {
        Value::String(text) => Text::new(&text).to_string().into(),
        Value::Array(items) => items.into_iter().map(clean).collect(),
        Value::Object(keys) => clean_keys(keys).into(),
        other => other,
    }
}

fn depth(value: &Value) -> usize {
    let deepest = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(keys) => keys.values().map(depth).max(),
        _ => None,
    };
    deepest.map_or(0, |depth| depth + 1)
}
