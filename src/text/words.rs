//! Small pieces of wording that every audience shares.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

/// At most `max` characters and an ellipsis, cut between graphemes where one fits.
pub fn clip(text: &str, max: usize) -> Cow<'_, str> {
    if text.len() <= max {
        return text.into();
    }
    let Some((limit, next)) = text.char_indices().nth(max) else { return text.into() };
    let end = match text[..limit + next.len_utf8()].grapheme_indices(true).next_back() {
        Some((start, _)) if start > 0 => start,
        _ => limit,
    };
    format!("{}…", &text[..end]).into()
}

/// `1 task`, `2 tasks`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// `10,000`.
pub fn grouped(number: usize) -> String {
    if number < 1_000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1_000), number % 1_000)
    }
}

/// The first `max` items by `name`, and how many are left.
pub fn listing<T>(items: impl IntoIterator<Item = T>, max: usize, name: impl Fn(T) -> String) -> String {
    let mut items = items.into_iter();
    let mut text = String::new();
    for item in items.by_ref().take(max) {
        if !text.is_empty() {
            text.push_str(", ");
        }
        text.push_str(&name(item));
    }
    match items.count() {
        0 => text,
        more => format!("{text} and {more} more"),
    }
}

/// `text` as a JSON string, which is one line and shows where it ends.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `text` as it is, or quoted where a model could take part of it for a task's row or for the tool's own words.
pub fn as_data(text: &str) -> Cow<'_, str> {
    let could_mislead = text.starts_with('"') || text.bytes().any(|byte| b"#[\n".contains(&byte));
    if could_mislead { quoted(text).into() } else { text.into() }
}
