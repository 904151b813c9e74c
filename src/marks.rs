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
/// How an item with no box is marked as done, and all that is read so.
pub const TICK: char = '✅';
pub const TICKS: [char; 3] = [TICK, '✔', '✓'];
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
    /// Whether a star follows it, as Kiro marks an optional task.
    pub is_starred: bool,
    /// Where the text after it starts.
    pub end: usize,
}

/// A box with a known mark.
pub fn read_checkbox(text: &str) -> Option<Checkbox> {
    read_box(text, |_| false)
}

/// The same, or a box with some other sign in it, which is pending. `[P]` and `[1]` are text.
pub fn read_any_checkbox(text: &str) -> Option<Checkbox> {
    let is_sign = |inside: &str| {
        inside.chars().count() == 1 && !inside.contains(|c: char| c.is_uppercase() || c.is_numeric())
    };
    read_box(text, is_sign)
}

fn read_box(text: &str, is_other_mark: impl Fn(&str) -> bool) -> Option<Checkbox> {
    if let Some(&(drawn, status)) = DRAWN.iter().find(|(drawn, _)| text.starts_with(drawn)) {
        let rest = text[drawn.len()..].trim_start_matches(['\u{fe0e}', '\u{fe0f}']);
        return Some(Checkbox {
            status,
            mark: 0..drawn.len(),
            is_drawn: true,
            is_starred: false,
            end: text.len() - rest.len(),
        });
    }
    let close = text.strip_prefix('[')?.bytes().take(MAX_BOX_BYTES).position(|byte| byte == b']')? + 1;
    let (inside, mut rest) = (&text[1..close], &text[close + 1..]);
    let status = match BRACKETED.iter().find(|(mark, _)| mark.trim() == inside.trim()) {
        Some(&(_, status)) => status,
        None if is_other_mark(inside) && rest.starts_with([' ', '*', '\\']) => Status::Pending,
        None => return None,
    };
    let is_link = rest.starts_with('(');
    if is_link || (inside.is_empty() && !rest.starts_with(' ')) {
        return None;
    }
    // Formatters escape the star, and some people write a colon.
    let suffix = ["*", "\\*", ":"]
        .into_iter()
        .find(|suffix| rest.strip_prefix(suffix).is_some_and(|text| text.starts_with(char::is_whitespace)));
    rest = &rest[suffix.map_or(0, str::len)..];
    let is_starred = suffix.is_some_and(|suffix| suffix.ends_with('*'));
    Some(Checkbox { status, mark: 1..close, is_drawn: false, is_starred, end: text.len() - rest.len() })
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
