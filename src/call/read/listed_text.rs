//! A list that was written as lines of text.

use serde_json::{Value, json};

use crate::limits::MAX_TASKS;
use crate::marks::{after_bullet, read_checkbox};

pub fn line_count(text: &str) -> usize {
    lines(text).count()
}

/// The list as JSON, if every line has a bullet, a number or a box.
pub fn as_json(text: &str) -> Option<String> {
    // One more than the limit is enough to have the list refused.
    let items: Vec<Value> = lines(text).take(MAX_TASKS + 1).map(item).collect::<Option<_>>()?;
    if items.is_empty() { None } else { Some(Value::from(items).to_string()) }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

fn item(line: &str) -> Option<Value> {
    let after_bullet =
        after_bullet(line).filter(|rest| rest.starts_with([' ', '\t', '['])).map(str::trim_start);
    let text = after_bullet.unwrap_or(line);
    match read_checkbox(text) {
        Some(checkbox) => Some(json!({ "subject": text[checkbox.end..], "status": checkbox.status })),
        None => after_bullet.map(Value::from),
    }
}
