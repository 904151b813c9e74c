//! JSON as JavaScript writes and holds it.

use std::borrow::Cow;
use std::hash::Hasher;

use fnv::FnvHasher;
use serde::Serialize;
use serde_json::Value;

/// A value that is read in place, key by key, so that only what is needed has to cross from JavaScript.
pub trait JsonView: Sized {
    /// `None` where the key is missing or null, or this is no object.
    fn get(&self, key: &str) -> Option<Self>;
    fn as_text(&self) -> Option<Cow<'_, str>>;
    fn as_number(&self) -> Option<f64>;
    fn is_true(&self) -> bool;
    /// Empty where this is no list.
    fn items(&self) -> Vec<Self>;
    /// Empty where it cannot be written as JSON.
    fn to_json(&self) -> String;

    /// The string under `key`, or the empty one.
    fn text(&self, key: &str) -> String {
        match self.get(key) {
            Some(value) => value.as_text().unwrap_or_default().into_owned(),
            None => String::new(),
        }
    }

    fn flag(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value.is_true())
    }
}

impl JsonView for &Value {
    fn get(&self, key: &str) -> Option<Self> {
        Value::get(self, key).filter(|value| !value.is_null())
    }

    fn as_text(&self) -> Option<Cow<'_, str>> {
        self.as_str().map(Cow::from)
    }

    fn as_number(&self) -> Option<f64> {
        self.as_f64()
    }

    fn is_true(&self) -> bool {
        self.as_bool() == Some(true)
    }

    fn items(&self) -> Vec<Self> {
        self.as_array().into_iter().flatten().collect()
    }

    fn to_json(&self) -> String {
        self.to_string()
    }
}

/// For `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A hash that is the same in every release, so that it can be stored. It fits a JavaScript number.
pub fn digest(text: &str) -> u64 {
    let mut hasher = FnvHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() >> 16
}

/// For this crate's own types, whose keys are all strings.
pub fn stringify(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("string keys always serialise")
}

/// Stored JSON, or `null` where it cannot be read.
pub fn parse(json: &str) -> Value {
    serde_json::from_str(&mend_surrogates(json)).unwrap_or_default()
}

/// Turns each escaped half of a surrogate pair that stands alone into U+FFFD. `JSON.stringify` writes them, and
/// serde_json refuses them.
pub fn mend_surrogates(json: &str) -> Cow<'_, str> {
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut mended = Cow::Borrowed(json);
    let mut next = 0;
    for at in memchr::memchr_iter(b'\\', json.as_bytes()) {
        if at < next {
            continue;
        }
        next = at + 2;
        match unit_at(at) {
            Some(0xd800..=0xdbff) if matches!(unit_at(at + 6), Some(0xdc00..=0xdfff)) => next = at + 12,
            Some(0xd800..=0xdfff) => mended.to_mut().replace_range(at..at + 6, "\\ufffd"),
            _ => {}
        }
    }
    mended
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_halves_change() {
        for (json, mended) in [
            (r"a\ud83c", r"a\ufffd"),
            (r"\udf31\ud83c\udf31", r"\ufffd\ud83c\udf31"),
            (r"\\ud83c \n", r"\\ud83c \n"),
        ] {
            assert_eq!(super::mend_surrogates(json), mended);
        }
    }
}
