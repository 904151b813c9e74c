//! One line of styled text, fitted to a width.

use std::borrow::Cow;

use super::width::prefix;
use super::{Canvas, Tone};

/// What the first flexible span keeps before the fixed ones after it are cut.
const MIN_FIRST_WIDTH: usize = 14;
/// A later flexible span that would be narrower than this says nothing, and goes.
const MIN_USEFUL_WIDTH: usize = 8;
const USUAL_SPANS: usize = 8;

/// How readily a span gives way when the line is too long.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Fixed,
    Flexible,
    /// It gives way before the others, until it is this wide.
    Spare(usize),
}

struct Span<'a> {
    tone: Tone,
    text: Cow<'a, str>,
    fit: Fit,
    /// Both are known only while the line is drawn.
    natural_width: usize,
    width: usize,
}

#[derive(Default)]
pub struct Spans<'a> {
    indent: usize,
    spans: Vec<Span<'a>>,
}

impl<'a> Spans<'a> {
    pub fn indented(levels: usize) -> Self {
        Self { indent: 2 * levels, spans: Vec::with_capacity(USUAL_SPANS) }
    }

    pub fn with(self, tone: Tone, text: impl Into<Cow<'a, str>>) -> Self {
        self.push(tone, text.into(), Fit::Fixed)
    }

    /// Text that gives way when the line is too long.
    pub fn flexible(self, tone: Tone, text: impl Into<Cow<'a, str>>) -> Self {
        self.push(tone, text.into(), Fit::Flexible)
    }

    /// Text that shrinks to `width` before any other gives way, and to an ellipsis if that is not enough.
    pub fn spare(self, tone: Tone, text: impl Into<Cow<'a, str>>, width: usize) -> Self {
        self.push(tone, text.into(), Fit::Spare(width))
    }

    fn push(mut self, tone: Tone, text: Cow<'a, str>, fit: Fit) -> Self {
        self.spans.push(Span { tone, text, fit, natural_width: 0, width: 0 });
        self
    }

    /// Appends the line to `out`, and returns its width.
    pub fn draw(mut self, canvas: Canvas, out: &mut String) -> usize {
        // Deep sub-tasks must leave room for their text.
        let indent = self.indent.min(canvas.text_width() / 2);
        let available = canvas.text_width() - indent;
        self.share_out(available);
        out.extend(std::iter::repeat_n(' ', canvas.side() + indent));

        let mut left = available;
        for span in &self.spans {
            let allowed = span.width.min(left);
            if span.natural_width <= allowed && left > 0 {
                canvas.palette.paint(out, span.tone, &span.text);
                left -= span.natural_width;
            } else if allowed > 0 {
                let (start, used) = prefix(&span.text, allowed - 1);
                canvas.palette.paint(out, span.tone, &[start, "…"].concat());
                left -= used + 1;
                if allowed < span.width {
                    break;
                }
            }
        }
        canvas.side() + indent + available - left
    }

    /// Narrows the spans that can give way, until the line fits.
    fn share_out(&mut self, available: usize) {
        for span in &mut self.spans {
            // Text that is too long is not measured to its end.
            let (start, width) = prefix(&span.text, available);
            span.natural_width = if start.len() < span.text.len() { available + 1 } else { width };
            span.width = span.natural_width;
        }
        let mut excess = self.spans.iter().map(|span| span.width).sum::<usize>().saturating_sub(available);
        for span in &mut self.spans {
            if let Fit::Spare(width) = span.fit {
                excess -= span.narrow(excess, width);
            }
        }
        excess = self.narrow_flexible(excess, available);
        for span in self.spans.iter_mut().filter(|span| matches!(span.fit, Fit::Spare(_))) {
            excess -= span.narrow(excess, 1);
        }
    }

    /// Narrows the later ones to a third of the line, then the first, then the rest. Returns the excess that is left.
    fn narrow_flexible(&mut self, mut excess: usize, available: usize) -> usize {
        let Some(first) = self.spans.iter().position(|span| span.fit == Fit::Flexible) else { return excess };
        let (first, later) = self.spans[first..].split_at_mut(1);
        for span in later.iter_mut().rev().filter(|span| span.fit == Fit::Flexible) {
            excess -= span.narrow(excess, (available / 3).max(MIN_USEFUL_WIDTH));
        }
        excess -= first[0].narrow(excess, MIN_FIRST_WIDTH);
        for span in later.iter_mut().rev().filter(|span| span.fit == Fit::Flexible) {
            let is_useless = excess > 0 && span.width < excess + MIN_USEFUL_WIDTH;
            excess = excess.saturating_sub(span.narrow(if is_useless { span.width } else { excess }, 0));
        }
        excess
    }
}

impl Span<'_> {
    /// Gives up as much of `by` as leaves `least`, and returns how much that was.
    fn narrow(&mut self, by: usize, least: usize) -> usize {
        let given = by.min(self.width.saturating_sub(least));
        self.width -= given;
        given
    }
}
