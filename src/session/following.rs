//! Keeps the plan and its followed files in step: their changes are merged in, and ticks are written through.

use std::rc::Rc;

use super::commit::Occasion;
use super::model::repeated_checks;
use super::watch::Watch;
use super::{Host, Level, Session};
use crate::checklist::Checklist;
use crate::files::WriteLock;
use crate::memo;
use crate::plan::{Author, Delta, Draft, Link, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::run::Run;
use crate::summary::{describe, named};
use crate::sync::{Merged, owed_ticks, to_plan, without_owed_unticks};
use crate::text::{Line, listing};

/// How often a tick is tried again when someone saves the file at the same moment.
const MAX_WRITES: usize = 5;

/// What became of the ticks that the model made in the file itself.
#[derive(Default)]
struct HandTicks {
    cleared: Vec<TaskId>,
    unproven: Vec<TaskId>,
}

impl Session {
    pub(super) fn sync(&mut self, host: &impl Host) {
        let files: Vec<Line> = self.plan().followed().map(|link| link.file.clone()).collect();
        // A task may be in several files, so all are read before any is written.
        let readings: Vec<Result<(), String>> =
            files.iter().map(|file| self.take_changes(file, host)).collect();
        for (file, reading) in files.iter().zip(readings) {
            let trouble = reading.and_then(|()| self.write_ticks(file, host)).err();
            self.note_trouble(file, trouble);
        }
    }

    /// A file belongs to no branch, so a tick in it outranks a reopening that the branch has yet to write.
    pub(super) fn sync_new_branch(&mut self, host: &impl Host) {
        self.watches.keep_followed(self.ledger.plan());
        let links: Vec<Link> =
            self.plan().followed().filter_map(|link| without_owed_unticks(link, self.plan())).collect();
        for link in links {
            // If this cannot be saved, the sync cannot either, and says so.
            drop(self.save_link(link, host));
        }
        self.sync(host);
    }

    /// Stores what is known of a file. That is no edit of the person's, so it cannot be undone.
    pub(super) fn save_link(&mut self, link: Link, host: &impl Host) -> Result<(), Refusal> {
        let outcome = self.change(Occasion::Upkeep, host, |draft, _| {
            draft.set_link(link);
            Ok(())
        });
        outcome.map(drop)
    }

    pub(super) fn watch(&mut self, file: &Line) -> &mut Watch {
        self.watches.of(file, &self.host_info.cwd)
    }

    /// `Err` says why the file is out of step.
    fn take_changes(&mut self, file: &Line, host: &impl Host) -> Result<(), String> {
        let Some(base) = self.plan().link(file).cloned() else { return Ok(()) };
        self.watch(file).refresh();
        let Some(checklist) = self.watch(file).unmerged(&base)? else { return Ok(()) };

        let author = if self.model.tools.is_any_running() { Author::Model } else { Author::Person };
        let (mut merged, mut hand_ticks) = (Merged::default(), HandTicks::default());
        let outcome = self.change(Occasion::Sync(author), host, |draft, run| {
            to_plan(&checklist, &base, draft, &mut merged)?;
            if author == Author::Model {
                hand_ticks = review_ticks(&merged.ticked, run, draft);
            }
            Ok(())
        });
        let outcome = match outcome {
            Ok(delta) => {
                self.tell_of_sync(file, &delta, &hand_ticks, &merged.checks_removed);
                self.tell_of_unread_boxes(file, &checklist);
                Ok(())
            }
            Err(refusal @ Refusal::NotSaved(_)) => return Err(format!("{file}: {}", refusal.for_person())),
            Err(refusal) => Err(checklist.blame(&refusal, &merged.tasks).in_file(file)),
        };
        let link = self.plan().link(file).cloned().unwrap_or(base);
        self.watch(file).note_merge(&link, outcome.clone());
        outcome
    }

    fn write_ticks(&mut self, file: &Line, host: &impl Host) -> Result<(), String> {
        let cannot_write = |reason: String| format!("Cannot tick a box in {file}: {reason}");
        let Some(mut link) = self.plan().link(file).cloned() else { return Ok(()) };
        let mut ticks =
            if self.watch(file).may_owe_ticks { owed_ticks(&link, self.plan()) } else { Vec::new() };
        if ticks.is_empty() {
            self.watch(file).may_owe_ticks = false;
            return Ok(());
        }
        let _lock =
            WriteLock::take(&self.watch(file).path).map_err(|error| cannot_write(format!("{error}.")))?;
        for _ in 0..MAX_WRITES {
            // Another session may have written while this one waited for the lock.
            self.take_changes(file, host)?;
            if let Some(newer) = self.plan().link(file).filter(|now| !Rc::ptr_eq(now, &link)) {
                (link, ticks) = (newer.clone(), owed_ticks(newer, self.plan()));
            }
            if ticks.is_empty() {
                return Ok(());
            }
            if let Some(statuses) = self.watch(file).write_ticks(&ticks).map_err(cannot_write)? {
                return self.note_ticks(file, ticks.iter().map(|&(at, _)| at).zip(statuses), host);
            }
        }
        Err(cannot_write("it keeps changing.".into()))
    }

    /// Brings the base up to date with the boxes that were written.
    fn note_ticks(
        &mut self,
        file: &Line,
        written: impl Iterator<Item = (usize, Status)>,
        host: &impl Host,
    ) -> Result<(), String> {
        let Some(mut link) = self.plan().link(file).map(|link| Link::clone(link)) else { return Ok(()) };
        for (at, status) in written {
            link.set_status(link.items()[at].task, status);
        }
        let outcome =
            self.save_link(link, host).map_err(|refusal| format!("{file}: {}", refusal.for_person()));
        match (self.plan().link(file).cloned(), &outcome) {
            (Some(link), Ok(())) => {
                self.watch(file).note_merge(&link, Ok(()));
                self.watch(file).may_owe_ticks = false;
            }
            _ => self.watch(file).forget_merge(),
        }
        outcome
    }

    fn note_trouble(&mut self, file: &Line, trouble: Option<String>) {
        if self.watch(file).trouble == trouble {
            return;
        }
        match &trouble {
            Some(cause) => {
                self.effects.tell(
                    Level::Warning,
                    format!(
                        "{cause} The plan stays as it is, and ticks are written once the file is mended."
                    ),
                );
                if self.model.tools.is_any_running() {
                    self.model.knowledge.tell(memo::file_broken(cause));
                }
            }
            None => self.effects.tell(Level::Info, format!("{file} and the plan are in step again.")),
        }
        self.watch(file).trouble = trouble;
        self.effects.redraw = true;
    }

    /// An edit can hide an item by mistake, as a missing code fence does.
    fn tell_of_unread_boxes(&mut self, file: &Line, checklist: &Checklist) {
        let unread = checklist.unread_lines.len() + checklist.lines_in_code.len();
        if self.watch(file).unread_boxes.replace(unread).is_some_and(|before| unread > before) {
            let remarks = checklist.line_remarks(&format!("Not read as tasks in {file}"));
            self.effects.tell(Level::Warning, remarks.join(" "));
        }
    }

    /// The person and the model are each told of what they did not change themselves.
    fn tell_of_sync(&mut self, file: &Line, delta: &Delta, ticks: &HandTicks, checks_removed: &[TaskId]) {
        let plan = self.ledger.plan();
        let tasks = |ids: &[TaskId]| -> Vec<&Task> { ids.iter().map(|&id| &plan[id]).collect() };
        let names = |ids: &[TaskId]| listing(tasks(ids), 5, named);
        if delta.author == Author::Model && delta.is_visible() {
            self.effects.tell(
                Level::Info,
                format!("{file} changed during a tool call of the model's. {}", describe(plan, delta)),
            );
        }
        if !ticks.cleared.is_empty() {
            self.model.knowledge.tell(memo::ticks_cleared(file, &tasks(&ticks.cleared)));
            self.effects.tell(
                Level::Warning,
                format!(
                    "The model ticked {} in {file} by hand, and so without any check. The tick was cleared.",
                    names(&ticks.cleared)
                ),
            );
        }
        if !checks_removed.is_empty() {
            self.model.knowledge.tell(memo::checks_kept(file, &tasks(checks_removed)));
            self.effects.tell(
                Level::Warning,
                format!(
                    "The model took your check of {} out of {file}. It still holds in this session.",
                    names(checks_removed)
                ),
            );
        }
        let proposed = delta
            .changes
            .iter()
            .filter(|change| change.after.awaits_yes() && change.patch().proposed_check.is_some());
        let proposed: Vec<TaskId> = proposed.map(|change| change.after.id).collect();
        if !proposed.is_empty() {
            self.effects.tell(Level::Warning, format!("{file} has a new check for {}. The model cannot complete that until you say yes or no to the check: type /todos import {file}", names(&proposed)));
        }
        if let Some(run) = self.runs.current_mut() {
            run.note_file_edit(&ticks.cleared, &ticks.unproven, checks_removed);
        }
    }
}

/// Takes back each of the model's ticks that a call of the tool could not have made just so.
fn review_ticks(ticked: &[Task], run: Option<&Run>, draft: &mut Draft) -> HandTicks {
    let mut outcome = HandTicks::default();
    let mut last_taken = None;
    for before in ticked {
        let task = &draft[before.id];
        let needs_proof =
            task.has_check() || task.awaits_yes() || !(task.exempt || draft.list_check().is_empty());
        if run.is_some_and(|run| !run.tasks().contains(&task.id)) {
            // It may be another session's.
            outcome.unproven.extend(needs_proof.then_some(task.id));
        } else if needs_proof || run.is_some_and(|run| run.hold_on(task.id).is_some()) {
            outcome.cleared.push(take_back(before, draft));
        } else {
            last_taken = Some(before);
        }
    }
    if let Some(last) = last_taken.filter(|_| !repeated_checks(draft, run).is_empty()) {
        outcome.cleared.push(take_back(last, draft));
    }
    outcome
}

/// Leaves the task open, so that its box is cleared as any other that is owed.
fn take_back(before: &Task, draft: &mut Draft) -> TaskId {
    let mut task = draft[before.id].clone();
    task.status = if before.status.is_open() { before.status } else { Status::Pending };
    task.credit_status_to(before.waiting_by);
    draft.put(Task { active_form: before.active_form.clone(), finished_at: before.finished_at, ..task });
    before.id
}
