//! `/todos import`: from a task file to the plan.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::dialog::Question;
use super::verbs::split_word;
use super::{Answer, CommandError};
use crate::checklist::{self, ChecklistError, Dialect, ImportReport, Imported, NewCheck};
use crate::files::{read_text, real_path, relative_name, typed_path};
use crate::limits::MAX_TASKS;
use crate::plan::{Change, Delta, Status, TaskId};
use crate::session::{Host, Session};
use crate::text::{Line, Text, clip, count, listing};
use crate::view::pages;

const DEFAULT_FILE: &str = "TODO.md";
const CHECKS_FLAG: &str = "--checks";
const MAX_TASKS_NAMED: usize = 10;
const MAX_LINES_NAMED: usize = 200;

/// A task file that the person has named.
pub(super) struct TaskFile {
    pub path: PathBuf,
    /// The same however it was typed. Tasks remember their file by it.
    pub name: Line,
    pub dialect: Dialect,
}

/// Whether to keep the checks that a file brings.
pub struct ChecksQuestion {
    imported: Imported,
    shown: Vec<NewCheck>,
    pages: Vec<String>,
    /// The index of the page that is on screen.
    page: usize,
}

impl TaskFile {
    pub fn at(path: PathBuf, cwd: &Path) -> Self {
        let dialect = Dialect::of_file(&real_path(&path));
        Self { name: Line::new(&relative_name(&path, cwd)), dialect, path }
    }

    pub fn typed(text: &str, cwd: &Path) -> Self {
        Self::at(typed_path(if text.is_empty() { DEFAULT_FILE } else { text }, cwd), cwd)
    }
}

pub(super) fn in_file(
    name: &Line,
    ChecklistError { line, reason }: ChecklistError,
    consequence: &str,
) -> CommandError {
    let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
    CommandError(format!("{name}{line}: {reason} {consequence}"))
}

fn not_imported(name: &Line, problem: ChecklistError) -> CommandError {
    in_file(name, problem, "Nothing was imported.")
}

impl Session {
    pub(super) fn import(&mut self, arguments: &str, host: &impl Host) -> Result<Answer, CommandError> {
        let flagged = match split_word(arguments) {
            (CHECKS_FLAG, rest) => Some(rest),
            _ => arguments.strip_suffix(CHECKS_FLAG).filter(|rest| rest.ends_with(' ')).map(str::trim_end),
        };
        let TaskFile { path, name, dialect } =
            TaskFile::typed(flagged.unwrap_or(arguments), &self.host_info.cwd);
        let file = read_text(&path).map_err(|error| CommandError(format!("Cannot read {name}: {error}.")))?;
        let checklist =
            checklist::read(&file.text, dialect).map_err(|problem| not_imported(&name, problem))?;
        if checklist.items.is_empty() {
            let unread = unread_remark(&checklist.unread_lines);
            return Err(CommandError(format!(
                "{name} has no tasks, such as \"- [ ] Write the tests\".{unread}"
            )));
        }
        let imported =
            Imported::new(checklist, name.clone()).map_err(|problem| not_imported(&name, problem))?;

        let shown = imported.new_checks(self.plan());
        if shown.is_empty() || flagged.is_some() || !self.host_info.mode.has_someone_to_ask() {
            return self.import_as_agreed(imported, &shown, flagged.is_some(), host);
        }
        let commands = list_checks(shown.iter().map(|check| (&check.subject, &check.command)));
        let text = format!(
            "{commands}\nEach runs when the model completes its task. If you say no, the tasks come without them."
        );
        let longest_title = checks_title(&name, MAX_TASKS, MAX_TASKS);
        let pages = pages(text, &longest_title, self.person.terminal);
        Ok(self.ask_about_checks(ChecksQuestion { imported, shown, pages, page: 0 }))
    }

    fn ask_about_checks(&mut self, question: ChecksQuestion) -> Answer {
        let title = checks_title(&question.imported.file, question.page + 1, question.pages.len());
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
        self.import_as_agreed(question.imported, &question.shown, agreed, host)
    }

