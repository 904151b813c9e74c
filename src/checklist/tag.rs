//! What Markdown has no form for, kept in a comment that no viewer shows.

use serde::{Deserialize, Serialize};

use crate::json::stringify;
use crate::limits::{MAX_LINE_CHARS, MAX_NOTE_CHARS, check_length};
use crate::plan::{Check, Metadata, TaskId};
use crate::text::{Line, Text};

const START: &str = "<!-- todo {";
const END: &str = "-->";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Tag {
    /// Means something only to the `blockedBy` of the same file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<TaskId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocked_by: Vec<TaskId>,
    #[serde(skip_serializing_if = "Line::is_empty")]
    pub active_form: Line,
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub note: Text,
    #[serde(skip_serializing_if = "Check::is_empty")]
    pub check: Check,
    #[serde(skip_serializing_if = "Line::is_empty")]
    pub owner: Line,
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    pub metadata: Metadata,
}

impl Tag {
    /// The line without the comment that it ends in, and that comment's tag if it has one.
    pub fn split_off(line: &str) -> Result<(&str, Option<Self>), String> {
        let Some(start) = line.rfind(START) else { return Ok((line, None)) };
        let (before, comment) = line.split_at(start);
        let in_code = before.matches('`').count() - before.matches("\\`").count();
        if before.ends_with('\\') || (in_code % 2 == 1 && !line.trim_end().ends_with(END)) {
            return Ok((line, None));
        }
        let json = comment[START.len() - 1..].trim_end().trim_end_matches(END);
        match serde_json::from_str(json) {
            Ok(tag) => Ok((before.trim_end(), Some(tag))),
            Err(_) => Err("The todo comment cannot be read.".into()),
        }
    }

    pub fn comment(&self) -> String {
        // Within JSON these stand only in strings, where an escape means the same.
        let json = stringify(self).replace('>', "\\u003e").replace("--", "-\\u002d").replace('`', "\\u0060");
        format!("<!-- todo {json} {END}")
    }

    pub fn check_limits(&self) -> Result<(), String> {
        let lengths = [
            ("activeForm", check_length(&self.active_form, MAX_LINE_CHARS)),
            ("note", check_length(&self.note, MAX_NOTE_CHARS)),
            ("owner", check_length(&self.owner, MAX_LINE_CHARS)),
            ("metadata", self.metadata.check_limits()),
        ];
        for (name, length) in lengths {
            length.map_err(|limit| format!("The {name} {limit}."))?;
        }
        Ok(())
    }
}
