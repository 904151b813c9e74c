//! Merges a checklist into the plan. A file that was imported before brings only its news.

use std::collections::{BTreeMap, HashSet};

use super::matching::{match_file, newly_gone};
use super::placing::add_missing;
use super::{Checklist, ChecklistError, Item};
use crate::plan::{Author, Draft, IdSet, Plan, Source, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::text::{Line, Text};

/// A checklist that is sound in itself, and the name of its file.
pub struct Imported {
    pub checklist: Checklist,
    pub file: Line,
    /// For each item, the positions of the items that it is blocked by.
    blockers: Vec<Vec<usize>>,
    /// The lines of the items that are blocked by one that has been taken out of the file.
    pub lines_with_lost_blockers: Vec<usize>,
}

/// A command that the file would give a task.
#[derive(Debug, PartialEq)]
pub struct NewCheck {
    pub subject: Line,
    pub command: Text,
}

#[derive(Default)]
pub struct ImportReport {
    /// Each item's task.
    pub tasks: Vec<TaskId>,
    /// The tasks that were finished, reopened or deleted here, and stay so whatever their marks say.
    pub passed_over: Vec<TaskId>,
    /// The open tasks that were once in the file and are no longer.
    pub left_file: Vec<TaskId>,
}

impl Imported {
    pub fn new(checklist: Checklist, file: Line) -> Result<Self, ChecklistError> {
        let mut positions: BTreeMap<TaskId, usize> = BTreeMap::new();
        for (at, item) in checklist.items.iter().enumerate() {
            let Some(id) = item.tag.id else { continue };
            if positions.insert(id, at).is_some() {
                return Err(ChecklistError::at(
                    item.line,
                    format!("An earlier item has the id {} too.", id.get()),
                ));
            }
        }
        let (mut blockers, mut lines_with_lost_blockers) = (Vec::new(), Vec::new());
        for item in &checklist.items {
            let found: Vec<usize> =
                item.tag.blocked_by.iter().filter_map(|id| positions.get(id).copied()).collect();
            if found.len() < item.tag.blocked_by.len() {
                lines_with_lost_blockers.push(item.line);
            }
            blockers.push(found);
        }
        Ok(Self { checklist, file, blockers, lines_with_lost_blockers })
    }

    /// The checks that the person would be agreeing to.
    pub fn new_checks(&self, plan: &Plan) -> Vec<NewCheck> {
        if self.checklist.items.iter().all(|item| item.tag.check.is_empty()) {
            return Vec::new();
        }
        let mut checks = Vec::new();
        for (item, task) in self.checklist.items.iter().zip(match_file(&self.checklist, &self.file, plan)) {
            if self.brings_check(item, task.map(|id| &plan[id])) {
                checks.push(NewCheck { subject: item.subject.clone(), command: item.tag.check.clone() });
            }
        }
        checks
    }

    /// A check that was changed here is replaced only by one that has changed in the file.
    fn brings_check(&self, item: &Item, task: Option<&Task>) -> bool {
        let Some(task) = task else { return !item.tag.check.is_empty() };
        let is_news =
            || task.source_in(&self.file).is_none_or(|seen| seen.comment != item.source(&self.file).comment);
        !item.tag.check.is_empty()
            && task.is_live()
            && item.tag.check != task.check
            && (!task.has_check() || is_news())
    }

    /// Only the `agreed` commands become checks.
    pub fn apply(
        &self,
        agreed: &HashSet<&Text>,
        draft: &mut Draft,
        report: &mut ImportReport,
    ) -> Result<(), Refusal> {
        let matches = match_file(&self.checklist, &self.file, draft);
        add_missing(&self.checklist, &self.file, &matches, draft, &mut report.tasks)?;
        for (at, item) in self.checklist.items.iter().enumerate() {
            let mut task = draft[report.tasks[at]].clone();
            let now = item.source(&self.file);
            let seen = task.source_in(&self.file).cloned();
            if agreed.contains(&item.tag.check) && self.brings_check(item, Some(&task)) {
                task.set_check(item.tag.check.clone(), Author::Person);
            }
            if task.is_live() {
                // A subject takes the item's new number, unless it was given other words here.
                if seen.as_ref().is_some_and(|seen| seen.text == task.subject && seen.text != item.text) {
                    task.subject = item.subject.clone();
                }
                take_status(&mut task, &now, seen.as_ref());
                let blockers = self.blockers[at].iter().map(|&blocker| report.tasks[blocker]);
                let blockers: IdSet = blockers.filter(|&id| draft[id].is_live()).collect();
                take_details(&mut task, item, &blockers, &now, seen.as_ref());
            }
            if let Err(limit) = task.metadata.check_limits() {
                return Err(Refusal::MetadataTooLarge { task: draft.mention(&task), limit });
            }
            if task.status != item.status && !(task.status.is_open() && item.status.is_open()) {
                report.passed_over.push(task.id);
            }
            task.set_source(now);
            // When a task that arrives finished was worked on is not known.
            if matches[at].is_none() { draft.put(task) } else { draft.update(task) }
        }
        let in_file: HashSet<TaskId> = report.tasks.iter().copied().collect();
        for (id, source) in newly_gone(draft, &self.file, &in_file) {
            draft.edit(id, |task| task.set_source(source));
        }
        let has_left = |task: &&Task| task.source_in(&self.file).is_some() && !in_file.contains(&task.id);
        report.left_file = draft.open_tasks().filter(has_left).map(|task| task.id).collect();
        Ok(())
    }
}

/// A mark that is new in the file is taken, but a task that is finished here stays so.
fn take_status(task: &mut Task, now: &Source, seen: Option<&Source>) {
    let seen_status = seen.map_or(Status::Pending, |seen| seen.status);
    // An empty box takes back the mark that the file had, and says nothing against what has happened here since.
    let is_news = now.status != seen_status && (now.status != Status::Pending || task.status == seen_status);
    if is_news && task.status.is_open() {
        task.set_status(now.status);
    }
}

/// What has changed in the file replaces what is here. A task that meets the file for the first time only gains.
fn take_details(task: &mut Task, item: &Item, blockers: &IdSet, now: &Source, seen: Option<&Source>) {
    let has_new_description = match seen {
        Some(seen) => seen.description != now.description,
        None => task.description.is_empty(),
    };
    if has_new_description {
        task.description = item.description.clone();
    }
    if let Some(beside_check) = &item.description_beside_check
        && task.check == item.tag.check
        && task.description == item.description
    {
        task.description = beside_check.clone();
    }
    if now.comment == seen.map_or(0, |seen| seen.comment) {
        return;
    }
    let tag = &item.tag;
    task.blocked_by = task.blocked_by.with(blockers);
    task.metadata = task.metadata.merged(&tag.metadata);
    if !tag.note.is_empty() && (seen.is_some() || task.note.is_empty()) {
        task.note = tag.note.clone();
    }
    if task.owner.is_empty() {
        task.owner = tag.owner.clone();
    }
    if task.active_form.is_empty() && task.status == item.status {
        task.active_form = tag.active_form.clone();
    }
}
