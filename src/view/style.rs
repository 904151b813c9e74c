//! Colours and glyphs.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::plan::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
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
    /// Finished work.
    Struck,
    PendingBox,
    SuccessBox,
    ErrorBox,
}

/// The codes that open and close each tone. A tone without any is plain.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Palette(BTreeMap<Tone, (String, String)>);

impl Palette {
    pub(super) fn paint(&self, out: &mut String, tone: Tone, text: &str) {
        match self.0.get(&tone) {
            Some((open, close)) if !text.is_empty() => out.extend([open, text, close]),
            _ => out.push_str(text),
        }
    }
}

/// What every view draws with.
#[derive(Clone, Copy)]
pub struct Look<'a> {
    pub width: usize,
    /// Empty columns at each side.
    pub margin: usize,
    pub palette: &'a Palette,
    pub nerd_font: bool,
}

impl Look<'_> {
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

    /// The margin, given up where the text would have no room.
    pub(super) fn side(self) -> usize {
        if self.width >= self.margin.saturating_mul(2).saturating_add(8) { self.margin } else { 0 }
    }

    pub(super) fn room(self) -> usize {
        self.width - 2 * self.side()
    }
}
