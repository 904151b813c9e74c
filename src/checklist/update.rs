//! Brings a checklist that exists up to date. Marks are set and tasks are added, and every other byte stays.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::additions::additions;
use super::differences::{Difference, differences_in_text, tagged_tasks};
use super::earlier::done_earlier;
use super::export::Export;
use super::matching::{match_file, newly_gone};
use super::title::{Marks, STRIKE, TICK};
use super::write::box_mark;
use super::{Checklist, ChecklistError, Dialect, Item, read};
use crate::marks::drawn_mark;
use crate::plan::{Author, Plan, Source, Status, Task, TaskId};
use crate::text::Line;
use crate::text::without_number;

pub struct Update {
    pub export: Export,
    /// A list with no box is one only if the plan has some of its items.
    pub is_checklist: bool,
    /// How many of the file's tasks the plan lacks.
    pub unknown: usize,
    pub marks_set: usize,
    pub added: usize,
    pub differences: Vec<(TaskId, Difference)>,
    /// The earlier plans whose work it ticks.
    pub earlier_eras: BTreeSet<u32>,
}

/// Text that takes the place of a range, and the tasks that it adds.
pub(super) struct Splice {
    pub range: Range<usize>,
    pub text: String,
    pub tasks: Vec<TaskId>,
}

impl Splice {
    fn new(range: Range<usize>, text: &str) -> Self {
        Self { range, text: text.into(), tasks: Vec::new() }
    }
}

/// An item of the updated file.
struct Expected {
    /// Where it stands, or is added, in the old text.
    offset: usize,
    task: Option<TaskId>,
    is_added: bool,
}

/// `earlier` has the plans that `plan` replaced, newest first.
pub fn update(
    text: &str,
    checklist: &Checklist,
    file: &Line,
    plan: &Plan,
    earlier: impl Iterator<Item = Plan>,
) -> Result<Update, ChecklistError> {
    let matches = match_file(checklist, file, plan);
    let done_earlier = done_earlier(checklist, file, &matches, earlier);
    let matched: HashSet<TaskId> = matches.iter().flatten().copied().collect();
    let unmatched = checklist.items.iter().zip(&matches).filter(|(_, task)| task.is_none());
    let unknown_texts: HashSet<&Line> = unmatched.map(|(item, _)| &item.text).collect();
    let is_still_there =
        |task: &Task| task.source_in(file).is_some_and(|seen| unknown_texts.contains(&seen.text));
    // A file that has none of its old items is another file by now.
    let is_same_file = !matched.is_empty() || plan.tasks().any(is_still_there);
    let (mut missing, mut differences) = (Vec::new(), Vec::new());
    for task in plan.list_tasks().into_iter().filter(|task| !matched.contains(&task.id)) {
        match task.source_in(file) {
            Some(seen) if !seen.gone && !task.status.is_open() && is_still_there(task) => {
                differences.push((task.id, Difference::NextJob))
            }
            Some(_) if is_same_file => differences.push((task.id, Difference::LeftFile)),
            None if !task.sources.is_empty() => differences.push((task.id, Difference::OfOtherFile)),
            _ => missing.push(task),
        }
    }

    let mut splices = additions(text, checklist, &matches, &missing, plan);
    let mut expected = Vec::new();
    for splice in &splices {
        let added = |&id| Expected { offset: splice.range.start, task: Some(id), is_added: true };
        expected.extend(splice.tasks.iter().map(added));
    }
    let mut marks_set = 0;
    let mut earlier_eras = BTreeSet::new();
    let tagged = tagged_tasks(checklist, &matches);
    for ((item, &id), era) in checklist.items.iter().zip(&matches).zip(&done_earlier) {
        if let Some(era) = era.filter(|_| item.status.is_open()) {
            earlier_eras.insert(era);
            marks_set += 1;
            splices.extend(set_marks(&item.marks, Status::Completed, checklist.dialect));
        }
        if let Some(id) = id
            && has_escaped_its_check(item, &plan[id], file)
        {
            differences.push((id, Difference::Unproven));
            // The task must not remember the item, or the next export would tick it.
            expected.push(Expected { offset: item.bullet.end, task: None, is_added: false });
            continue;
        }
        expected.push(Expected { offset: item.bullet.end, task: id, is_added: false });
        let Some(task) = id.map(|id| &plan[id]) else { continue };
        match new_status(item, task, file) {
            Ok(Some(status)) => {
                marks_set += 1;
                splices.extend(set_marks(&item.marks, status, checklist.dialect));
            }
            Ok(None) => {}
            Err(difference) => differences.push((task.id, difference)),
        }
        if task.is_live() {
            differences
                .extend(differences_in_text(item, task, &tagged).into_iter().map(|kind| (task.id, kind)));
        }
    }

    expected.sort_by_key(|item| (item.offset, !item.is_added));
    let text = spliced(text, splices);
    let mut sources = read_back(&text, checklist.dialect, &expected, file, plan)?;
    sources.extend(newly_gone(plan, file, &sources.iter().map(|(id, _)| *id).collect()));
    let known = matched.len() + done_earlier.iter().flatten().count();
    Ok(Update {
        export: Export { text, sources },
        is_checklist: checklist.has_boxes || known > 0,
        unknown: matches.len() - known,
        marks_set,
        added: missing.len(),
        differences,
        earlier_eras,
    })
}

