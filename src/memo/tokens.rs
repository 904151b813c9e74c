//! Keeping a memo within its tokens, although the model's tokenizer is unknown.

use crate::text::quoted;

/// The tokens that part of a memo may still take.
pub struct Allowance(pub usize);

impl Allowance {
    /// As many of `parts`, from the first, as it can pay for.
    pub fn pay_for(&mut self, parts: impl Iterator<Item = String>) -> Vec<String> {
        let mut paid = Vec::new();
        for part in parts {
            let Some(left) = self.0.checked_sub(estimate(&part) + 1) else { break };
            self.0 = left;
            paid.push(part);
        }
        paid
    }

    pub fn spend(&mut self, text: &str) {
        self.0 = self.0.saturating_sub(estimate(text) + 1);
    }
}

/// `text` as a JSON string of about `max` tokens. The middle goes, since subjects that start alike differ at the end.
pub fn quote(text: &str, max: usize) -> String {
    let whole = quoted(text);
    let size = estimate(&whole);
    if size <= max + 2 {
        return whole;
    }
    let chars: Vec<char> = text.chars().collect();
    let mut kept = chars.len() * max / size;
    loop {
        let (start, end) = (&chars[..kept - kept / 3], &chars[chars.len() - kept / 3..]);
        let cut = quoted(&start.iter().chain(&['…']).chain(end).collect::<String>());
        // The first guess is too long only where the ends cost more than the middle.
        if estimate(&cut) <= max + 5 {
            return cut;
        }
        kept = kept * 3 / 4;
    }
}

/// Errs high in every script. No tokenizer spends more than a token on a byte, and lower-case letters cost less the
/// more they look like words.
pub fn estimate(text: &str) -> usize {
    let is_consonant = |byte: u8| byte.is_ascii_lowercase() && !b"aeiou".contains(&byte);
    let (mut hundredths, mut previous) = (0_usize, b' ');
    for byte in text.bytes() {
        hundredths += match byte {
            _ if is_consonant(previous) && is_consonant(byte) => 70,
            b'a'..=b'z' => 38,
            b' ' => 62,
            _ => 100,
        };
        previous = byte;
    }
    hundredths.div_ceil(100)
}
