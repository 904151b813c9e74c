//! The first line of an item: its marks, which give the status, and its text.

use std::ops::Range;

use super::Dialect;
use super::inline::plain_text;
use crate::marks::{Checkbox, TICKS, read_any_checkbox};
use crate::plan::{Status, TaskId};

pub const STRIKE: &str = "~~";
const BOLD: &str = "**";
/// How a list with no boxes says in a word that an item is done.
const DONE_BEFORE: [&str; 6] = ["[DONE] ", "[Done] ", "[done] ", "DONE: ", "Done: ", "DONE "];
const DONE_AFTER: [&str; 7] = [" [DONE]", " [Done]", " [done]", " (DONE)", " (Done)", " (done)", " - DONE"];

/// Where an item's marks are in the file.
#[derive(Clone, Debug, Default)]
pub struct Marks {
    pub checkbox: Option<Checkbox>,
    /// In an item with no box, a `✅` or a `[DONE]` before or after the text, with the space between.
    pub tick: Option<Range<usize>>,
    /// Where the opening `~~` and the closing one start.
    pub strike: Option<[usize; 2]>,
    /// The text, with any strike.
    pub text: Range<usize>,
}

pub struct Title {
    pub marks: Marks,
    pub status: Status,
    pub id: Option<TaskId>,
    pub text: String,
}

/// Reads `source[span]`, which may run over several lines.
pub fn read_title(source: &str, span: Range<usize>, dialect: Dialect) -> Title {
    let mut marks = Marks { text: span, ..Marks::default() };
    if let Some(mut checkbox) = read_any_checkbox(&source[marks.text.clone()]) {
        checkbox.mark = checkbox.mark.start + marks.text.start..checkbox.mark.end + marks.text.start;
        marks.text.start += checkbox.end;
        checkbox.status = match (dialect, source[checkbox.mark.clone()].trim()) {
            (Dialect::Kiro, "-") => Status::InProgress,
            (Dialect::Kiro, "~") => Status::Pending,
            _ => checkbox.status,
        };
        marks.checkbox = Some(checkbox);
    }
    trim(source, &mut marks.text);
    let id = if dialect == Dialect::Editor { take_id(source, &mut marks.text) } else { None };
    // Where there is a box, it alone gives the status: `[ ] Show a ✅` is open.
    if marks.checkbox.is_none() {
        marks.tick = take_tick(source, &mut marks.text).or_else(|| take_done_word(source, &mut marks.text));
    }

    let mut markdown = source[marks.text.clone()].to_owned();
    if marks.tick.is_none()
        && marks.checkbox.is_none()
        && let Some(tick) = tick_in_bold(source, &marks.text)
    {
        markdown.replace_range(tick.start - marks.text.start..tick.end - marks.text.start, "");
        marks.tick = Some(tick);
    } else if let Some(close) = strike_end(&markdown) {
        marks.strike = Some([marks.text.start, marks.text.start + close]);
        markdown = [&markdown[STRIKE.len()..close], &markdown[close + STRIKE.len()..]].concat();
    }
    let lines: Vec<&str> =
        markdown.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    Title { status: marks.status(), marks, id, text: plain_text(&lines.join(" ")).into_owned() }
}

impl Marks {
    pub fn status(&self) -> Status {
        let boxed = self.checkbox.as_ref().map_or(Status::Pending, |checkbox| checkbox.status);
        match (&self.tick, &self.strike) {
            _ if !boxed.is_open() => boxed,
            (Some(_), _) => Status::Completed,
            (None, Some(_)) => Status::Cancelled,
            (None, None) => boxed,
        }
    }
}

fn trim(source: &str, span: &mut Range<usize>) {
    span.start = span.end - source[span.clone()].trim_start().len();
    span.end = span.start + source[span.clone()].trim_end().len();
}

fn take_id(source: &str, span: &mut Range<usize>) -> Option<TaskId> {
    let word = source[span.clone()].split_whitespace().next().filter(|word| word.starts_with('#'))?;
    let id = TaskId::parse(word.trim_end_matches([':', '.', ',']))?;
    span.start += word.len();
    trim(source, span);
    Some(id)
}

fn take_tick(source: &str, span: &mut Range<usize>) -> Option<Range<usize>> {
    let (whole, text) = (span.clone(), &source[span.clone()]);
    if let Some(rest) = text.strip_prefix(TICKS) {
        span.start = span.end - rest.trim_start_matches('\u{fe0f}').len();
        trim(source, span);
        return Some(whole.start..span.start);
    }
    // Obsidian writes the date after it, and people a word.
    let (before, after) = text.rsplit_once(TICKS)?;
    let word = after.trim_matches(|c: char| c.is_ascii_digit() || "- \u{fe0f}".contains(c)).to_lowercase();
    if !["", "done", "complete", "completed", "fixed"].contains(&word.as_str()) {
        return None;
    }
    let before = before.trim_end();
    span.end = span.start + before.strip_suffix(" -").unwrap_or(before).len();
    Some(span.end..whole.end)
}

fn take_done_word(source: &str, span: &mut Range<usize>) -> Option<Range<usize>> {
    let (whole, text) = (span.clone(), &source[span.clone()]);
    if let Some(word) = DONE_BEFORE.iter().find(|word| text.starts_with(*word)) {
        span.start += word.len();
        trim(source, span);
        return Some(whole.start..span.start);
    }
    let word = DONE_AFTER.iter().find(|word| text.ends_with(*word))?;
    span.end -= word.len();
    trim(source, span);
    Some(span.end..whole.end)
}

/// The same Markdown, with any word that would mark an item with no box as done written so that it does not.
pub fn without_done_word(mut markdown: String) -> String {
    // The words start and end in ASCII.
    let as_entity = |byte: u8| format!("&#{byte};");
    if DONE_AFTER.iter().any(|word| markdown.ends_with(word)) {
        let last = markdown.len() - 1;
        markdown.replace_range(last.., &as_entity(markdown.as_bytes()[last]));
    }
    if DONE_BEFORE.iter().any(|word| markdown.starts_with(word)) {
        markdown.replace_range(..1, &as_entity(markdown.as_bytes()[0]));
    }
    markdown
}

/// `**✅ Dig** the bed`.
fn tick_in_bold(source: &str, span: &Range<usize>) -> Option<Range<usize>> {
    let (inside, _) = source[span.clone()].strip_prefix(BOLD)?.split_once(BOLD)?;
    let start = span.start + BOLD.len();
    let mut words = start..start + inside.len();
    let tick = take_tick(source, &mut words)?;
    if words.is_empty() { None } else { Some(tick) }
}

/// Where the closing `~~` is, if the whole text is struck but for a remark. In `~~old~~ new`, the task goes on.
fn strike_end(text: &str) -> Option<usize> {
    let inside = text.strip_prefix(STRIKE)?;
    let (first, last) = (inside.find(STRIKE)?, inside.rfind(STRIKE)?);
    // The strike goes on past a mark that is escaped, opens an inner strike, or is followed by another at once.
    let goes_on = first == 0
        || inside[..first].ends_with([' ', '\\'])
        || inside[first + STRIKE.len()..].trim_start().starts_with(STRIKE);
    let close = STRIKE.len() + if goes_on { last } else { first };
    let remark = text[close + STRIKE.len()..].trim_start();
    let is_remark = remark.is_empty() || remark.starts_with(['(', '-', '–', '—', ':', '_', '*', '.']);
    (is_remark && close > STRIKE.len()).then_some(close)
}
