//! The bullets and boxes that people and models put in front of tasks.

use std::ops::Range;

use crate::plan::Status;

/// What stands between the brackets. The first that fits a status is the one that is written.
const BRACKETED: [(&str, Status); 13] = [
    (" ", Status::Pending),
    ("x", Status::Completed),
    ("/", Status::InProgress),
    ("?", Status::Waiting),
    ("-", Status::Cancelled),
    ("X", Status::Completed),
    ("✓", Status::Completed),
    ("✔", Status::Completed),
    ("✔\u{fe0f}", Status::Completed),
    ("✅", Status::Completed),
    ("~", Status::InProgress),
    (">", Status::InProgress),
    ("", Status::Pending),
];
const DRAWN: [(&str, Status); 3] =
    [("☐", Status::Pending), ("☑", Status::Completed), ("☒", Status::Cancelled)];
const BULLETS: [char; 7] = ['-', '*', '+', '•', '◦', '–', '—'];
/// No box is longer, however it is spaced.
const MAX_BOX_BYTES: usize = 10;

/// A box at the start of a text.
#[derive(Clone, Debug)]
pub struct Checkbox {
    pub status: Status,
    /// Where its mark is: between the brackets, or the drawn box itself.
    pub mark: Range<usize>,
    pub is_drawn: bool,
    /// Where the text after it starts.
    pub end: usize,
}

pub fn read_checkbox(text: &str) -> Option<Checkbox> {
    if let Some(&(drawn, status)) = DRAWN.iter().find(|(drawn, _)| text.starts_with(drawn)) {
        let rest = text[drawn.len()..].trim_start_matches(['\u{fe0e}', '\u{fe0f}']);
        return Some(Checkbox { status, mark: 0..drawn.len(), is_drawn: true, end: text.len() - rest.len() });
    }
    let close = text.strip_prefix('[')?.bytes().take(MAX_BOX_BYTES).position(|byte| byte == b']')? + 1;
    let (inside, mut rest) = (&text[1..close], &text[close + 1..]);
    let &(_, status) = BRACKETED.iter().find(|(mark, _)| mark.trim() == inside.trim())?;
    let is_link = rest.starts_with('(');
    if is_link || (inside.is_empty() && !rest.starts_with(' ')) {
        return None;
    }
    // Kiro marks an optional task with a star, and some people write a colon.
    if rest.starts_with("* ") || rest.starts_with(": ") {
        rest = &rest[1..];
    }
    Some(Checkbox { status, mark: 1..close, is_drawn: false, end: text.len() - rest.len() })
}

pub fn is_drawn_box(c: char) -> bool {
    DRAWN.iter().any(|(drawn, _)| drawn.starts_with(c))
}

pub fn bracketed_mark(status: Status) -> &'static str {
    BRACKETED.iter().find(|mark| mark.1 == status).map_or(" ", |mark| mark.0)
}

/// A drawn box cannot say more of an open task than that it is open.
pub fn drawn_mark(status: Status) -> &'static str {
    DRAWN.iter().find(|mark| mark.1 == status).unwrap_or(&DRAWN[0]).0
}

/// What follows the `-`, `•`, `1.` or the like that `line` starts with, spaces included.
pub fn after_bullet(line: &str) -> Option<&str> {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if after_digits.len() < line.len() {
        after_digits.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(BULLETS)
    }
}