    fn import_as_agreed(
        &mut self,
        imported: Imported,
        shown: &[NewCheck],
        agreed: bool,
        host: &impl Host,
    ) -> Result<Answer, CommandError> {
        let commands: HashSet<&Text> = shown.iter().filter(|_| agreed).map(|check| &check.command).collect();
        let mut report = ImportReport::default();
        let delta = match self.edit(|draft| imported.apply(&commands, draft, &mut report), host) {
            Ok(delta) => delta,
            Err(refusal) => {
                return Err(not_imported(&imported.file, imported.checklist.blame(&refusal, &report.tasks)));
            }
        };

        let mut text = counts(&imported.file, &delta, &report);
        if !report.left_file.is_empty() {
            text += &format!(" No longer in the file, and still open here: {}.", ids(&report.left_file));
        }
        text += &unread_remark(&imported.checklist.unread_lines);
        if !imported.lines_with_lost_blockers.is_empty() {
            let lines =
                listing(&imported.lines_with_lost_blockers, MAX_TASKS_NAMED, |line| format!("line {line}"));
            text += &format!(" Left out a dependency on an item that is not in the file: {lines}.");
        }
        match (shown.len(), agreed) {
            (0, _) => {}
            (checks, true) => text += &format!(" Kept {}.", count(checks, "check")),
            (checks, false) => {
                let (checks, file) = (count(checks, "check"), &imported.file);
                text += &format!(" Left out {checks}, which /todos import {CHECKS_FLAG} {file} would keep.");
            }
        }
        let text = self.keep_for_undo(delta, text);
        self.say(text)
    }
}

fn checks_title(file: &Line, page: usize, pages: usize) -> String {
    let place = if pages > 1 { format!(" ({page} of {pages})") } else { String::new() };
    format!("{file} has shell commands as checks. Keep them?{place}")
}

fn counts(file: &Line, delta: &Delta, report: &ImportReport) -> String {
    let passed_over = match report.passed_over.len() {
        0 => None,
        items => Some(format!(
            "{items} passed over, as finished, reopened or deleted here ({})",
            ids(&report.passed_over)
        )),
    };
    if !delta.is_visible() {
        return format!("No change: {}.", passed_over.unwrap_or(format!("{file} has no new task or mark")));
    }
    let (added, changed): (Vec<&Change>, Vec<&Change>) =
        delta.changes.iter().filter(|change| change.is_visible()).partition(|change| change.is_new());
    let mut parts = Vec::new();
    for (changes, verb) in [(added, "added"), (changed, "changed")] {
        if !changes.is_empty() {
            parts.push(format!("{} {verb} ({})", count(changes.len(), "task"), by_status(&changes)));
        }
    }
    parts.extend(passed_over);
    format!("Imported {file}: {}.", if parts.is_empty() { "only phases".into() } else { parts.join("; ") })
}

fn ids(tasks: &[TaskId]) -> String {
    listing(tasks, MAX_TASKS_NAMED, TaskId::to_string)
}

fn by_status(changes: &[&Change]) -> String {
    let statuses =
        [Status::Pending, Status::InProgress, Status::Waiting, Status::Completed, Status::Cancelled];
    let counted = statuses
        .map(|status| (changes.iter().filter(|change| change.after.status == status).count(), status));
    let present = counted.into_iter().filter(|(number, _)| *number > 0);
    listing(present, usize::MAX, |(number, status)| format!("{number} {}", status.words()))
}

fn unread_remark(lines: &[usize]) -> String {
    let numbers = listing(lines, MAX_LINES_NAMED, usize::to_string);
    match lines.len() {
        0 => String::new(),
        1 => format!(
            " Not imported: line {numbers}, which looks like a task but is no list item with a known box."
        ),
        _ => format!(
            " Not imported: lines {numbers}, which look like tasks but are no list items with a known box."
        ),
    }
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
