//! A list that was written as lines of text.

use serde_json::{Value, json};

use crate::limits::MAX_TASKS;
use crate::marks::{after_bullet, read_checkbox};

pub fn line_count(text: &str) -> usize {
    lines(text).count()
}

/// The list as JSON, if every line has a bullet, a number or a box.
pub fn as_json(text: &str) -> Option<String> {
    if line_count(text) == 1 && starts_with_other_number(text.trim()) {
        return None;
    }
    // One more than the limit is enough to have the list refused.
    let items: Vec<Value> = lines(text).take(MAX_TASKS + 1).map(item).collect::<Option<_>>()?;
    if items.is_empty() { None } else { Some(Value::from(items).to_string()) }
}

/// Whether it looks like a list, although perhaps like none that can be read.
pub fn resembles_list(text: &str) -> bool {
    let text = text.trim();
    let has_marked_lines = lines(text).filter_map(item).nth(1).is_some();
    let runs_on = item(text).is_some()
        && [" 2. ", " 2) ", " [ ] ", " [x] "].iter().any(|mark| text[text_start(text)..].contains(mark));
    let is_cut_json = text.starts_with("[\"") && !text.contains(']') && text.contains("\",");
    has_marked_lines || runs_on || is_cut_json
}

/// `[Dig, Plant]`.
pub fn is_unquoted_list(text: &str) -> bool {
    let inside = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    inside.is_some_and(|inside| inside.contains(',') && !inside.contains(']'))
}

/// Where the text starts, past a bullet and a box.
fn text_start(text: &str) -> usize {
    let rest = after_bullet(text).unwrap_or(text).trim_start();
    text.len() - rest.len() + read_checkbox(rest).map_or(0, |checkbox| checkbox.end)
}

/// A list starts at 1, so `2024. A review` is a subject.
fn starts_with_other_number(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit()) && !line.starts_with("1.") && !line.starts_with("1)")
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).flat_map(split_at_written_breaks).map(str::trim).filter(|line| !line.is_empty())
}

/// A list's line breaks may arrive escaped twice, as a backslash and an `n`. Elsewhere those are text, as in `C:\new`.
fn split_at_written_breaks(line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, written) in line.match_indices("\\n") {
        let rest = line[at + written.len()..].trim_start().trim_start_matches("\\t");
        let ends_list = start > 0 && rest.is_empty();
        let is_blank_line = rest
            .strip_prefix("\\n")
            .or(rest.strip_prefix("\\r\\n"))
            .is_some_and(|next| item_start(next.trim_start()).is_some());
        if item_start(rest).is_some() || is_blank_line || ends_list {
            pieces.push(line[start..at].trim_end_matches("\\r"));
            start = line.len() - rest.len();
        }
    }
    pieces.push(&line[start..]);
    pieces
}

/// What follows the bullet of a line that has a bullet or a box.
fn item_start(line: &str) -> Option<&str> {
    let after_bullet =
        after_bullet(line).filter(|rest| rest.starts_with([' ', '\t', '['])).map(str::trim_start);
    after_bullet.or(read_checkbox(line).map(|_| line))
}

pub fn item(line: &str) -> Option<Value> {
    let text = item_start(line)?;
    match read_checkbox(text) {
        Some(checkbox) => Some(json!({ "subject": text[checkbox.end..], "status": checkbox.status })),
        None => Some(text.into()),
    }
}
