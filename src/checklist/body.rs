//! What stands under a task: its description, and lines that give a field.

use super::Dialect;
use super::blocks::{SourceLine, Zone};
use super::tag::Tag;
use crate::limits::{MAX_TEXT_CHARS, bounded_text};
use crate::plan::TaskId;
use crate::text::Text;

pub const BLOCKED_BY: &str = "Blocked by";
pub const NOTE: &str = "Note";
pub const CHECK: &str = "Check";

pub struct Body {
    pub description: Text,
    /// In a file, the line that gives a check is also the person's text, and stays if they do not agree to the check.
    pub description_beside_check: Option<Text>,
}

/// The fields go in `tag`.
pub fn read_body(lines: &[&SourceLine], dialect: Dialect, tag: &mut Tag) -> Result<Body, String> {
    let mut described: Vec<&SourceLine> = Vec::new();
    let mut check_line = None;
    for line in lines {
        let field = if line.zone == Zone::Text { field_of(line.content()) } else { None };
        if let (Some((name, value)), Dialect::Editor) = (field, dialect) {
            take_field(name, value, tag)?;
            continue;
        }
        if let Some((CHECK, value)) = field
            && let Some(command) = in_backticks(value)
        {
            tag.check = Text::new(command);
            check_line = Some(described.len());
        }
        described.push(line);
    }
    let mut body = Body { description: description_of(&described)?, description_beside_check: None };
    if let Some(at) = check_line {
        described.remove(at);
        body.description_beside_check = Some(description_of(&described)?);
    }
    Ok(body)
}

fn description_of(described: &[&SourceLine]) -> Result<Text, String> {
    let indent_of = |line: &&SourceLine| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    let indent = described.iter().filter(|line| !line.is_blank()).map(indent_of).min().unwrap_or(0);
    let dedented: Vec<&str> =
        described.iter().map(|line| line.text.get(indent..).unwrap_or_default()).collect();
    let text = dedented.join("\n");
    bounded_text(unfenced(text.trim_matches('\n').trim_end()), MAX_TEXT_CHARS)
        .map_err(|limit| format!("The description {limit}."))
}

/// The name and the value of a line such as `Check: …`.
pub fn field_of(line: &str) -> Option<(&'static str, &str)> {
    let (name, value) = line.split_once(':')?;
    let name = name.trim_matches('*');
    let known = [BLOCKED_BY, NOTE, CHECK].into_iter().find(|known| known.eq_ignore_ascii_case(name))?;
    Some((known, value.strip_prefix("**").unwrap_or(value).trim()))
}

fn take_field(name: &str, value: &str, tag: &mut Tag) -> Result<(), String> {
    // A value with line breaks is written as a JSON string.
    let text = serde_json::from_str::<Text>(value).unwrap_or_else(|_| Text::new(value));
    match name {
        NOTE if tag.note.is_empty() => tag.note = text,
        CHECK if tag.check.is_empty() => tag.check = in_backticks(value).map_or(text, Text::new),
        BLOCKED_BY => {
            for word in value.split([',', ' ']).filter(|word| !word.is_empty()) {
                let id =
                    TaskId::parse(word).ok_or(format!("\"{BLOCKED_BY}:\" takes ids, such as #2, #5."))?;
                tag.blocked_by.push(id);
            }
        }
        _ => return Err(format!("This task has two \"{name}:\" lines.")),
    }
    Ok(())
}

fn in_backticks(text: &str) -> Option<&str> {
    text.strip_prefix('`')?.strip_suffix('`').filter(|inside| !inside.contains('`'))
}

/// An export fences a description so that it stays text. The fence is no part of it.
fn unfenced(text: &str) -> &str {
    let Some((fence, rest)) = text.split_once('\n') else { return text };
    let is_bare_fence = fence.len() >= 3 && fence.bytes().all(|byte| byte == b'`');
    match rest.strip_suffix(fence) {
        Some(inside) if is_bare_fence && !inside.contains(fence) => inside,
        _ => text,
    }
}
