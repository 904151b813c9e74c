//! The edits of one call: first matched to their tasks, then applied together.

use std::collections::{BTreeMap, BTreeSet};

use super::find::{expect_name, find_task, is_in_phase, task_by_id};
use super::links::{self, Names};
use crate::call::intent::{SubjectGiven, TaskEdit, TaskName};
use crate::call::{Fields, Links};
use crate::plan::{Author, Check, Destination, Draft, IdSet, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::text::{Line, Text};

/// What a call says of a task, now that the task is known.
struct Resolved<'a> {
    id: TaskId,
    fields: &'a Fields,
    new_subject: Option<&'a Line>,
    /// With a place, the phase that the place must be in. With `moves_to_phase`, where the task goes.
    phase: Line,
    moves_to_phase: bool,
}

pub(super) struct Edits<'a> {
    may_reopen: bool,
    working_on: &'a Line,
    resolved: Vec<Resolved<'a>>,
    /// A task may have one edit, and be given one status. So a move and a `start` go together.
    edited: BTreeSet<TaskId>,
    given_a_status: BTreeSet<TaskId>,
    /// The statuses that new tasks came with.
    first_statuses: BTreeMap<TaskId, Status>,
}

impl<'a> Edits<'a> {
    pub fn new(may_reopen: bool, working_on: &'a Line) -> Self {
        Self {
            may_reopen,
            working_on,
            resolved: Vec::new(),
            edited: BTreeSet::new(),
            given_a_status: BTreeSet::new(),
            first_statuses: BTreeMap::new(),
        }
    }

    /// The fields that a new task came with. The call may edit that task once more.
    pub fn push_for_new(&mut self, id: TaskId, fields: &'a Fields, phase: &Line) {
        if let Some(status) = fields.status.filter(|&status| status != Status::Pending) {
            self.first_statuses.insert(id, status);
        }
        if !fields.is_empty() {
            self.resolved.push(Resolved {
                id,
                fields,
                new_subject: None,
                phase: phase.clone(),
                moves_to_phase: false,
            });
        }
    }

    pub fn push_for_id(&mut self, id: TaskId, fields: &'a Fields, draft: &Draft) -> Result<(), Refusal> {
        self.admit_status(task_by_id(draft, id)?, fields, draft)?;
        self.resolved.push(Resolved {
            id,
            fields,
            new_subject: None,
            phase: Line::default(),
            moves_to_phase: false,
        });
        Ok(())
    }

    /// Returns the task that `edit` is for.
    pub fn push(&mut self, edit: &TaskEdit<'a>, draft: &Draft) -> Result<TaskId, Refusal> {
        let task = find_task(draft, edit.task)?;
        let is_first_edit = self.edited.insert(task.id);
        if !is_first_edit {
            return Err(Refusal::Repeated(draft.mention(task)));
        }
        self.admit_status(task, edit.fields, draft)?;
        let mut resolved = Resolved {
            id: task.id,
            fields: edit.fields,
            new_subject: None,
            phase: Line::default(),
            moves_to_phase: false,
        };

        match edit.subject {
            SubjectGiven::ToRename(subject) => resolved.new_subject = Some(subject),
            SubjectGiven::ToConfirm(subject) => expect_name(draft, task, subject)?,
        }
        // Beside a name, the phase has already served to find the task.
        if let TaskName { id: Some(_), phase, .. } = edit.task
            && !phase.is_empty()
        {
            let is_own_phase = draft.phase_named(phase) == Some(task.phase);
            if edit.fields.by_id.has_place() || edit.fields.by_name.has_place() {
                resolved.phase = phase.clone();
            } else if resolved.new_subject.is_none() && says_nothing_new(edit.fields, task) {
                resolved.phase = phase.clone();
                resolved.moves_to_phase = !is_own_phase;
            } else if !is_in_phase(draft, task, phase) {
                return Err(Refusal::WrongPhase { task: draft.mention(task), said: phase.clone() });
            }
        }
        self.resolved.push(resolved);
        Ok(task.id)
    }

    fn admit_status(&mut self, task: &Task, fields: &Fields, draft: &Draft) -> Result<(), Refusal> {
        let Some(status) = fields.status else { return Ok(()) };
        let is_first_status = self.given_a_status.insert(task.id);
        let contradicts = self.first_statuses.get(&task.id).is_some_and(|&first| first != status);
        if !is_first_status || contradicts {
            return Err(Refusal::Repeated(draft.mention(task)));
        }
        let reopens =
            task.status == Status::Completed && !matches!(status, Status::Completed | Status::Deleted);
        if reopens && !self.may_reopen {
            return Err(Refusal::Completed(draft.mention(task)));
        }
        Ok(())
    }

    pub fn apply(self, names: &Names, draft: &mut Draft) -> Result<(), Refusal> {
        // Every name is looked up before any task changes, so the order of the edits does not matter.
        let mut all_links = Vec::with_capacity(self.resolved.len());
        for edit in &self.resolved {
            all_links.push(links::resolve(edit.fields, names, draft)?);
        }
        for (edit, links) in self.resolved.iter().zip(&all_links) {
            move_task(edit, links, draft)?;
            set_fields(edit, links, draft)?;
        }
        for (edit, links) in self.resolved.iter().zip(&all_links) {
            set_dependants(edit.id, links, draft)?;
        }
        self.label_work(draft);
        Ok(())
    }

