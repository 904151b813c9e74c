//! Reads the tasks that a person would count in a Markdown text.

use std::collections::{BTreeMap, HashMap};

use super::blocks::{self, SourceLine, Zone};
use super::body::read_body;
use super::finder::{Finder, TaskLines, looks_like_task};
use super::outline::Outline;
use super::tag::Tag;
use super::title::read_title;
use super::{Checklist, ChecklistError, Dialect, Item};
use crate::limits::{MAX_LEVELS, MAX_LINE_CHARS, MAX_TEXT_CHARS, check_length};
use crate::marks::read_checkbox;
use crate::text::{Line, clip, label_of};

pub fn read(source: &str, dialect: Dialect) -> Result<Checklist, ChecklistError> {
    let lines = blocks::lines(source);
    expect_sound(&lines)?;
    let outline = Outline::of(&lines, dialect)?;
    let has_boxes = lines.iter().any(|line| line.zone == Zone::Text && line.has_box());
    let finder = Finder::run(&lines, &outline, dialect, has_boxes)?;

    let stray_check = finder.stray_check.map(|line| {
        ChecklistError::at(
            line,
            "This \"Check:\" line is not clearly under one task. Indent it under the task that it proves.",
        )
    });
    let mut checklist = Checklist {
        dialect,
        has_boxes,
        sections: Vec::new(),
        items: Vec::new(),
        unread_lines: finder.unread_lines,
        lines_in_code: finder.lines_in_code,
        lines_with_lost_blockers: Vec::new(),
        faulty_check: stray_check,
        first_prose_line: finder.first_prose_line,
    };
    // The item of each of the finder's tasks. One with no text is none, and stands for its parent.
    let mut item_of: Vec<Option<usize>> = Vec::new();
    let mut captions: Vec<&Line> = Vec::new();
    for lines in &finder.tasks {
        let mut item = checklist.read_item(lines, source)?;
        item.parent = lines.parent.and_then(|parent| item_of[parent]);
        if item.subject.is_empty() {
            checklist
                .unread_lines
                .extend(Some(item.line).filter(|_| !item.description.is_empty() || item.id.is_some()));
            item_of.push(item.parent);
            continue;
        }
        item_of.push(Some(checklist.items.len()));
        captions.push(&lines.caption);
        checklist.items.push(item);
    }
    checklist.unread_lines.sort_unstable();
    checklist.sections = outline.sections(&checklist.items);
    if dialect != Dialect::Editor {
        nest_by_labels(&mut checklist.items);
        tell_apart_by_captions(&mut checklist.items, &captions);
        checklist.find_blockers()?;
    }
    checklist.expect_shallow()?;
    Ok(checklist)
}

/// Refuses a text in which the tasks that can be read may not be the ones that are meant.
fn expect_sound(lines: &[SourceLine]) -> Result<(), ChecklistError> {
    for line in lines {
        let is_conflict = ["<<<<<<<", ">>>>>>>"].iter().any(|marker| {
            line.text.strip_prefix(marker).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        });
        if is_conflict && line.zone != Zone::Code {
            return Err(ChecklistError::at(line.number, "This is a conflict marker. Resolve the conflict."));
        }
        if let Zone::Unclosed(start) = line.zone
            && line.has_box()
        {
            let reason = format!(
                "A code fence or a comment is never closed, and hides the box on line {}. Close it.",
                line.number
            );
            return Err(ChecklistError::at(start, reason));
        }
    }
    Ok(())
}

impl Checklist {
    fn read_item(&mut self, lines: &TaskLines, source: &str) -> Result<Item, ChecklistError> {
        let (dialect, line) = (self.dialect, lines.first.number);
        let problem = |reason: String| ChecklistError::at(line, reason);
        let start = lines.extent.bullet.end;
        let (markdown, tag) = Tag::split_off(&source[start..lines.title_end]).map_err(problem)?;
        let title = read_title(source, start..start + markdown.len(), dialect);
        if dialect == Dialect::Editor && looks_like_task(lines.first) && read_checkbox(markdown).is_none() {
            return Err(problem("Its box is not [ ], [x], [/], [?] or [-].".into()));
        }
        let text = Line::new(&title.text);
        let (subject, overflow) = cut_to_subject(&text);

        let mut tag = tag.unwrap_or_default();
        let mut body = read_body(overflow, &lines.body, dialect, &mut tag).map_err(problem)?;
        tag.check_limits().map_err(problem)?;
        for command in tag.check.commands() {
            body.take_command(command.clone(), line);
        }
        let check: crate::plan::Check = body.commands.into_iter().collect();
        check_length(&check.text(), MAX_TEXT_CHARS)
            .map_err(|limit| problem(format!("The check {limit}.")))?;
        self.faulty_check = self.faulty_check.take().or(body.faulty_check);
        Ok(Item {
            line,
            section: lines.section,
            parent: None,
            blockers: Vec::new(),
            subject,
            status: title.status,
            optional: title.marks.checkbox.as_ref().is_some_and(|checkbox| checkbox.is_starred),
            description: body.description,
            check,
            tag,
            id: title.id,
            extent: lines.extent.clone(),
            marks: title.marks,
        })
    }

