//! Text that is safe to store and to draw. It can only be made by cleaning.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

macro_rules! cleaned_text {
    ($(#[$doc:meta])* $name:ident, $clean:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash, JsonSchema)]
        #[schemars(with = "String", inline, description = "")]
        pub struct $name(Option<Rc<str>>);

        impl $name {
            pub fn new(raw: &str) -> Self {
                let clean = $clean(raw);
                if clean.is_empty() { Self(None) } else { Self(Some(clean.into())) }
            }

            pub fn is_empty(&self) -> bool {
                self.0.is_none()
            }

            pub fn non_empty(&self) -> Option<Self> {
                if self.is_empty() { None } else { Some(self.clone()) }
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                self.0.as_deref().unwrap_or_default()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str(self)
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self)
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

const BLACK_FLAG: char = '\u{1f3f4}';
/// The only emoji that are spelled with tag characters. Any other run of tags could hide a message.
const TAGGED_FLAGS: [&str; 3] = [
    "\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

fn clean_line(raw: &str) -> Cow<'_, str> {
    if !has_unsafe(raw) {
        return raw.trim().into();
    }
    let mut line = String::new();
    for piece in raw.split(|c| is_break(c) || c == '\t') {
        let piece = printable(piece);
        let piece = piece.trim();
        if !piece.is_empty() && !line.is_empty() {
            line.push(' ');
        }
        line.push_str(piece);
    }
    line.into()
}

fn clean_text(raw: &str) -> Cow<'_, str> {
    if !has_unsafe(raw) {
        return raw.trim_end().into();
    }
    let mut text = String::with_capacity(raw.len());
    for line in raw.replace("\r\n", "\n").split(is_break) {
        let pieces: Vec<_> = line.split('\t').map(printable).collect();
        text.push_str(pieces.join("\t").trim_end());
        text.push('\n');
    }
    text.trim_matches('\n').to_owned().into()
}

/// Takes a piece with no tab or break: the stripper drops tabs, and an unclosed escape would swallow later lines.
fn printable(piece: &str) -> Cow<'_, str> {
    if !has_unsafe(piece) {
        return piece.into();
    }
    // The stripper knows these only in their two-character forms.
    let piece = piece.replace('\u{9b}', "\x1b[").replace('\u{9d}', "\x1b]").replace('\u{9c}', "\x1b\\");
    let stripped = strip_ansi_escapes::strip_str(piece);

    let mut kept = String::with_capacity(stripped.len());
    for (at, c) in stripped.char_indices() {
        if !is_unsafe(c) {
            kept.push(c);
        }
        if c == BLACK_FLAG {
            let rest = &stripped[at + c.len_utf8()..];
            if let Some(tags) = TAGGED_FLAGS.iter().find(|tags| rest.starts_with(**tags)) {
                kept.push_str(tags);
            }
        }
    }
    kept.into()
}

fn has_unsafe(text: &str) -> bool {
    let plain_ascii = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    !plain_ascii && text.contains(is_unsafe)
}

fn is_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_unsafe(c: char) -> bool {
    let bidi =
        matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let tag = matches!(c, '\u{e0000}'..='\u{e007f}');
    c.is_control() || is_break(c) || bidi || tag || c == '\u{feff}'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_one_safe_line() {
        let wales = format!("{BLACK_FLAG}{}", TAGGED_FLAGS[2]);
        for (raw, clean) in [
            ("  Dig  ", "Dig"),
            ("Trim\x1b[35m hedge\r\nthen\trake\u{202e}", "Trim hedge then rake"),
            ("\x1b]8;;http://example.com\x07link\x1b]8;;\x07", "link"),
            ("a\x1b]0;unclosed\nb", "a b"),
            ("a\u{0}\u{7f}\u{9b}31mb\u{2028}c", "ab c"),
            ("👩‍🌾 می‌خواهم বাংলা", "👩‍🌾 می‌خواهم বাংলা"),
            ("Dig\u{e0072}\u{e006d} 🏴\u{e0072}\u{e006d}\u{e007f}", "Dig 🏴"),
            (&format!("{wales}\u{e0072}"), &wales),
        ] {
            assert_eq!(&*Line::new(raw), clean);
        }
    }

    #[test]
    fn a_text_keeps_its_shape() {
        assert_eq!(&*Text::new("\n  a \r\n\r\n\tb\x1b[0m\rc\n"), "  a\n\n\tb\nc");
    }
}
