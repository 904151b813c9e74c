//! JSON as JavaScript writes it.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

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
    for (at, _) in json.match_indices('\\') {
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
