//! How many columns text takes.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// `text` broken into lines of about `width` columns.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    textwrap::wrap(&text.replace('\t', "  "), width.max(1)).into_iter().map(Cow::into_owned).collect()
}

/// The longest start of `text` that fits in `max` columns, and its width.
pub fn prefix(text: &str, max: usize) -> (&str, usize) {
    if text.is_ascii() {
        let end = text.len().min(max);
        return (&text[..end], end);
    }
    if text.len() <= max && text.chars().all(is_one_column) {
        return (text, text.chars().count());
    }
    let mut used = 0;
    for (start, grapheme) in text.grapheme_indices(true) {
        let next = used + columns(grapheme);
        if next > max {
            return (&text[..start], used);
        }
        used = next;
    }
    (text, used)
}

/// ASCII and this crate's own glyphs, which are most of what is drawn and need no look-up.
fn is_one_column(c: char) -> bool {
    c.is_ascii() || matches!(c, '·' | '━' | '─' | '○' | '▶' | '◊' | '✓' | '×' | '…' | '→' | '›')
}

/// Terminals, and Pi, give a cell to each letter and spacing mark of a cluster that `unicode-width` draws as one.
fn columns(grapheme: &str) -> usize {
    let cells = |c: char| match c {
        '\u{1f1e6}'..='\u{1f1ff}' => 2,
        _ if SPACING_MARKS.contains(c) => 1,
        _ => c.width().unwrap_or(0),
    };
    let joined = grapheme.width();
    let is_emoji = joined == 2 && grapheme.contains(|c| c >= '\u{1f000}' || c == '\u{fe0f}');
    if is_emoji { joined } else { joined.max(grapheme.chars().map(cells).sum()) }
}

/// The marks that take a cell although `unicode-width` gives them none: of Arabic, the Indic scripts, Myanmar and
/// half-width kana.
const SPACING_MARKS: &str = "\u{65f}\u{9be}\u{9d7}\u{b3e}\u{b57}\u{bbe}\u{bd7}\u{cc0}\u{cc2}\u{cc7}\u{cc8}\u{cca}\
    \u{ccb}\u{cd5}\u{cd6}\u{d3e}\u{d57}\u{dcf}\u{ddf}\u{1033}\u{1034}\u{1035}\u{103a}\u{103d}\u{103e}\u{ff9e}\u{ff9f}";
