//! `/todos import`: from a task file to the plan.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::question::{ChecksQuestion, ImportRequest, Question};
use super::task_file::TaskFile;
use super::verbs::split_word;
use super::{Answer, CommandError};
use crate::checklist::{Checklist, ChecklistError};
use crate::files::{TextFile, read_text};
use crate::limits::MAX_TASKS;
use crate::plan::{Author, Change, Check, Delta, Draft, Link, Plan, Status, TaskId};
use crate::refusal::Refusal;
use crate::session::commit::Occasion;
use crate::session::watch::cannot_read;
use crate::session::{Host, Session};
use crate::sync::{Merged, has_most_items_of, read_task_file, to_plan};
use crate::text::{Line, Text, clip, count, listing};
use crate::view::pages;

const FLAGS: [&str; 3] = ["--checks", "--no-checks", "--copy"];

/// A file that has been read, and the base to merge it against.
struct Reading {
    text: TextFile,
    checklist: Rc<Checklist>,
    base: Link,
    /// The followed file that has gone missing and turns out to be this one.
    moved_from: Option<Line>,
}

impl Session {
    pub(super) fn import(&mut self, arguments: &str, host: &impl Host) -> Result<Answer, CommandError> {
        let (typed, [checks, no_checks, is_copy]) = without_flags(arguments)?;
        if checks && no_checks {
            return Err("Give either --checks or --no-checks.".into());
        }
        let file = TaskFile::typed(typed, &self.host_info.cwd);
        let request = ImportRequest { file, is_copy, keeps_checks: (checks || no_checks).then_some(checks) };
        let reading = self.read_for_import(&request)?;
        let proposed =
            if request.keeps_checks.is_some() { Vec::new() } else { self.proposed_checks(&reading)? };
        if proposed.is_empty() {
            return self.finish_import(&request, &reading, None, host);
        }
        let name = &request.file.name;
        if !self.host_info.mode.has_someone_to_ask() {
            return Err(CommandError(format!(
                "{name} has shell commands as checks, and there is no one to ask. Write /todos import --checks {name} to keep them, or --no-checks to leave them out. Nothing was imported."
            )));
        }
        let commands = list_checks(proposed.iter().map(|(subject, command)| (subject, command)));
        let text = format!(
            "{commands}\nEach runs when the model completes its task. If you say no, the tasks come without them."
        );
        let pages = pages(text, &checks_title(name, MAX_TASKS, MAX_TASKS), self.person.terminal);
        let shown = proposed.into_iter().map(|(_, command)| command).collect();
        Ok(self.ask_about_checks(ChecksQuestion { request, shown, pages, page: 0 }))
    }

    fn read_for_import(
        &self,
        ImportRequest { file, is_copy, keeps_checks }: &ImportRequest,
    ) -> Result<Reading, CommandError> {
        let text = read_text(&file.path).map_err(|error| cannot_read(&file.name, &error))?;
        let checklist =
            read_task_file(&text.text, file.dialect).map_err(|problem| not_imported(&file.name, &problem))?;
        if let Some(fault) = checklist.faulty_check.as_ref().filter(|_| *keeps_checks != Some(false)) {
            return Err(not_imported(&file.name, fault));
        }
        let is_missing = |link: &&Link| !self.host_info.cwd.join(&*link.file).exists();
        let own = self.plan().link(&file.name).map(|link| &**link);
        let old = own.or_else(|| {
            self.plan().followed().filter(is_missing).find(|link| has_most_items_of(&checklist, link))
        });
        let items = old.map(|link| link.items().to_vec()).unwrap_or_default();
        let moved_from = old.filter(|_| own.is_none()).map(|link| link.file.clone());
        Ok(Reading {
            base: Link::new(file.name.clone(), !is_copy && checklist.has_boxes, items),
            text,
            checklist: Rc::new(checklist),
            moved_from,
        })
    }

    /// The commands that the person would be agreeing to, each with its task's subject.
    fn proposed_checks(&mut self, reading: &Reading) -> Result<Vec<(Line, Text)>, CommandError> {
        let mut checks = Vec::new();
        if reading.checklist.items.iter().all(|item| item.check.is_empty()) {
            return Ok(checks);
        }
        let mut merged = Merged::default();
        let trial = self.ledger.propose(Author::Person.into(), |draft| reading.merge(draft, &mut merged));
        let trial = trial.map_err(|refusal| reading.blame(&refusal, &merged))?;
        for task in merged.tasks.iter().map(|&id| &trial.draft()[id]) {
            checks.extend(
                task.proposed_check.commands().iter().map(|command| (task.subject.clone(), command.clone())),
            );
        }
        Ok(checks)
    }

