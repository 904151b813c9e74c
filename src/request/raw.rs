//! A JSON value that is opened one level at a time, so that an oversized call is refused before it is built.

use std::fmt;

use serde::Deserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::spelling::{self, Key};
use crate::json::mend_surrogates;
use crate::plan::{Line, MAX_TASKS, Status};
use crate::refusal::{Fault, Refusal};

const MAX_KEYS: usize = 100;

#[derive(Clone, Copy)]
pub struct Raw<'a> {
    json: &'a str,
    /// How many more levels may be opened. No call needs many, and the reader recurses.
    depth: u8,
}

pub enum Shape<'a> {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    List(Vec<Raw<'a>>),
    Object(Vec<(String, Raw<'a>)>),
}

impl<'a> Raw<'a> {
    /// Hands `read` the value that `json` holds.
    pub fn parse<T>(json: &str, read: impl FnOnce(Raw) -> Result<T, Refusal>) -> Result<T, Refusal> {
        Self::parse_at(16, json, read)
    }

    fn parse_at<T>(
        depth: u8,
        json: &str,
        read: impl FnOnce(Raw) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let json = mend_surrogates(json);
        let value: &RawValue =
            serde_json::from_str(&json).map_err(|error| Fault::NotJson(error.to_string()))?;
        read(Raw { json: value.get(), depth })
    }

    pub fn json(self) -> &'a str {
        self.json
    }

    pub fn is_list(self) -> bool {
        self.json.starts_with('[')
    }

    /// Whether an item of a list is itself a list. `"[1]"` may be a name, and `"[\"a\"]"` is not.
    pub fn is_nested_list(self) -> bool {
        let encoded = [r#""[\""#, r#""[{"#].iter().any(|start| self.json.starts_with(start));
        self.is_list() || (encoded && self.decoded(&mut |raw| Ok(raw.is_list())).unwrap_or(false))
    }

    /// Whether this is a list written as lines of text, which would run together into one item.
    pub fn is_bulleted(self) -> bool {
        let bulleted = |line: &&str| {
            line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['-', '*', '.'])
        };
        matches!(self.shape(), Ok(Shape::String(text)) if text.lines().filter(bulleted).count() > 1)
    }

    pub fn is_object(self) -> bool {
        self.json.starts_with('{')
    }

    /// Hands `read` this value or, where it is a string that holds a list or an object, that.
    pub fn decoded<T>(self, read: &mut dyn FnMut(Raw) -> Result<T, Refusal>) -> Result<T, Refusal> {
        if self.json.starts_with('"')
            && let Shape::String(text) = self.shape()?
            && is_meant_as_json(text.trim())
        {
            return Self::parse_at(self.deeper()?, &text, |inner| inner.decoded(read));
        }
        read(self)
    }

    pub fn shape(self) -> Result<Shape<'a>, Refusal> {
        let not_json = |error: serde_json::Error| Fault::NotJson(error.to_string());
        let mut reader = serde_json::Deserializer::from_str(self.json);
        Ok(match self.json.as_bytes()[0] {
            b'n' => Shape::Null,
            b't' | b'f' => Shape::Bool(self.json == "true"),
            b'"' => Shape::String(serde_json::from_str(self.json).map_err(not_json)?),
            // The text is known to be JSON, so only the count can fail.
            b'[' => (reader.deserialize_seq(Level(self.deeper()?)))
                .map_err(|_| Fault::OverLimit { limit: MAX_TASKS, unit: "items" })?,
            b'{' => (reader.deserialize_map(Level(self.deeper()?)))
                .map_err(|_| Fault::OverLimit { limit: MAX_KEYS, unit: "keys" })?,
            _ => Shape::Number(self.json.parse().unwrap_or(f64::NAN)),
        })
    }

    /// Whether this is only what a provider fills an unused field with, at any depth.
    pub fn is_placeholder(self) -> bool {
        let hollow = |raw: Raw| {
            Ok(match raw.shape()? {
                Shape::Null => true,
                Shape::Bool(value) => !value,
                Shape::Number(value) => value == 0.0,
                Shape::String(text) => Line::new(&text).is_empty(),
                Shape::List(items) => items.into_iter().all(Raw::is_placeholder),
                Shape::Object(fields) => {
                    fields.iter().all(|(name, value)| value.is_filler(spelling::key(name)))
                }
            })
        };
        self.decoded(&mut { hollow }).unwrap_or(false)
    }

    /// Whether a field that has no use can be passed over. A provider fills `status` with its first value.
    pub fn is_filler(self, key: Option<Key>) -> bool {
        let pending = || spelling::status(self.json) == Some(Status::Pending);
        self.is_placeholder() || (key == Some(Key::Status) && pending())
    }

    pub fn expected(self, kind: &'static str) -> Refusal {
        Fault::Expected { kind, got: self.excerpt() }.into()
    }

    pub fn excerpt(self) -> String {
        let (start, rest) =
            self.json.split_at(self.json.char_indices().nth(60).map_or(self.json.len(), |c| c.0));
        format!("{}{}", Line::new(start), if rest.is_empty() { "" } else { "…" })
    }

    fn deeper(self) -> Result<u8, Refusal> {
        self.depth.checked_sub(1).ok_or_else(|| self.expected("less deeply nested"))
    }
}

/// True for a list or an object, even a broken one, and false for a name such as `[draft] Sow seeds` or
/// `{"ok":true} comes back too early`.
fn is_meant_as_json(text: &str) -> bool {
    let Some(inside) = text.strip_prefix(['[', '{']).or_else(|| text.strip_prefix("\"[")) else {
        return false;
    };
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    match values.next() {
        Some(Ok(_)) if values.byte_offset() == text.len() => true,
        Some(Ok(_)) if text[values.byte_offset()..].trim_start().starts_with(char::is_alphanumeric) => false,
        _ => {
            !text.starts_with('"')
                && !text.starts_with("{{")
                && inside.trim_start().starts_with(['"', '\'', '{'])
        }
    }
}

/// Reads one level, and leaves what is inside as text with this much depth.
struct Level(u8);

impl<'a> Visitor<'a> for Level {
    type Value = Shape<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut seq: A) -> Result<Shape<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element::<&RawValue>()? {
            if items.len() == MAX_TASKS {
                return Err(A::Error::custom("too long"));
            }
            items.push(Raw { json: item.get(), depth: self.0 });
        }
        Ok(Shape::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Shape<'a>, A::Error> {
        let mut fields = Vec::new();
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            if fields.len() == MAX_KEYS {
                return Err(A::Error::custom("too long"));
            }
            fields.push((name, Raw { json: value.get(), depth: self.0 }));
        }
        Ok(Shape::Object(fields))
    }
}
