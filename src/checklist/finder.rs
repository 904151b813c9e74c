//! Goes through the lines of a text, and gives each to the task that it starts or stands under.

use super::blocks::{SourceLine, Zone};
use super::body::gives_check;
use super::outline::{Outline, is_legend_name};
use super::{ChecklistError, Dialect, Extent};
use crate::limits::MAX_TASKS;
use crate::marks::{read_any_checkbox, read_checkbox};
use crate::plan::Violation;
use crate::refusal::Refusal;
use crate::text::Line;

/// No one wraps a line of fewer characters.
const SHORTEST_WRAPPED_LINE: usize = 50;
const LONGEST_CAPTION: usize = 60;
/// In brackets at the start of a bullet, these stand where a box would.
const STATUS_WORDS: [&str; 6] = ["done", "todo", "wip", "doing", "in progress", "blocked"];
/// These stand for open work, but are too often mere decoration to count as boxes.
const SQUARES: [char; 5] = ['⬜', '🔲', '🔳', '◻', '□'];

/// A task's lines.
pub struct TaskLines<'a> {
    pub first: &'a SourceLine<'a>,
    /// Where its title ends, which a wrapped line moves on.
    pub title_end: usize,
    pub body: Vec<&'a SourceLine<'a>>,
    pub section: usize,
    /// The task that it is indented under.
    pub parent: Option<usize>,
    pub caption: Line,
    pub extent: Extent,
}

#[derive(Default)]
pub struct Finder<'a> {
    pub tasks: Vec<TaskLines<'a>>,
    pub unread_lines: Vec<usize>,
    pub lines_in_code: Vec<usize>,
    pub first_prose_line: Option<usize>,
    /// The first line that gives a check and is not clearly under one task.
    pub stray_check: Option<usize>,
    /// A check that stands right after a sub-task without being indented under it, and the task that it went to.
    check_after_subtask: Option<(usize, usize)>,
    dialect: Dialect,
    has_boxes: bool,
    section: usize,
    /// The line, in bold or ending in a colon, that stands over the items as a heading would.
    caption: Line,
    /// The tasks that the line is under, the outermost first.
    open: Vec<usize>,
    /// The lines since the last task or heading that are under no task.
    prose: Vec<&'a SourceLine<'a>>,
}

impl<'a> Finder<'a> {
    pub fn run(
        lines: &'a [SourceLine<'a>],
        outline: &Outline,
        dialect: Dialect,
        has_boxes: bool,
    ) -> Result<Self, ChecklistError> {
        let mut finder = Self { dialect, has_boxes, ..Self::default() };
        for line in lines {
            finder.take_line(line, outline)?;
        }
        finder.settle_details(false);
        Ok(finder)
    }

    fn take_line(&mut self, line: &'a SourceLine<'a>, outline: &Outline) -> Result<(), ChecklistError> {
        let has_box = line.has_box();
        self.leave_tasks_before(line, has_box);
        if matches!(line.zone, Zone::Heading(_)) {
            self.settle_details(false);
            self.section += 1;
            self.open.clear();
            self.caption = Line::default();
        } else if self.open.is_empty() && line.item.is_none() && !line.is_blank() && !has_box {
            self.caption = caption_in(line);
        }
        let ends_legend = line.is_blank() && self.unread_lines.last() == Some(&(line.number - 1));
        if ends_legend && is_legend_name(&self.caption) {
            self.caption = Line::default();
        }
        let is_legend = has_box
            && (outline.is_legend(self.section) || is_legend_name(&self.caption) || explains_its_box(line));
        let needs_no_box =
            if self.dialect == Dialect::Editor { self.open.is_empty() } else { !self.has_boxes };
        if line.zone == Zone::Text && !is_legend && (has_box || (line.item.is_some() && needs_no_box)) {
            self.start_task(line)?;
        } else {
            if line.zone == Zone::Code && has_box {
                self.lines_in_code.push(line.number);
            } else if self.dialect != Dialect::Editor && (looks_like_task(line) || has_word_for_box(line)) {
                self.unread_lines.push(line.number);
            }
            self.take_other_line(line);
        }
        for &task in self.open.iter().filter(|_| !line.is_blank()) {
            let extent = &mut self.tasks[task].extent;
            (extent.end, extent.details_end) = (line.end, line.end);
        }
        Ok(())
    }

    /// Closes the tasks that the line is not under.
    fn leave_tasks_before(&mut self, line: &SourceLine, has_box: bool) {
        // In the editor a task keeps its fields when its own line alone is indented.
        if self.dialect == Dialect::Editor && !has_box && line.indent() > 0 {
            return;
        }
        while self.open.last().is_some_and(|&task| !self.tasks[task].holds(line, has_box)) {
            self.open.pop();
        }
        // Markdown would give a parent's check to the sub-task that it follows.
        while let [.., parent, task] = self.open[..]
            && line.column() <= self.tasks[task].first.column()
            && gives_check(line)
        {
            self.open.pop();
            self.check_after_subtask = Some((line.number, parent));
        }
    }

    fn start_task(&mut self, line: &'a SourceLine<'a>) -> Result<(), ChecklistError> {
        // Between two sub-tasks, it could be the first one's as well as their parent's.
        if let Some((check, parent)) = self.check_after_subtask.take()
            && self.open.last() == Some(&parent)
        {
            self.stray_check.get_or_insert(check);
        }
        if self.tasks.len() == MAX_TASKS {
            return Err(ChecklistError::at(line.number, Refusal::from(Violation::TooManyTasks).for_person()));
        }
        self.settle_details(true);
        self.tasks.push(TaskLines {
            first: line,
            title_end: line.start + line.text.len(),
            body: Vec::new(),
            section: self.section,
            parent: self.open.last().copied(),
            caption: self.caption.clone(),
            extent: Extent { bullet: line.start..line.content_start(), end: line.end, details_end: line.end },
        });
        self.open.push(self.tasks.len() - 1);
        Ok(())
    }

    fn take_other_line(&mut self, line: &'a SourceLine<'a>) {
        if matches!(line.zone, Zone::Hidden | Zone::Heading(_)) {
            return;
        }
        let is_unindented = self.dialect == Dialect::Editor && line.indent() == 0;
        if !line.is_blank() && (self.open.is_empty() || is_unindented) {
            self.first_prose_line.get_or_insert(line.number);
            self.prose.push(line);
            if gives_check(line) {
                self.stray_check.get_or_insert(line.number);
            }
        }
        let is_last_task = self.open.last() == Some(&self.tasks.len().wrapping_sub(1));
        let Some(task) = self.open.last().map(|&task| &mut self.tasks[task]) else { return };
        // A long sentence that goes on in lower case was only wrapped.
        let goes_on = line.zone == Zone::Text && line.text.trim_start().starts_with(char::is_lowercase);
        let may_go_on = is_last_task && task.body.is_empty() && self.dialect != Dialect::Editor;
        if goes_on && may_go_on && task.is_cut_short() && !gives_check(line) {
            task.title_end = line.start + line.text.len();
        } else {
            task.body.push(line);
        }
    }

    /// Prose between two tasks is the details of the first. After the last task it may as well close the section, so
    /// there it counts only if it has code, or the task before had details too.
    fn settle_details(&mut self, is_before_task: bool) {
        let mut prose = std::mem::take(&mut self.prose);
        let Some((last, earlier)) =
            self.tasks.split_last_mut().filter(|(last, _)| last.section == self.section)
        else {
            return;
        };
        prose.pop_if(|line| !caption_in(line).is_empty() || line.text.trim().starts_with("---"));
        let follows_details = earlier
            .last()
            .is_some_and(|task| task.section == last.section && task.extent.details_end > task.extent.end);
        let is_details =
            is_before_task || follows_details || prose.iter().any(|line| line.zone == Zone::Code);
        if let Some(line) = prose.last().filter(|_| is_details) {
            last.extent.details_end = line.end;
        }
    }
}