/// A model that drops a task and makes it anew can complete it without the check that the file asks for.
fn has_escaped_its_check(item: &Item, task: &Task, file: &Line) -> bool {
    let is_claimed = task.status == Status::Completed && task.closed_by == Author::Model;
    let is_proven = task.checked && task.check == item.tag.check;
    let asks_for_proof = item.status.is_open() && !item.tag.check.is_empty();
    is_claimed && asks_for_proof && !is_proven && task.source_in(file).is_none()
}

/// The status to mark the item with, or why it is left although it differs.
fn new_status(item: &Item, task: &Task, file: &Line) -> Result<Option<Status>, Difference> {
    let has_brackets = item.marks.checkbox.as_ref().is_some_and(|checkbox| !checkbox.is_drawn);
    let wanted = if task.status.is_open() && !has_brackets { Status::Pending } else { task.status };
    let seen = task.source_in(file).map_or(Status::Pending, |source| source.status);
    if wanted == item.status {
        return Ok(None);
    }
    if !task.is_live() {
        return if item.status.is_open() { Err(Difference::DeletedHere) } else { Ok(None) };
    }
    let may_be_set = match (item.status.is_open(), wanted) {
        (_, Status::Completed) | (true, Status::Cancelled) => true,
        // A mark that has changed in the file since it was last seen is someone's news.
        (true, _) => item.status == seen || wanted != seen,
        (false, _) => item.status == seen && wanted.is_open(),
    };
    if may_be_set { Ok(Some(wanted)) } else { Err(Difference::MarkedInFile(item.status)) }
}

fn set_marks(marks: &Marks, status: Status, dialect: Dialect) -> Vec<Splice> {
    let mut splices = Vec::new();
    let at = |offset: usize| offset..offset;
    let mut needs_strike = status == Status::Cancelled;
    match &marks.checkbox {
        Some(checkbox) if checkbox.is_drawn => {
            splices.push(Splice::new(checkbox.mark.clone(), drawn_mark(status)));
            needs_strike = false;
        }
        Some(checkbox) => {
            splices.push(Splice::new(checkbox.mark.clone(), box_mark(status, dialect)));
            needs_strike &= dialect == Dialect::Kiro;
        }
        // One box would turn the list's other items into prose.
        None if status == Status::Completed => {
            splices.push(Splice::new(at(marks.text.start), &format!("{TICK} ")))
        }
        None => {}
    }
    if needs_strike {
        splices.extend([marks.text.start, marks.text.end].map(|offset| Splice::new(at(offset), STRIKE)));
    }
    if status.is_open() {
        splices.extend(marks.tick.iter().map(|tick| Splice::new(tick.clone(), "")));
        splices
            .extend(marks.strike.iter().flatten().map(|&start| Splice::new(start..start + STRIKE.len(), "")));
    }
    splices
}

fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| (splice.range.start, !splice.tasks.is_empty()));
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for splice in splices {
        result.extend([&text[copied..splice.range.start], &splice.text]);
        copied = splice.range.end;
    }
    result + &text[copied..]
}

/// What each task is to remember of the new text. News that the file holds stays news for the next import.
fn read_back(
    text: &str,
    dialect: Dialect,
    expected: &[Expected],
    file: &Line,
    plan: &Plan,
) -> Result<Vec<(TaskId, Source)>, ChecklistError> {
    let checklist = read(text, dialect)?;
    if checklist.items.len() != expected.len() {
        let reason = "Tasks added to it would not read back. Check it for a code fence or a comment that is left open.";
        return Err(ChecklistError { line: None, reason: reason.into() });
    }
    let mut sources = Vec::new();
    for (item, expected) in checklist.items.iter().zip(expected) {
        let Some(task) = expected.task.map(|id| &plan[id]) else { continue };
        let mut source = item.source(file);
        if !expected.is_added {
            let seen = task.source_in(file).cloned().unwrap_or_default();
            source.comment = seen.comment;
            // A new number is news too.
            if seen.text != source.text && without_number(&seen.text) == without_number(&source.text) {
                source.text = seen.text.clone();
            }
            if seen.under_words != 0 && seen.under_words == source.under_words {
                source.under = seen.under;
            }
            let keeps_own_description = seen.text.is_empty() && !task.description.is_empty();
            if !keeps_own_description {
                source.description = seen.description;
            }
            if new_status(item, task, file).is_err() {
                source.status = seen.status;
            }
        }
        sources.push((task.id, source));
    }
    Ok(sources)
}