    fn ask_about_checks(&mut self, question: ChecksQuestion) -> Answer {
        let title = checks_title(&question.request.file.name, question.page + 1, question.pages.len());
        let text = question.pages[question.page].clone();
        Answer::Confirm { ticket: self.ask(Question::Checks(question)), title, text }
    }

    /// The checks are kept only after a yes to every page.
    pub(super) fn take_reply_on_checks(
        &mut self,
        mut question: ChecksQuestion,
        agreed: bool,
        host: &impl Host,
    ) -> Result<Answer, CommandError> {
        question.page += 1;
        if agreed && question.page < question.pages.len() {
            return Ok(self.ask_about_checks(question));
        }
        // The file may have changed while the question was open.
        let request = ImportRequest { keeps_checks: Some(agreed), ..question.request };
        let reading = self.read_for_import(&request)?;
        self.finish_import(&request, &reading, Some(&question.shown), host)
    }

    /// Where the person was asked, their answer holds only for the commands that were `shown`.
    fn finish_import(
        &mut self,
        request: &ImportRequest,
        reading: &Reading,
        shown: Option<&HashSet<Text>>,
        host: &impl Host,
    ) -> Result<Answer, CommandError> {
        let (name, keeps_checks) = (&request.file.name, request.keeps_checks == Some(true));
        let was_followed = self.plan().link(name).is_some_and(|link| link.is_followed);
        if reading.base.is_followed {
            self.watch(name).start_from(reading.text.clone(), reading.checklist.clone());
        }
        let (mut merged, mut decided) = (Merged::default(), 0);
        let outcome = self.change(Occasion::Import, host, |draft, _| {
            reading.merge(draft, &mut merged)?;
            let was_shown = |check: &Check| {
                shown.is_none_or(|shown| check.commands().iter().all(|command| shown.contains(command)))
            };
            for &id in &merged.tasks {
                if draft[id].awaits_yes() && was_shown(&draft[id].proposed_check) {
                    decided += draft[id].proposed_check.commands().len();
                    decide_on_check(id, keeps_checks, draft);
                }
            }
            Ok(())
        });
        let delta = outcome.map_err(|refusal| reading.blame(&refusal, &merged))?;

        let mut sentences = vec![counts(name, &delta, self.plan(), &merged.tasks)];
        sentences.extend(reading.moved_from.iter().map(|old| format!("It takes the place of {old}.")));
        sentences.extend(following_remark(reading, request, was_followed));
        sentences.extend(reading.checklist.line_remarks("Not imported"));
        sentences.extend(match (decided, keeps_checks) {
            (0, _) => None,
            (checks, true) => Some(format!("Kept {}.", count(checks, "check"))),
            (checks, false) => Some(format!(
                "Left out {}, which /todos import --checks {name} would keep.",
                count(checks, "check")
            )),
        });
        let text = self.keep_for_undo(delta, sentences.join(" "));
        self.say(text)
    }
}

impl Reading {
    /// Merges the file in, and proposes again each check that the person once declined.
    fn merge(&self, draft: &mut Draft, merged: &mut Merged) -> Result<(), Refusal> {
        if let Some(old) = &self.moved_from {
            draft.end_link(old);
        }
        to_plan(&self.checklist, &self.base, draft, merged)?;
        for (item, &id) in self.checklist.items.iter().zip(&merged.tasks) {
            if !item.check.is_empty() && !draft[id].check_locked && draft[id].is_live() {
                draft.edit(id, |task| task.proposed_check = item.check.clone());
            }
        }
        Ok(())
    }

    fn blame(&self, refusal: &Refusal, merged: &Merged) -> CommandError {
        not_imported(&self.base.file, &self.checklist.blame(refusal, &merged.tasks))
    }
}

fn decide_on_check(id: TaskId, keeps_it: bool, draft: &mut Draft) {
    draft.edit(id, |task| {
        let proposed = std::mem::take(&mut task.proposed_check);
        if keeps_it {
            task.set_check(proposed, Author::Person);
        }
    });
}