    /// `workingOn` is for what the call starts, or else for the task that stays in progress.
    fn label_work(&self, draft: &mut Draft) {
        let label = self.working_on;
        if label.is_empty() {
            return;
        }
        let started: Vec<&Resolved> =
            self.resolved.iter().filter(|edit| edit.fields.status == Some(Status::InProgress)).collect();
        let ids: Vec<TaskId> = if started.is_empty() {
            draft.active().map(|task| task.id).into_iter().collect()
        } else {
            started.iter().filter(|edit| edit.fields.active_form.is_empty()).map(|edit| edit.id).collect()
        };
        for id in ids {
            draft.edit(id, |task| task.active_form = label.clone());
        }
    }
}

/// A provider that fills every field sends `pending` with a move too.
fn says_nothing_new(fields: &Fields, task: &Task) -> bool {
    fields.is_empty() || (task.status == Status::Pending && *fields == Fields::status(Status::Pending))
}

fn move_task(edit: &Resolved, links: &Links<TaskId>, draft: &mut Draft) -> Result<(), Refusal> {
    let destination = if edit.moves_to_phase {
        Some(Destination::LastIn(draft.ensure_phase(&edit.phase)?))
    } else {
        links::destination(links, Some(edit.id), &edit.phase, draft)?
    };
    if let Some(destination) = destination {
        expect_live(edit.id, draft)?;
        draft.count_as_moved(edit.id);
        draft.place(edit.id, destination)?;
    }
    Ok(())
}

fn set_fields(edit: &Resolved, links: &Links<TaskId>, draft: &mut Draft) -> Result<(), Refusal> {
    let Fields { status, description, active_form, note, check, by_id: _, by_name: _, owner, metadata } =
        edit.fields;
    let old = &draft[edit.id];
    let mut task = old.clone();
    task.set_status(status.unwrap_or(old.status));
    task.subject = edit.new_subject.cloned().unwrap_or(task.subject);
    task.description = description.non_empty().unwrap_or(task.description);
    task.active_form = active_form.non_empty().unwrap_or(task.active_form);
    task.note = note.non_empty().unwrap_or(task.note);
    task.owner = owner.non_empty().unwrap_or(task.owner);
    task.blocked_by = links::blockers(links, &old.blocked_by);
    if !check.is_empty() {
        set_check(&mut task, check, draft)?;
    }
    if !metadata.is_empty() {
        task.metadata = task.metadata.merged(metadata);
        if let Err(limit) = task.metadata.check_limits() {
            return Err(Refusal::MetadataTooLarge { task: draft.mention(old), limit });
        }
    }
    // The person who gives a task the status that the model gave it takes that decision over.
    let is_set_aside = task.status.is_dropped() || task.status == Status::Waiting;
    if draft.author() == Author::Person && *status == Some(old.status) && is_set_aside {
        task.credit_status_to(Author::Person);
    }
    if task != *old {
        if task.closed_by == old.closed_by {
            expect_live(edit.id, draft)?;
        }
        draft.update(task);
    }
    Ok(())
}

fn set_check(task: &mut Task, given: &Text, draft: &Draft) -> Result<(), Refusal> {
    let removes = Fields::removes_check(given);
    let check = if removes { Check::default() } else { Check::from(given.clone()) };
    if draft.author() != Author::Person {
        let only_repeats = !removes && (*given == task.check.text() || *given == task.check_text());
        if only_repeats {
            return Ok(());
        }
        if task.check_locked || (removes && task.check.is_empty() && task.has_persons_check()) {
            return Err(Refusal::CheckLocked(draft.mention(task)));
        }
    } else {
        // Either way the person has now decided what proves this task.
        task.proposed_check = Check::default();
        task.exempt |= removes && !task.list_check.is_empty();
    }
    Refusal::unless_able_to_fail(given)?;
    task.set_check(check, draft.author());
    Ok(())
}

/// `blocks` and its kin change the blockers of other tasks.
fn set_dependants(id: TaskId, links: &Links<TaskId>, draft: &mut Draft) -> Result<(), Refusal> {
    let mut released = links.remove_blocks.clone();
    if !links.blocks.is_empty() {
        released.extend(draft.dependants(id).map(|task| task.id));
    }
    for other in released {
        if draft[other].is_live() {
            draft.edit(other, |task| task.blocked_by = task.blocked_by.without(&IdSet::from(vec![id])));
        }
    }
    for &other in links.blocks.iter().chain(&links.add_blocks) {
        expect_live(other, draft)?;
        draft.edit(other, |task| task.blocked_by = task.blocked_by.with(&IdSet::from(vec![id])));
    }
    Ok(())
}

fn expect_live(id: TaskId, draft: &Draft) -> Result<(), Refusal> {
    if draft[id].is_live() { Ok(()) } else { Err(Refusal::Deleted(draft.mention(&draft[id]))) }
}
