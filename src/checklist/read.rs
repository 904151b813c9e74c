//! Finds the tasks that a reader would count in a Markdown text.

use std::ops::Range;

use super::blocks::{self, SourceLine, Zone};
use super::body::{Body, read_body};
use super::outline::{Outline, is_legend_name};
use super::tag::Tag;
use super::title::read_title;
use super::{Checklist, ChecklistError, Dialect, Item};
use crate::limits::{MAX_TASKS, bounded_line};
use crate::marks::read_checkbox;
use crate::plan::Violation;
use crate::refusal::Refusal;
use crate::text::Line;

/// No one wraps a shorter line.
const SHORTEST_WRAPPED_LINE: usize = 50;
const LONGEST_LABEL: usize = 60;
/// In brackets at the start of a bullet, these stand where a box would.
const STATUS_WORDS: [&str; 6] = ["done", "todo", "wip", "doing", "in progress", "blocked"];
/// These stand for open work, but are too often mere decoration to count as boxes.
const SQUARES: [char; 5] = ['⬜', '🔲', '🔳', '◻', '□'];

pub fn read(source: &str, dialect: Dialect) -> Result<Checklist, ChecklistError> {
    let lines = blocks::lines(source);
    let mut outline = Outline::of(&lines)?;
    let has_boxes = lines.iter().any(|line| line.zone == Zone::Text && line.has_box());
    let mut finder = Finder { dialect, has_boxes, ..Finder::default() };
    for line in &lines {
        finder.take_line(line, &outline)?;
    }

    let mut items: Vec<Item> = Vec::new();
    // The text of each of the finder's tasks.
    let mut texts: Vec<Line> = Vec::new();
    let mut parents: Vec<Line> = Vec::new();
    for found in &finder.found {
        let item = found.read(source, dialect)?;
        texts.push(item.text.clone());
        if !item.text.is_empty() {
            parents.push(found.parent.map_or(&found.label, |parent| &texts[parent]).clone());
            items.push(item);
        } else if !item.description.is_empty() || item.id.is_some() {
            finder.unread_lines.push(item.line);
        }
    }
    outline.tell_namesakes_apart(&items);
    outline.tell_items_apart(&mut items, &parents, dialect);
    finder.unread_lines.sort_unstable();
    let Finder { unread_lines, first_prose_line, .. } = finder;
    Ok(Checklist { dialect, has_boxes, sections: outline.sections, items, unread_lines, first_prose_line })
}

/// A task's lines.
struct Found<'a> {
    first: &'a SourceLine<'a>,
    /// Where its title ends, which a wrapped line moves on.
    title_end: usize,
    body: Vec<&'a SourceLine<'a>>,
    section: usize,
    parent: Option<usize>,
    label: Line,
    bullet: Range<usize>,
    end: usize,
}

/// Goes through the lines, and gives each to the task that it starts or stands under.
#[derive(Default)]
struct Finder<'a> {
    dialect: Dialect,
    has_boxes: bool,
    section: usize,
    /// The line, in bold or ending in a colon, that stands over the items as a heading would.
    label: Line,
    found: Vec<Found<'a>>,
    /// The tasks that the line is under, the outermost first.
    open: Vec<usize>,
    unread_lines: Vec<usize>,
    first_prose_line: Option<usize>,
}

impl<'a> Finder<'a> {
    fn take_line(&mut self, line: &'a SourceLine<'a>, outline: &Outline) -> Result<(), ChecklistError> {
        while self.open.last().is_some_and(|&task| !self.found[task].holds(line)) {
            self.open.pop();
        }
        if matches!(line.zone, Zone::Heading(_)) {
            self.section += 1;
            self.open.clear();
            self.label = Line::default();
        } else if self.open.is_empty() && line.item.is_none() && !line.is_blank() && !line.has_box() {
            self.label = label_in(line);
        }
        let ends_legend = line.is_blank() && self.unread_lines.last() == Some(&(line.number - 1));
        if ends_legend && is_legend_name(&self.label) {
            self.label = Line::default();
        }
        let is_under_legend = outline.is_legend(self.section) || is_legend_name(&self.label);
        let is_legend = line.has_box() && (is_under_legend || explains_its_box(line));
        if line.zone == Zone::Text && !is_legend && self.starts_task(line) {
            self.start_task(line)?;
        } else {
            if self.dialect != Dialect::Editor && (looks_like_task(line) || has_word_for_box(line)) {
                self.unread_lines.push(line.number);
            }
            self.take_other_line(line);
        }
        if let Some(&outermost) = self.open.first().filter(|_| !line.is_blank()) {
            self.found[outermost].end = line.end;
        }
        Ok(())
    }

    fn starts_task(&self, line: &SourceLine) -> bool {
        let needs_no_box =
            if self.dialect == Dialect::Editor { self.open.is_empty() } else { !self.has_boxes };
        line.has_box() || (line.item.is_some() && needs_no_box)
    }

    fn start_task(&mut self, line: &'a SourceLine<'a>) -> Result<(), ChecklistError> {
        if self.found.len() == MAX_TASKS {
            return Err(ChecklistError::at(line.number, Refusal::from(Violation::TooManyTasks).for_person()));
        }
        self.found.push(Found {
            first: line,
            title_end: line.start + line.text.len(),
            body: Vec::new(),
            section: self.section,
            parent: self.open.last().copied(),
            label: self.label.clone(),
            bullet: line.start..line.content_start(),
            end: line.end,
        });
        self.open.push(self.found.len() - 1);
        Ok(())
    }

