//! Text that is safe to store and to draw. It can only be made by cleaning.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use serde::{Deserialize, Deserializer, Serialize};
use unicode_normalization::UnicodeNormalization;

macro_rules! cleaned_text {
    ($(#[$doc:meta])* $name:ident, $clean:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
        pub struct $name(Rc<str>);

        impl $name {
            pub fn new(raw: &str) -> Self {
                Self($clean(raw).into())
            }

            pub fn is_empty(&self) -> bool {
                self.0.is_empty()
            }

            pub fn non_empty(self) -> Option<Self> {
                (!self.is_empty()).then_some(self)
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer).map(|raw| Self::new(&raw))
            }
        }
    };
}

cleaned_text!(
    /// One line, trimmed. Empty means absent.
    Line,
    clean_line
);
cleaned_text!(
    /// Lines joined by `\n`, which keep their indentation. Empty means absent.
    Text,
    clean_text
);

fn clean_line(raw: &str) -> Cow<'_, str> {
    if !raw.contains(is_unsafe) {
        return raw.trim().into();
    }
    let pieces: Vec<_> = raw.split(|c| is_break(c) || c == '\t').map(printable).collect();
    let words: Vec<_> = pieces.iter().map(|piece| piece.trim()).filter(|piece| !piece.is_empty()).collect();
    words.join(" ").into()
}

fn clean_text(raw: &str) -> Cow<'_, str> {
    let mut text = String::with_capacity(raw.len());
    for line in raw.replace("\r\n", "\n").split(is_break) {
        let line = line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
        text.push_str(line.trim_end());
        text.push('\n');
    }
    text.trim_matches('\n').to_owned().into()
}

/// Takes a piece with no tab or break: the stripper drops tabs, and an unclosed escape would swallow later lines.
fn printable(piece: &str) -> Cow<'_, str> {
    if piece.contains(is_unsafe) {
        // The stripper knows these only in their two-character forms.
        let piece = piece.replace('\u{9b}', "\x1b[").replace('\u{9d}', "\x1b]").replace('\u{9c}', "\x1b\\");
        strip_ansi_escapes::strip_str(piece).replace(is_unsafe, "").into()
    } else {
        piece.into()
    }
}

fn is_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_unsafe(c: char) -> bool {
    let bidi =
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    c.is_control() || is_break(c) || bidi || c == '\u{feff}'
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_one_safe_line() {
        for (raw, clean) in [
            ("  Dig  ", "Dig"),
            ("Trim\x1b[35m hedge\r\nthen\trake\u{202e}", "Trim hedge then rake"),
            ("\x1b]8;;http://example.com\x07link\x1b]8;;\x07", "link"),
            ("a\x1b]0;unclosed\nb", "a b"),
            ("a\u{0}\u{7f}\u{9b}31mb\u{2028}c", "ab c"),
            ("👩‍🌾 می‌خواهم বাংলা", "👩‍🌾 می‌خواهم বাংলা"),
        ] {
            assert_eq!(&*Line::new(raw), clean);
        }
    }

    #[test]
    fn a_text_keeps_its_shape() {
        assert_eq!(&*Text::new("\n  a \r\n\r\n\tb\x1b[0m\rc\n"), "  a\n\n\tb\nc");
    }

    #[test]
    fn folding_ignores_case_spacing_and_normal_form() {
        for (a, b) in [("Check  pH", "check PH "), ("Caf\u{e9}", "CAFE\u{301}"), ("Straße", "STRASSE")] {
            assert_eq!(fold(a), fold(b));
        }
        assert_ne!(fold("cafe"), fold("café"));
    }
}
