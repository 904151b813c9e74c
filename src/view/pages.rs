//! Text for one of Pi's dialogs, which cannot scroll, in parts that each fit the terminal.

use super::width::{prefix, wrap};

/// What Pi keeps for itself around a dialog's title and text: borders, choices, keys and the footer.
const ROWS_FOR_PI: usize = 13;
const COLUMNS_FOR_PI: usize = 4;
const LEAST_ROWS: usize = 2;
/// Enough to tell one option from another.
const LEAST_OPTION_WIDTH: usize = 8;

#[derive(Clone, Copy)]
pub struct Terminal {
    pub columns: usize,
    pub rows: usize,
}

impl Terminal {
    /// The columns of a dialog's text.
    pub fn width(self) -> usize {
        self.columns.saturating_sub(COLUMNS_FOR_PI)
    }

    /// The rows that a dialog has left under `title`.
    pub fn rows_under(self, title: &str) -> usize {
        self.rows.saturating_sub(ROWS_FOR_PI + wrap(title, self.width()).len()).max(LEAST_ROWS)
    }

    /// `option` cut to one row, beside the arrow that points at it.
    pub fn one_row(self, option: &str) -> String {
        match prefix(option, self.width().saturating_sub(2).max(LEAST_OPTION_WIDTH)) {
            (start, _) if start.len() < option.len() => format!("{start}…"),
            _ => option.into(),
        }
    }
}

/// `title` stands over each page. A text that fits, or has no terminal to fit, stays as it is.
pub fn pages(text: String, title: &str, terminal: Option<Terminal>) -> Vec<String> {
    let Some(terminal) = terminal else { return vec![text] };
    let rows_of_a_page = terminal.rows_under(title);
    let lines = wrap(&text, terminal.width());
    if lines.len() <= rows_of_a_page {
        return vec![text];
    }
    let mut pages = Vec::new();
    let mut rest = lines.as_slice();
    while !rest.is_empty() {
        let mut length = rest.len().min(rows_of_a_page);
        // A line that leads in to the next stays with it.
        if length < rest.len() && rest[length - 1].ends_with(':') {
            length -= 1;
        }
        pages.push(rest[..length].join("\n"));
        rest = &rest[length..];
    }
    pages
}
