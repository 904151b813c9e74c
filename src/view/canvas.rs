//! What a view draws on: a width, colours and glyphs.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::spans::Spans;
use crate::plan::Status;

/// A narrower text gives up its margin.
const LEAST_TEXT_WIDTH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Tone {
    Text,
    Title,
    Accent,
    Muted,
    Dim,
    Success,
    Warning,
    Error,
    Struck,
    PendingBox,
    SuccessBox,
    ErrorBox,
}

/// The codes that open and close each tone. A tone without any is plain.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(from = "BTreeMap<Tone, (String, String)>")]
pub struct Palette([(String, String); Tone::ErrorBox as usize + 1]);

impl From<BTreeMap<Tone, (String, String)>> for Palette {
    fn from(codes: BTreeMap<Tone, (String, String)>) -> Self {
        let mut palette = Self::default();
        for (tone, pair) in codes {
            palette.0[tone as usize] = pair;
        }
        palette
    }
}

impl Palette {
    pub(super) fn paint(&self, out: &mut String, tone: Tone, text: &str) {
        let (open, close) = &self.0[tone as usize];
        if !text.is_empty() {
            out.extend([open, text, close]);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Canvas<'a> {
    pub width: usize,
    /// Empty columns at each side.
    pub margin: usize,
    pub palette: &'a Palette,
    pub nerd_font: bool,
}

impl<'a> Canvas<'a> {
    /// For text that someone else will wrap.
    pub fn unbounded(palette: &'a Palette) -> Self {
        Self { width: usize::MAX / 2, margin: 0, palette, nerd_font: false }
    }

    pub(super) fn glyph(self, status: Status) -> &'static str {
        let (common, nerd) = match status {
            Status::Pending => ("○", "\u{f0130}"),
            Status::InProgress => ("▶", "\u{f0ec3}"),
            Status::Waiting => ("◊", "\u{f0150}"),
            Status::Completed => ("✓", "\u{f0134}"),
            Status::Cancelled | Status::Deleted => ("×", "\u{f0377}"),
        };
        if self.nerd_font { nerd } else { common }
    }

    pub(super) fn side(self) -> usize {
        let has_room = self.width >= self.margin.saturating_mul(2).saturating_add(LEAST_TEXT_WIDTH);
        if has_room { self.margin } else { 0 }
    }

    pub(super) fn text_width(self) -> usize {
        self.width - 2 * self.side()
    }

    pub(super) fn draw<'s>(self, rows: impl IntoIterator<Item = Spans<'s>>) -> String {
        let mut out = String::with_capacity(2_048);
        for row in rows {
            row.draw(self, &mut out);
            out.push('\n');
        }
        out.pop();
        out
    }

    /// Pi's tool shell: a tinted box with an empty line above and below.
    pub(super) fn draw_boxed(self, background: Tone, rows: Vec<Spans>) -> String {
        let mut out = String::new();
        for row in [Spans::default()].into_iter().chain(rows).chain([Spans::default()]) {
            let mut line = String::new();
            let used = row.draw(self, &mut line);
            line.extend(std::iter::repeat_n(' ', self.width - used));
            self.palette.paint(&mut out, background, &line);
            out.push('\n');
        }
        out.pop();
        out
    }
}
