//! How plain values and lists are read from whatever a model wrote for them.

use super::limits::{Budget, MAX_METADATA_DEPTH, MAX_TEXT_CHARS, bounded_line, bounded_text, within_limit};
use super::raw::{Raw, Shape};
use super::spelling::{self, Verb};
use crate::plan::{Line, Metadata, Status, TaskId, Text};
use crate::refusal::{Fault, Refusal};

pub trait Read: Sized + PartialEq {
    /// `None` for a placeholder.
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal>;
}

/// `2` or `#2`.
pub fn parse_id(text: &str) -> Option<TaskId> {
    TaskId::new(whole_number(text)?)
}

pub fn whole_number(text: &str) -> Option<u64> {
    let digits = text.trim_matches(|c: char| c.is_whitespace() || "\"'".contains(c));
    let digits = digits.strip_prefix('#').unwrap_or(digits);
    digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
}

/// The text of a string or a number, alone or as the only item of a list.
fn scalar(raw: Raw, kind: &'static str) -> Result<Option<String>, Refusal> {
    match raw.shape()? {
        Shape::String(text) => Ok((!text.trim().is_empty()).then_some(text)),
        _ if raw.is_placeholder() => Ok(None),
        Shape::Number(_) => Ok(Some(raw.json().to_owned())),
        Shape::List(items) if items.len() == 1 => scalar(items[0], kind),
        _ => Err(raw.expected(kind)),
    }
}

impl Read for Line {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        Ok(bounded_line(&scalar(raw, "text")?.unwrap_or_default())?.non_empty())
    }
}

impl Read for Text {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        Ok(bounded_text(&scalar(raw, "text")?.unwrap_or_default())?.non_empty())
    }
}

impl Read for Status {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        let known = |word: String| spelling::status(&word).ok_or_else(|| Fault::UnknownStatus(raw.excerpt()));
        Ok(scalar(raw, "a status")?.map(known).transpose()?)
    }
}

impl Read for Verb {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        let known = |word: String| spelling::verb(&word).ok_or_else(|| Fault::UnknownAction(raw.excerpt()));
        Ok(scalar(raw, "an action")?.map(known).transpose()?)
    }
}

impl Read for bool {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        match raw.json().trim_matches(['"', ' ']).to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" => Ok(Some(true)),
            "false" | "no" | "0" => Ok(None),
            _ if raw.is_placeholder() => Ok(None),
            _ => Err(raw.expected("true or false")),
        }
    }
}

impl Read for usize {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        const KIND: &str = "a whole number";
        let Some(text) = scalar(raw, KIND)? else { return Ok(None) };
        let number = whole_number(&text).and_then(|number| usize::try_from(number).ok());
        Ok(Some(number.ok_or_else(|| raw.expected(KIND))?).filter(|&number| number > 0))
    }
}

impl Read for TaskId {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        let wrong = || raw.expected("a task id such as 2");
        let number = usize::read(raw, budget).map_err(|_| wrong())?;
        number.map(|number| TaskId::new(number as u64).ok_or_else(wrong)).transpose()
    }
}

impl Read for Metadata {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        fn depth(value: &serde_json::Value) -> usize {
            let items = value.as_array().into_iter().flatten();
            let values = value.as_object().into_iter().flat_map(|keys| keys.values());
            items.chain(values).map(|inner| depth(inner) + 1).max().unwrap_or(0)
        }
        raw.decoded(&mut |raw| {
            if !raw.is_object() {
                return if raw.is_placeholder() { Ok(None) } else { Err(raw.expected("an object")) };
            }
            within_limit(raw.json(), MAX_TEXT_CHARS)?;
            let value =
                serde_json::from_str(raw.json()).ok().filter(|value| depth(value) <= MAX_METADATA_DEPTH);
            let value = value.ok_or(Fault::OverLimit { limit: MAX_METADATA_DEPTH, unit: "levels" })?;
            Ok(serde_json::from_value(value).ok().filter(|keys: &Self| !keys.is_empty()))
        })
    }
}

/// A list, one value where a list is due, or either in a string.
impl<T: Read> Read for Vec<T> {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        raw.decoded(&mut |raw| {
            let mut items = Vec::new();
            if raw.is_list()
                && let Shape::List(raws) = raw.shape()?
            {
                for (index, raw) in raws.into_iter().enumerate() {
                    let within = |refusal: Refusal| refusal.within(&format!("[{index}]"));
                    if raw.is_nested_list() {
                        items.extend(Self::read(raw, budget).map_err(within)?.unwrap_or_default());
                    } else {
                        items.extend(T::read(raw, budget).map_err(within)?);
                    }
                }
            } else if raw.is_bulleted() {
                return Err(raw.expected("a JSON list"));
            } else {
                items.extend(T::read(raw, budget)?);
            }
            Ok((!items.is_empty()).then_some(items))
        })
    }
}
