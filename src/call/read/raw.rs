//! A JSON value that is opened one level at a time, so that an oversized call is refused before it is built.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::Result;
use super::spelling::{self, Key};
use crate::call::{Fault, Malformed};
use crate::json::mend_surrogates;
use crate::limits::{MAX_TASKS, OverLimit};
use crate::plan::Status;
use crate::text::{Line, clip};

const MAX_KEYS: usize = 100;
/// The reader recurses. A call needs a few levels, and two for each level of sub-tasks.
const MAX_DEPTH: u8 = 28;

#[derive(Clone, Copy)]
pub struct Raw<'a> {
    json: &'a str,
    levels_left: u8,
}

pub enum Shape<'a> {
    Null,
    Bool(bool),
    Number(f64),
    String(Cow<'a, str>),
    List(Vec<Raw<'a>>),
    Object(Vec<(Cow<'a, str>, Raw<'a>)>),
}

/// A JSON string, borrowed where it has no escapes.
#[derive(Deserialize)]
struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Raw<'a> {
    /// Hands `read` the value that `json` holds.
    pub fn parse<T>(json: &str, read: impl FnOnce(Raw) -> Result<T>) -> Result<T> {
        Self::parse_with(MAX_DEPTH, json, read)
    }

    fn parse_with<T>(levels_left: u8, json: &str, read: impl FnOnce(Raw) -> Result<T>) -> Result<T> {
        let json = mend_surrogates(json);
        let value: &RawValue = serde_json::from_str(&json).map_err(not_json)?;
        read(Raw { json: value.get(), levels_left })
    }

    /// Hands `read` the value that `json` holds, in place of this one.
    pub fn replaced<T>(self, json: &str, read: impl FnOnce(Raw) -> Result<T>) -> Result<T> {
        Self::parse_with(self.deeper()?, json, read)
    }

    pub fn json(self) -> &'a str {
        self.json
    }

    pub fn is_list(self) -> bool {
        self.json.starts_with('[')
    }

    pub fn is_object(self) -> bool {
        self.json.starts_with('{')
    }

    pub fn as_text(self) -> Option<Cow<'a, str>> {
        let inside = self.json.strip_prefix('"')?.strip_suffix('"')?;
        if !inside.contains('\\') {
            return Some(inside.into());
        }
        serde_json::from_str::<String>(self.json).ok().map(Cow::from)
    }

    /// Whether this is a string that wholly holds a JSON list of tasks. `[1]` and `["a"] is odd` may be names.
    pub fn holds_json_list(self) -> bool {
        let Some(text) = self.as_text() else { return false };
        let Some(inside) = text.trim().strip_prefix('[') else { return false };
        if !inside.trim_start().starts_with(['"', '\'', '{']) || !inside.ends_with(']') {
            return false;
        }
        // Python's quotes make no JSON, but they make no subject either.
        let in_single_quotes = inside.starts_with('\'') && inside.ends_with("']");
        in_single_quotes || serde_json::from_str::<&RawValue>(&text).is_ok()
    }

    /// Hands `read` this value or, where it is a string that holds a list or an object, that.
    pub fn decoded<T>(self, read: &mut dyn FnMut(Raw) -> Result<T>) -> Result<T> {
        match self.as_text() {
            Some(text) if is_meant_as_json(text.trim()) => self.replaced(&text, |inner| inner.decoded(read)),
            _ => read(self),
        }
    }

    pub fn shape(self) -> Result<Shape<'a>> {
        let mut reader = serde_json::Deserializer::from_str(self.json);
        // The text is known to be JSON, so only a count can fail.
        let shape = match self.json.as_bytes()[0] {
            b'n' => Shape::Null,
            b't' | b'f' => Shape::Bool(self.json == "true"),
            b'"' => Shape::String(self.as_text().unwrap_or_default()),
            b'[' => {
                let list = reader.deserialize_seq(Level(self.deeper()?));
                list.map_err(|_| OverLimit::Count(MAX_TASKS, "items"))?
            }
            b'{' => {
                let object = reader.deserialize_map(Level(self.deeper()?));
                object.map_err(|_| OverLimit::Count(MAX_KEYS, "keys"))?
            }
            _ => Shape::Number(self.json.parse().unwrap_or(f64::NAN)),
        };
        Ok(shape)
    }

    /// Whether this is only what a provider fills an unused field with, at any depth.
    pub fn is_placeholder(self) -> bool {
        match self.json.as_bytes() {
            [b'1'..=b'9', ..] | [b'[', b'1'..=b'9', ..] => false,
            [b'"', first, ..] if first.is_ascii_alphanumeric() => false,
            _ => self.decoded(&mut |raw| raw.is_hollow()).unwrap_or(false),
        }
    }

    fn is_hollow(self) -> Result<bool> {
        Ok(match self.shape()? {
            Shape::Null => true,
            Shape::Bool(value) => !value,
            Shape::Number(value) => value == 0.0,
            Shape::String(text) => Line::new(&text).is_empty(),
            Shape::List(items) => items.into_iter().all(Raw::is_placeholder),
            Shape::Object(fields) => fields.iter().all(|(name, value)| value.is_filler(spelling::key(name))),
        })
    }

    /// Whether a field that has no use can be passed over. A provider fills `status` with its first value.
    pub fn is_filler(self, key: Option<Key>) -> bool {
        let is_first_status =
            key == Some(Key::Status) && spelling::status(self.json) == Some(Status::Pending);
        is_first_status || self.is_placeholder()
    }

    pub fn expected(self, kind: &'static str) -> Malformed {
        Fault::Expected { kind, got: self.excerpt() }.into()
    }

    pub fn excerpt(self) -> String {
        Line::new(&clip(self.json, 60)).to_string()
    }

    fn deeper(self) -> Result<u8> {
        self.levels_left.checked_sub(1).ok_or_else(|| self.expected("less deeply nested"))
    }
}

fn not_json(error: serde_json::Error) -> Malformed {
    Fault::NotJson(error.to_string()).into()
}

/// True for a list or an object, even a broken one, and false for a name such as `[draft] Sow seeds` or
/// `{"ok":true} comes back too early`.
fn is_meant_as_json(text: &str) -> bool {
    let Some(inside) = text.strip_prefix(['[', '{']).or_else(|| text.strip_prefix("\"[")) else {
        return false;
    };
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    if let Some(Ok(_)) = values.next() {
        let rest = text[values.byte_offset()..].trim_start();
        if rest.is_empty() {
            return true;
        }
        if rest.starts_with(char::is_alphanumeric) {
            return false;
        }
    }
    !text.starts_with('"') && !text.starts_with("{{") && inside.trim_start().starts_with(['"', '\'', '{'])
}

/// Reads one level, and leaves what is inside as text with this many levels left.
struct Level(u8);

impl<'a> Visitor<'a> for Level {
    type Value = Shape<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'a>>(self, mut seq: A) -> std::result::Result<Shape<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = seq.next_element::<&RawValue>()? {
            if items.len() == MAX_TASKS {
                return Err(A::Error::custom("too long"));
            }
            items.push(Raw { json: item.get(), levels_left: self.0 });
        }
        Ok(Shape::List(items))
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> std::result::Result<Shape<'a>, A::Error> {
        let mut fields = Vec::new();
        while let Some((Borrowed(name), value)) = map.next_entry::<Borrowed, &RawValue>()? {
            if fields.len() == MAX_KEYS {
                return Err(A::Error::custom("too long"));
            }
            fields.push((name, Raw { json: value.get(), levels_left: self.0 }));
        }
        Ok(Shape::Object(fields))
    }
}
