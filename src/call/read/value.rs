//! How plain values and lists are read from whatever a model wrote for them.

use std::borrow::Cow;

use super::budget::Budget;
use super::raw::{Raw, Shape};
use super::spelling::{self, Verb};
use super::{Result, listed_text};
use crate::call::{Fault, Malformed};
use crate::json::stringify;
use crate::limits::{
    MAX_METADATA_DEPTH, MAX_NOTE_CHARS, MAX_TEXT_CHARS, OverLimit, bounded_line, bounded_text, check_length,
};
use crate::plan::{Metadata, Status, TaskId};
use crate::text::{Line, Text};

pub trait Read: Sized + PartialEq {
    /// `None` for a placeholder.
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>>;
}

/// From `2`, `#2`, `"2"` or `2.0`.
pub fn whole_number(text: &str) -> Option<u64> {
    let digits = text.trim_matches(|c: char| c.is_whitespace() || c == '"' || c == '\'');
    let digits = digits.strip_prefix('#').unwrap_or(digits);
    digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
}

/// The text of a string or a number, alone or as the only item of a list.
fn scalar<'a>(raw: Raw<'a>, kind: &'static str) -> Result<Option<Cow<'a, str>>> {
    match raw.shape()? {
        Shape::String(text) if text.trim().is_empty() => Ok(None),
        Shape::String(text) => Ok(Some(text)),
        _ if raw.is_placeholder() => Ok(None),
        Shape::Number(_) => Ok(Some(raw.json().into())),
        Shape::List(items) if items.len() == 1 => scalar(items[0], kind),
        _ => Err(raw.expected(kind)),
    }
}

fn text(raw: Raw, limit: usize) -> Result<Option<Text>> {
    Ok(bounded_text(&scalar(raw, "text")?.unwrap_or_default(), limit)?.non_empty())
}

impl Read for Line {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>> {
        Ok(bounded_line(&scalar(raw, "text")?.unwrap_or_default())?.non_empty())
    }
}

impl Read for Text {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>> {
        text(raw, MAX_TEXT_CHARS)
    }
}

#[derive(Default, PartialEq)]
pub struct Note(pub Text);

impl Read for Note {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>> {
        Ok(text(raw, MAX_NOTE_CHARS)?.map(Self))
    }
}

/// The text of one task. A whole list in its place is refused, since it would make one task of many.
#[derive(Default, PartialEq)]
pub struct Subject(pub Line);

impl Read for Subject {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        match raw.shape()? {
            Shape::List(items) if items.len() == 1 => Self::read(items[0], budget),
            _ if is_list_in_text(raw) => Err(Fault::ListForOne.into()),
            _ => {
                let Some(line) = Line::read(raw, budget)? else { return Ok(None) };
                // An invisible character can hide a list until it has been cleaned away.
                let was_cleaned = raw.as_text().is_some_and(|text| *text != *line);
                if was_cleaned && raw.replaced(&stringify(&line), |cleaned| Ok(is_list_in_text(cleaned)))? {
                    return Err(Fault::ListForOne.into());
                }
                Ok(Some(Self(line)))
            }
        }
    }
}

fn is_list_in_text(raw: Raw) -> bool {
    let Some(text) = raw.as_text() else { return false };
    raw.holds_json_list() || listed_text::resembles_list(&text)
}

impl Read for Status {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>> {
        let Some(word) = scalar(raw, "a status")? else { return Ok(None) };
        spelling::status(&word).map(Some).ok_or_else(|| Fault::UnknownStatus(raw.excerpt()).into())
    }
}

impl Read for Verb {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>> {
        let Some(word) = scalar(raw, "an action")? else { return Ok(None) };
        spelling::verb(&word).map(Some).ok_or_else(|| Fault::UnknownAction(raw.excerpt()).into())
    }
}

impl Read for bool {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>> {
        match raw.json().trim_matches(['"', ' ']).to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" => Ok(Some(true)),
            "false" | "no" | "0" => Ok(None),
            _ if raw.is_placeholder() => Ok(None),
            _ => Err(raw.expected("true or false")),
        }
    }
}

impl Read for usize {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>> {
        const KIND: &str = "a whole number";
        let Some(text) = scalar(raw, KIND)? else { return Ok(None) };
        match whole_number(&text).map(usize::try_from) {
            Some(Ok(0)) => Ok(None),
            Some(Ok(number)) => Ok(Some(number)),
            _ => Err(raw.expected(KIND)),
        }
    }
}

impl Read for TaskId {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        let id = match usize::read(raw, budget) {
            Ok(None) => return Ok(None),
            Ok(Some(number)) => TaskId::new(number as u64),
            Err(_) => None,
        };
        id.map(Some).ok_or_else(|| raw.expected("a task id such as 2"))
    }
}

impl Read for Metadata {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>> {
        raw.decoded(&mut |raw| {
            if !raw.is_object() {
                return if raw.is_placeholder() { Ok(None) } else { Err(raw.expected("an object")) };
            }
            check_length(raw.json(), MAX_TEXT_CHARS)?;
            let too_deep = OverLimit::Count(MAX_METADATA_DEPTH, "levels");
            let metadata: Self = serde_json::from_str(raw.json()).map_err(|_| too_deep)?;
            metadata.check_limits()?;
            Ok(if metadata.is_empty() { None } else { Some(metadata) })
        })
    }
}

/// A list, one value where a list is due, or either in a string.
impl<T: Read> Read for Vec<T> {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        let mut items = Vec::new();
        read_items(raw, budget, &mut items)?;
        Ok(if items.is_empty() { None } else { Some(items) })
    }
}

fn read_items<T: Read>(raw: Raw, budget: &Budget, items: &mut Vec<T>) -> Result<()> {
    raw.decoded(&mut |raw| {
        match raw.shape()? {
            Shape::List(raws) => {
                for (index, raw) in raws.into_iter().enumerate() {
                    let within = |malformed: Malformed| malformed.within(&format!("[{index}]"));
                    if raw.is_list() || is_list_in_text(raw) {
                        read_items(raw, budget, items).map_err(within)?;
                    } else {
                        items.extend(T::read(raw, budget).map_err(within)?);
                    }
                }
            }
            Shape::String(text) => {
                let is_one_line = listed_text::line_count(&text) <= 1;
                let is_run_together = is_one_line
                    && (listed_text::resembles_list(&text) || listed_text::is_unquoted_list(&text));
                match listed_text::as_json(&text) {
                    Some(json) if !is_run_together => {
                        raw.replaced(&json, |list| read_items(list, budget, items))?
                    }
                    None if is_one_line && !is_run_together => items.extend(T::read(raw, budget)?),
                    // It could be one task or many.
                    _ => return Err(raw.expected("a JSON list")),
                }
            }
            _ => items.extend(T::read(raw, budget)?),
        }
        Ok(())
    })
}
