//! When two names are the same, and which are alike.

use unicode_normalization::UnicodeNormalization;

const MAX_NEAREST: usize = 5;
/// The start of a text tells enough, and bounds the cost of each comparison.
const COMPARED_CHARS: usize = 100;
const BONUS_FOR_A_PART: f64 = 0.3;

/// A name with its case, spacing and Unicode normal form taken out.
pub fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    for word in name.split_whitespace() {
        if !folded.is_empty() {
            folded.push(' ');
        }
        folded.push_str(word);
    }
    if folded.is_ascii() {
        folded.make_ascii_lowercase();
        return folded;
    }
    // Upper case first, so that ß meets SS and ς meets σ.
    folded.nfd().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

/// The candidates whose text is most like `name`, the best first. Likeness runs from 0 to a little over 1.
pub fn nearest<'a, T>(name: &str, candidates: impl Iterator<Item = (&'a str, T)>, least: f64) -> Vec<T> {
    let name = folded_start(name);
    let mut best: Vec<(f64, T)> = Vec::new();
    for (text, candidate) in candidates {
        let text = folded_start(text);
        let mut likeness = strsim::sorensen_dice(&name, &text);
        if text.contains(&name) || name.contains(&text) {
            likeness += BONUS_FOR_A_PART;
        }
        if likeness >= least {
            let rank = best.partition_point(|(other, _)| *other >= likeness);
            best.insert(rank, (likeness, candidate));
            best.truncate(MAX_NEAREST);
        }
    }
    best.into_iter().map(|(_, candidate)| candidate).collect()
}

fn folded_start(text: &str) -> String {
    let end = text.char_indices().nth(COMPARED_CHARS).map_or(text.len(), |(at, _)| at);
    fold(&text[..end])
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn folding_ignores_case_spacing_and_normal_form() {
        for (a, b) in [("Check  pH", "check PH "), ("Caf\u{e9}", "CAFE\u{301}"), ("Straße", "STRASSE")] {
            assert_eq!(fold(a), fold(b));
        }
        assert_ne!(fold("cafe"), fold("café"));
    }
}