/// The path, and which of [`FLAGS`] stand before or after it. A path may hold spaces, so it is not split into words.
fn without_flags(mut rest: &str) -> Result<(&str, [bool; FLAGS.len()]), CommandError> {
    let mut given = [false; FLAGS.len()];
    loop {
        let (first, after) = split_word(rest);
        let (before, last) = rest.rsplit_once(char::is_whitespace).unwrap_or(("", rest));
        let ends = [(first, after), (last, before.trim_end())];
        let Some(&(flag, others)) = ends.iter().find(|(word, _)| word.starts_with("--")) else {
            return Ok((rest, given));
        };
        let Some(at) = FLAGS.iter().position(|known| *known == flag) else {
            return Err(CommandError(format!(
                "/todos import has no option {}. It takes {}.",
                Line::new(&clip(flag, 30)),
                FLAGS.join(", ")
            )));
        };
        (given[at], rest) = (true, others);
    }
}

fn not_imported(name: &Line, problem: &ChecklistError) -> CommandError {
    CommandError(format!("{} Nothing was imported.", problem.in_file(name)))
}

fn checks_title(file: &Line, page: usize, pages: usize) -> String {
    let place = if pages > 1 { format!(" ({page} of {pages})") } else { String::new() };
    format!("{file} has shell commands as checks. Keep them?{place}")
}

fn counts(file: &Line, delta: &Delta, plan: &Plan, tasks: &[TaskId]) -> String {
    if !delta.is_visible() {
        let agree = plan.link(file).is_some_and(|link| {
            tasks.iter().all(|&id| {
                link.item(id).is_some_and(|item| item.status.is_open() == plan[id].status.is_open())
            })
        });
        return if agree {
            format!("No change: {file} and the plan already agree.")
        } else {
            format!("No change: {file} has nothing new.")
        };
    }
    let (added, changed): (Vec<&Change>, Vec<&Change>) =
        delta.changes.iter().filter(|change| change.is_visible()).partition(|change| change.is_new());
    let mut parts = Vec::new();
    for (changes, verb) in [(added, "added"), (changed, "changed")] {
        if !changes.is_empty() {
            parts.push(format!("{} {verb} ({})", count(changes.len(), "task"), by_status(&changes)));
        }
    }
    format!(
        "Imported {file}: {}.",
        if parts.is_empty() { "only its phases changed".into() } else { parts.join("; ") }
    )
}

fn by_status(changes: &[&Change]) -> String {
    let statuses = [
        Status::Pending,
        Status::InProgress,
        Status::Waiting,
        Status::Completed,
        Status::Cancelled,
        Status::Deleted,
    ];
    let counted = statuses
        .map(|status| (changes.iter().filter(|change| change.after.status == status).count(), status));
    let present = counted.into_iter().filter(|(number, _)| *number > 0);
    listing(present, usize::MAX, |(number, status)| format!("{number} {}", status.words()))
}

fn following_remark(reading: &Reading, request: &ImportRequest, was_followed: bool) -> Option<String> {
    let remark = match (was_followed, reading.base.is_followed) {
        (false, true) => "The plan now follows the file, and ticks its boxes.",
        (true, false) => "The plan no longer follows the file.",
        (false, false) if !request.is_copy => {
            "It has no checkboxes, so the plan does not follow it; /todos export marks what is done."
        }
        _ => return None,
    };
    Some(remark.into())
}

/// Each distinct command in full, under the subjects of its tasks.
pub(super) fn list_checks<'a>(checks: impl Iterator<Item = (&'a Line, &'a Text)>) -> String {
    let mut commands: Vec<&Text> = Vec::new();
    let mut subjects: HashMap<&Text, Vec<&Line>> = HashMap::new();
    for (subject, command) in checks {
        if !subjects.contains_key(command) {
            commands.push(command);
        }
        subjects.entry(command).or_default().push(subject);
    }
    let entry = |command: &Text| {
        let tasks = listing(&subjects[command], 2, |subject| clip(subject, 50).into());
        format!("{tasks}:\n  $ {}", command.replace('\n', "\n    "))
    };
    commands.into_iter().map(entry).collect::<Vec<_>>().join("\n")
}