impl TaskLines<'_> {
    fn holds(&self, line: &SourceLine, has_box: bool) -> bool {
        let is_inside = match &self.first.item {
            Some(item) => line.start + line.indent() < item.end || line.is_blank(),
            None => line.is_blank() || line.indent() > self.first.indent(),
        };
        if !has_box || line.zone != Zone::Text {
            return is_inside;
        }
        // People nest by two spaces even under `1. `, where Markdown asks for three.
        let least_indent = if is_inside { 1 } else { 2 };
        line.column() >= self.first.column() + least_indent
    }

    fn is_cut_short(&self) -> bool {
        let text = self.first.text;
        text.chars().count() >= SHORTEST_WRAPPED_LINE && !text.trim_end().ends_with("-->")
    }
}

/// Empty where the line is other prose.
fn caption_in(line: &SourceLine) -> Line {
    let text = line.text.trim();
    let is_caption = text.ends_with(':') || (text.starts_with("**") && text.ends_with("**"));
    if is_caption && line.zone == Zone::Text && text.chars().count() <= LONGEST_CAPTION {
        Line::new(text.trim_matches(['*', ':']))
    } else {
        Line::default()
    }
}

/// `- [x] = done`.
fn explains_its_box(line: &SourceLine) -> bool {
    let content = line.content();
    read_any_checkbox(content).is_some_and(|checkbox| content[checkbox.end..].trim_start().starts_with("= "))
}

/// `- [DONE] Dig`, among items that have real boxes.
fn has_word_for_box(line: &SourceLine) -> bool {
    let bracketed = line.content().strip_prefix('[').and_then(|rest| rest.split_once("] "));
    let is_status = bracketed.is_some_and(|(word, _)| STATUS_WORDS.contains(&word.to_lowercase().as_str()));
    line.item.is_some() && line.zone == Zone::Text && is_status
}

/// A box where no task is read: in a table, a heading or HTML, or escaped.
pub fn looks_like_task(line: &SourceLine) -> bool {
    if matches!(line.zone, Zone::Code | Zone::Hidden) || line.is_blank() {
        return false;
    }
    let mut content = line.content().trim_start_matches(['#', ' ', '*', '_', '~']).to_owned();
    if line.item.is_some() {
        content.retain(|c| c != '\\');
    }
    let defines_link = line.item.is_none() && content.contains("]: ");
    let mut cells = content.split('|').map(|cell| cell.trim_start_matches([' ', '-']));
    (line.item.is_some() && read_any_checkbox(&content).is_some())
        || content.contains("type=\"checkbox\"")
        || (!defines_link && cells.any(|cell| read_checkbox(cell).is_some() || cell.starts_with(SQUARES)))
}
