//! The numbers in front of items and headings, which change whenever a step is inserted.

/// These go with a number, as in `Phase 2: Build`.
const NUMBERED_WORDS: [&str; 4] = ["Phase ", "Step ", "Stage ", "Task "];

/// The text after a number such as `2.`, `1.3`, `T004` or `Phase 2:`.
pub fn without_number(text: &str) -> &str {
    let after_word = NUMBERED_WORDS.iter().find_map(|word| text.strip_prefix(word));
    let Some((word, rest)) = after_word.unwrap_or(text).split_once(' ') else { return text };
    let digits = word.strip_prefix('T').unwrap_or(word);
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || ".):".contains(c));
    // A bare number, as in `3 retries`, is part of the text, and so is a time of day.
    let is_marked = word.contains(['T', '.', ')']) || word.ends_with(':');
    if is_number && is_marked { rest } else { text }
}
