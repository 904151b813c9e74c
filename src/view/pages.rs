//! Text for one of Pi's dialogs, which cannot scroll, in parts that each fit the terminal.

use super::width::wrap;

/// What Pi keeps for itself around a dialog's title and text: borders, choices, keys and the footer.
const ROWS_FOR_PI: usize = 13;
const COLUMNS_FOR_PI: usize = 4;
const LEAST_ROWS: usize = 2;

#[derive(Clone, Copy)]
pub struct Terminal {
    pub columns: usize,
    pub rows: usize,
}

/// `title` stands over each page. A text that fits, or has no terminal to fit, stays as it is.
pub fn pages(text: String, title: &str, terminal: Option<Terminal>) -> Vec<String> {
    let Some(Terminal { columns, rows }) = terminal else { return vec![text] };
    let width = columns.saturating_sub(COLUMNS_FOR_PI);
    let rows_of_a_page = rows.saturating_sub(ROWS_FOR_PI + wrap(title, width).len()).max(LEAST_ROWS);
    let lines = wrap(&text, width);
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
