//! The numbers in front of items and headings. People name tasks by them, and they change when a step is inserted.

/// These go with a number, as in `Phase 2: Build`.
const NUMBERED_WORDS: [&str; 4] = ["Phase ", "Step ", "Stage ", "Task "];

/// The text after a number such as `2.`, `1.3`, `T004` or `Phase 2:`.
pub fn without_number(text: &str) -> &str {
    split_number(text).map_or(text, |(_, rest)| rest)
}

/// The label of a task with this subject: its number, without the punctuation around it.
pub fn label_of(subject: &str) -> Option<&str> {
    split_number(subject).map(|(label, _)| label)
}

/// The label that `word` spells. A bare number spells none, since that is how ids are written.
pub fn as_label(word: &str) -> Option<&str> {
    let label = word.trim_start_matches('[').trim_end_matches(['.', ')', ':', ']']);
    let digits = label.strip_prefix(['T', 't']).unwrap_or(label);
    let is_number =
        digits.split('.').all(|part| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit()));
    let is_marked = word.contains(['T', 't', '.', ')']) || word.ends_with(':');
    (is_number && is_marked).then_some(label)
}

fn split_number(text: &str) -> Option<(&str, &str)> {
    let after_word = NUMBERED_WORDS.iter().find_map(|word| text.strip_prefix(word));
    let (word, rest) = after_word.unwrap_or(text).split_once(' ')?;
    Some((as_label(word)?, rest))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_is_a_marked_number_at_the_start() {
        for (subject, label) in [
            ("T010 Dig", Some("T010")),
            ("[T010] Dig", Some("T010")),
            ("2.1 Dig", Some("2.1")),
            ("3. Dig", Some("3")),
            ("Step 3: Dig", Some("3")),
            ("3 retries", None),
            ("10:30 stand-up", None),
            ("The end", None),
        ] {
            assert_eq!(super::label_of(subject), label, "{subject}");
        }
    }
}
