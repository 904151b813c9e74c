//! One line of styled text, fitted to a width by grapheme and column.

use std::borrow::Cow;
use std::iter::repeat_n;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::style::{Look, Tone};

/// What the first flexible span keeps before the fixed ones after it are cut.
const MIN_FLEXIBLE: usize = 14;
/// A later flexible span that would be narrower than this says nothing, and goes.
const MIN_USEFUL: usize = 8;

struct Span<'a> {
    tone: Tone,
    text: Cow<'a, str>,
    flexible: bool,
}

#[derive(Default)]
pub struct Spans<'a>(Vec<Span<'a>>);

impl<'a> Spans<'a> {
    pub fn indented(levels: usize) -> Self {
        Self::default().with(Tone::Text, "  ".repeat(levels))
    }

    pub fn with(mut self, tone: Tone, text: impl Into<Cow<'a, str>>) -> Self {
        self.0.push(Span { tone, text: text.into(), flexible: false });
        self
    }

    /// Text that gives way first when the line is too long, from the last such span to the first.
    pub fn flexible(mut self, tone: Tone, text: impl Into<Cow<'a, str>>) -> Self {
        self.0.push(Span { tone, text: text.into(), flexible: true });
        self
    }

    pub fn draw(self, look: Look) -> String {
        self.fit(look).0
    }

    /// The line on a background that fills the width.
    pub fn draw_boxed(self, look: Look, background: Tone) -> String {
        let (mut line, used) = self.fit(look);
        line.extend(repeat_n(' ', look.width - used));
        let mut boxed = String::new();
        look.palette.paint(&mut boxed, background, &line);
        boxed
    }

    fn fit(self, look: Look) -> (String, usize) {
        let room = look.room();
        let mut widths: Vec<_> =
            self.0.iter().map(|span| prefix(&span.text, room.saturating_add(2)).1).collect();
        let natural = widths.clone();
        let first = self.0.iter().position(|span| span.flexible);
        for index in (0..widths.len()).rev().filter(|&index| self.0[index].flexible) {
            let excess = widths.iter().sum::<usize>().saturating_sub(room);
            widths[index] = match widths[index].saturating_sub(excess) {
                narrow if Some(index) == first => narrow.max(MIN_FLEXIBLE).min(natural[index]),
                narrow if excess > 0 && narrow < MIN_USEFUL => 0,
                narrow => narrow,
            };
        }

        let mut line = " ".repeat(look.side());
        let mut left = room;
        for ((span, wanted), natural) in self.0.iter().zip(widths).zip(natural) {
            let allowed = wanted.min(left);
            if natural <= allowed && left > 0 {
                look.palette.paint(&mut line, span.tone, &span.text);
                left -= natural;
            } else if allowed > 0 {
                let (start, used) = prefix(&span.text, allowed - 1);
                look.palette.paint(&mut line, span.tone, &format!("{start}…"));
                left -= used + 1;
                if allowed < wanted {
                    break;
                }
            }
        }
        (line, look.side() + room - left)
    }
}

/// `text` broken into lines of about `width` columns.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    textwrap::wrap(&text.replace('\t', "  "), width.max(1)).into_iter().map(Cow::into_owned).collect()
}

/// The longest start of `text` that fits in `max` columns, and its width.
fn prefix(text: &str, max: usize) -> (&str, usize) {
    if text.is_ascii() {
        let end = text.len().min(max);
        return (&text[..end], end);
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
