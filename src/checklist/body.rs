//! What stands under a task: its description, and lines that give a field.

use super::blocks::{SourceLine, Zone};
use super::tag::Tag;
use super::{ChecklistError, Dialect};
use crate::limits::{MAX_TEXT_CHARS, bounded_text};
use crate::plan::TaskId;
use crate::refusal::Refusal;
use crate::shell::hiding_filter;
use crate::text::Text;

pub const BLOCKED_BY: &str = "Blocked by";
pub const NOTE: &str = "Note";
pub const CHECK: &str = "Check";

const NO_COMMAND: &str = "The command of this \"Check:\" line cannot be told. Write it alone between backticks, as in Check: `npm test`.";

#[derive(Default)]
pub struct Body {
    pub description: Text,
    pub commands: Vec<Text>,
    pub faulty_check: Option<ChecklistError>,
}

/// `overflow` is the part of the first line that is too long for a subject. The editor's other fields go in `tag`.
pub fn read_body(
    overflow: &str,
    lines: &[&SourceLine],
    dialect: Dialect,
    tag: &mut Tag,
) -> Result<Body, String> {
    let mut body = Body::default();
    let mut described: Vec<&SourceLine> = Vec::new();
    for line in lines {
        match (field_in(line), dialect) {
            (Some((CHECK, value)), _) => body.take_check(value, line.number, dialect),
            (Some((name, value)), Dialect::Editor) => take_field(name, value, tag)?,
            _ => described.push(line),
        }
    }
    let description = [overflow, &description_of(&described)].join("\n");
    body.description =
        bounded_text(&description, MAX_TEXT_CHARS).map_err(|limit| format!("The description {limit}."))?;
    Ok(body)
}

impl Body {
    fn take_check(&mut self, value: &str, line: usize, dialect: Dialect) {
        let command = match in_backticks(value) {
            Some(command) => Text::new(command),
            None if dialect == Dialect::Editor => editor_value(value),
            None => {
                self.faulty_check.get_or_insert(ChecklistError::at(line, NO_COMMAND));
                // It must not pass, and it must not go unnoticed.
                Text::new(&format!("{CHECK}: {value}"))
            }
        };
        self.take_command(command, line);
    }

    pub fn take_command(&mut self, command: Text, line: usize) {
        if let Some(filter) = hiding_filter(&command) {
            let reason = Refusal::CheckCannotFail(filter).for_person();
            self.faulty_check.get_or_insert(ChecklistError::at(line, reason));
        }
        self.commands.push(command);
    }
}

/// Whether the line gives a command as a check.
pub fn gives_check(line: &SourceLine) -> bool {
    matches!(field_in(line), Some((CHECK, value)) if in_backticks(value).is_some())
}

fn field_in<'a>(line: &'a SourceLine) -> Option<(&'static str, &'a str)> {
    if line.zone == Zone::Text { field_of(line.content()) } else { None }
}

fn description_of(described: &[&SourceLine]) -> String {
    let indent_of = |line: &&SourceLine| line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
    let indent = described.iter().filter(|line| !line.is_blank()).map(indent_of).min().unwrap_or(0);
    let mut text = String::new();
    for line in described {
        text += if line.is_blank() { "" } else { &line.text[indent..] };
        text.extend(std::iter::repeat_n('\n', line.count));
    }
    unfenced(text.trim_start_matches('\n').trim_end()).to_owned()
}

/// The name and the value of a line such as `Check: …`.
pub fn field_of(line: &str) -> Option<(&'static str, &str)> {
    let (name, value) = line.split_once(':')?;
    let emphasis = &name[..name.len() - name.trim_start_matches(['*', '_']).len()];
    // The emphasis may end before the colon, after it, or at the end of the line.
    let value = if name.ends_with(emphasis) {
        value
    } else {
        value.strip_prefix(emphasis).or(value.trim_end().strip_suffix(emphasis)).unwrap_or(value)
    };
    let name = name.trim_matches(['*', '_', ' ']);
    let known = [BLOCKED_BY, NOTE, CHECK].into_iter().find(|known| known.eq_ignore_ascii_case(name))?;
    Some((known, value.trim()))
}

/// A value with line breaks is written as a JSON string.
fn editor_value(value: &str) -> Text {
    serde_json::from_str::<Text>(value).unwrap_or_else(|_| Text::new(value))
}

fn take_field(name: &str, value: &str, tag: &mut Tag) -> Result<(), String> {
    match name {
        NOTE if tag.note.is_empty() => tag.note = editor_value(value),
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

/// The code that is all of `text`, but for a full stop.
fn in_backticks(text: &str) -> Option<&str> {
    let code = text.trim_end_matches(['.', ';', ',']);
    let fence = &code[..code.len() - code.trim_start_matches('`').len()];
    let inside = code.strip_prefix(fence)?.strip_suffix(fence)?.trim();
    Some(inside).filter(|inside| !inside.contains(fence) && !inside.is_empty())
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