    fn take_other_line(&mut self, line: &'a SourceLine<'a>) {
        let is_shown = !matches!(line.zone, Zone::Hidden | Zone::Heading(_));
        let is_unindented = self.dialect == Dialect::Editor && line.indent() == 0;
        if is_shown && !line.is_blank() && (self.open.is_empty() || is_unindented) {
            self.first_prose_line.get_or_insert(line.number);
        }
        let is_last_task = self.open.last() == Some(&self.found.len().wrapping_sub(1));
        let Some(task) = self.open.last().map(|&task| &mut self.found[task]).filter(|_| is_shown) else {
            return;
        };
        // A long sentence that goes on in lower case was only wrapped.
        let is_long = task.first.text.len() >= SHORTEST_WRAPPED_LINE;
        let goes_on =
            is_long && line.text.trim_start().starts_with(char::is_lowercase) && line.zone == Zone::Text;
        let has_tag = task.first.text.trim_end().ends_with("-->");
        if goes_on && is_last_task && task.body.is_empty() && !has_tag && self.dialect != Dialect::Editor {
            task.title_end = line.start + line.text.len();
        } else {
            task.body.push(line);
        }
    }
}

impl Found<'_> {
    fn holds(&self, line: &SourceLine) -> bool {
        match &self.first.item {
            Some(item) => line.start + line.indent() < item.end || line.is_blank(),
            None => line.is_blank() || line.indent() > self.first.indent(),
        }
    }

    fn read(&self, source: &str, dialect: Dialect) -> Result<Item, ChecklistError> {
        let problem = |reason: String| ChecklistError::at(self.first.number, reason);
        let start = self.first.content_start();
        let (markdown, tag) = Tag::split_off(&source[start..self.title_end]).map_err(problem)?;
        let title = read_title(source, start..start + markdown.len(), dialect);
        if dialect == Dialect::Editor && looks_like_task(self.first) && title.marks.checkbox.is_none() {
            return Err(problem("Its box is not [ ], [x], [/], [?] or [-].".into()));
        }
        let text = bounded_line(&title.text).map_err(|limit| problem(format!("The item {limit}.")))?;
        let mut tag = tag.unwrap_or_default();
        let Body { description, description_beside_check } =
            read_body(&self.body, dialect, &mut tag).map_err(problem)?;
        tag.check_limits().map_err(problem)?;
        Ok(Item {
            line: self.first.number,
            section: self.section,
            subject: text.clone(),
            text,
            status: title.status,
            description,
            description_beside_check,
            tag,
            id: title.id,
            under: 0,
            under_words: 0,
            after: 0,
            repeat: 0,
            marks: title.marks,
            is_nested: self.parent.is_some(),
            bullet: self.bullet.clone(),
            end: self.end,
        })
    }
}

/// Empty where the line is other prose.
fn label_in(line: &SourceLine) -> Line {
    let text = line.text.trim();
    let is_label = text.ends_with(':') || (text.starts_with("**") && text.ends_with("**"));
    if is_label && line.zone == Zone::Text && text.len() <= LONGEST_LABEL {
        Line::new(text.trim_matches(['*', ':']))
    } else {
        Line::default()
    }
}

/// `- [x] = done`.
fn explains_its_box(line: &SourceLine) -> bool {
    let content = line.content();
    read_checkbox(content).is_some_and(|checkbox| content[checkbox.end..].trim_start().starts_with("= "))
}

/// `- [DONE] Dig`, among items that have real boxes.
fn has_word_for_box(line: &SourceLine) -> bool {
    let bracketed = line.content().strip_prefix('[').and_then(|rest| rest.split_once("] "));
    let is_status = bracketed.is_some_and(|(word, _)| STATUS_WORDS.contains(&word.to_lowercase().as_str()));
    line.item.is_some() && line.zone == Zone::Text && is_status
}

/// A box where no task is read: in a table, a heading, HTML or a broken fence, escaped, or with an unknown mark.
fn looks_like_task(line: &SourceLine) -> bool {
    if matches!(line.zone, Zone::Code | Zone::Hidden) {
        return false;
    }
    let mut content = line.content().trim_start_matches(['#', ' ', '*', '_', '~']).to_owned();
    if line.item.is_some() {
        content.retain(|c| c != '\\');
    }
    let mut chars = content.chars();
    let has_odd_mark = line.item.is_some()
        && matches!(
            [chars.next(), chars.next(), chars.next(), chars.next()],
            [Some('['), Some(mark), Some(']'), Some(' ')] if !mark.is_uppercase() && !mark.is_numeric()
        );
    let defines_link = line.item.is_none() && content.contains("]: ");
    let mut cells = content.split('|').map(|cell| cell.trim_start_matches([' ', '-']));
    has_odd_mark
        || content.contains("type=\"checkbox\"")
        || (!defines_link && cells.any(|cell| read_checkbox(cell).is_some() || cell.starts_with(SQUARES)))
}