    /// The ids in a file's comments mean something only within that file.
    fn find_blockers(&mut self) -> Result<(), ChecklistError> {
        let mut positions = BTreeMap::new();
        for (at, item) in self.items.iter().enumerate() {
            if let Some(id) = item.tag.id
                && positions.insert(id, at).is_some()
            {
                return Err(ChecklistError::at(
                    item.line,
                    format!("An earlier item has the id {} too.", id.get()),
                ));
            }
        }
        for item in &mut self.items {
            item.blockers = item.tag.blocked_by.iter().filter_map(|id| positions.get(id).copied()).collect();
            if item.blockers.len() < item.tag.blocked_by.len() {
                self.lines_with_lost_blockers.push(item.line);
            }
        }
        Ok(())
    }

    fn expect_shallow(&self) -> Result<(), ChecklistError> {
        for item in &self.items {
            if std::iter::successors(item.parent, |&at| self.items[at].parent).nth(MAX_LEVELS - 1).is_some() {
                return Err(ChecklistError::at(
                    item.line,
                    format!("Tasks can be nested at most {MAX_LEVELS} levels deep."),
                ));
            }
        }
        Ok(())
    }
}

/// As much of `text` as a subject can hold, up to a space if there is one, and the rest.
fn cut_to_subject(text: &Line) -> (Line, &str) {
    if check_length(text, MAX_LINE_CHARS).is_ok() {
        return (text.clone(), "");
    }
    let longest = clip(text, MAX_LINE_CHARS).len() - "…".len();
    let end = text[..longest].rfind(' ').filter(|&space| space > longest / 2).unwrap_or(longest);
    (Line::new(&text[..end]), text[end..].trim_start())
}

/// Whether the first subject is numbered as a part of the second, as `2.1` is of `2.`.
pub fn is_numbered_under(subject: &str, parent: &str) -> bool {
    let rest = label_of(subject).zip(label_of(parent)).and_then(|(own, outer)| own.strip_prefix(outer));
    rest.is_some_and(|rest| rest.starts_with('.'))
}

/// `2.1` after `2.` is its sub-task, even at the same indentation.
fn nest_by_labels(items: &mut [Item]) {
    for at in 1..items.len() {
        let item = &items[at];
        let above = std::iter::successors(Some(at - 1), |&earlier| items[earlier].parent);
        let mut siblings = above.take_while(|&earlier| Some(earlier) != item.parent).take(MAX_LEVELS);
        let is_its_parent = |&earlier: &usize| {
            items[earlier].section == item.section
                && is_numbered_under(&item.subject, &items[earlier].subject)
        };
        items[at].parent = siblings.find(is_its_parent).or(item.parent);
    }
}

/// Namesakes under different captions get theirs in front, since a caption is neither a phase nor a parent.
fn tell_apart_by_captions(items: &mut [Item], captions: &[&Line]) {
    if captions.iter().all(|caption| caption.is_empty()) {
        return;
    }
    let key = |item: &Item| (item.section, item.parent, item.subject.clone());
    let mut only_caption: HashMap<_, Option<&Line>> = HashMap::new();
    for (item, &caption) in items.iter().zip(captions) {
        let only = only_caption.entry(key(item)).or_insert(Some(caption));
        *only = only.filter(|&other| other == caption);
    }
    for (item, caption) in items.iter_mut().zip(captions) {
        if !caption.is_empty() && only_caption[&key(item)].is_none() {
            item.subject = Line::new(&clip(&format!("{caption}: {}", item.subject), MAX_LINE_CHARS - 1));
        }
    }
}
