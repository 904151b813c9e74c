//! `/todos` and its subcommands.

use std::path::Path;

use serde::Serialize;

use super::{Host, Session};
use crate::journal::previous_plan;
use crate::plan::{Delta, Draft, Line, MAX_TASKS, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::reply::{Audience, clip, count, still_blocked, summary};
use crate::request::{Edit, NewTask, Write, bounded_line, lower, nearest, parse_id};

const MAX_COMPLETIONS: usize = 50;

#[derive(Clone, Copy)]
enum Verb {
    Add,
    Move(Status),
    Clear,
    Undo,
    Restore,
    Export,
    Import,
}

/// Name, arguments, meaning.
const VERBS: [(&str, &str, &str, Verb); 11] = [
    ("add", " TEXT", "Add a task", Verb::Add),
    ("start", " ID…", "Mark tasks as in progress", Verb::Move(Status::InProgress)),
    ("done", " ID…", "Mark tasks as completed", Verb::Move(Status::Completed)),
    ("cancel", " ID…", "Cancel tasks", Verb::Move(Status::Cancelled)),
    ("reopen", " ID…", "Set tasks back to pending", Verb::Move(Status::Pending)),
    ("delete", " ID…", "Delete tasks", Verb::Move(Status::Deleted)),
    ("clear", "", "Drop the whole plan", Verb::Clear),
    ("undo", "", "Take back your last edit", Verb::Undo),
    ("restore", "", "Bring back the plan that was last replaced", Verb::Restore),
    ("export", " [FILE]", "Write a Markdown checklist", Verb::Export),
    ("import", " FILE", "Add the tasks of a Markdown checklist", Verb::Import),
];

pub struct Circumstances<'a> {
    pub cwd: &'a Path,
    pub has_panel: bool,
    /// Whether Pi has written this session to disk yet.
    pub saved: bool,
    /// Whether the person has said yes to [`Answer::Confirm`].
    pub confirmed: bool,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase", tag = "kind", content = "text")]
pub enum Answer {
    Panel,
    Info(String),
    Error(String),
    Confirm(String),
}

/// Why an edit was not made, in words for the person.
pub(super) struct Failure(pub String);

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.text(Audience::Person))
    }
}

#[derive(Serialize)]
pub struct Completion {
    value: String,
    label: String,
    description: String,
}

impl Session {
    pub fn command(&mut self, line: &str, how: &Circumstances, host: &dyn Host) -> Answer {
        let (word, rest) = split_verb(line.trim());
        let Some(&(name, arguments, _, verb)) = VERBS.iter().find(|verb| verb.0.eq_ignore_ascii_case(word))
        else {
            return match word {
                "" | "list" | "show" | "view" if how.has_panel => self.open_panel(how.saved),
                "" | "list" | "show" | "view" => Answer::Info(self.printed()),
                "help" => Answer::Info(
                    VERBS
                        .map(|(name, arguments, meaning, _)| format!("/todos {name}{arguments}: {meaning}"))
                        .join("\n"),
                ),
                _ => Answer::Error(unknown_verb(word)),
            };
        };
        let usage = || Failure(format!("Usage: /todos {name}{arguments}"));
        let edited = match verb {
            Verb::Export => return self.export(rest, how),
            _ if rest.is_empty() != arguments.is_empty() => Err(usage()),
            Verb::Add => self.add(None, rest, host),
            Verb::Move(status) => match ids(rest) {
                Some(ids) => self
                    .write(Write::edits(ids.into_iter().map(|id| Edit::status(id, status)).collect()), host),
                None => Err(Failure(format!("/todos {name} takes ids, such as: /todos {name} 2 5-7"))),
            },
            Verb::Clear => self.write(Write::clear(), host),
            Verb::Undo => self.undo(host),
            Verb::Restore => self.restore(host),
            Verb::Import => self.import(rest, how.cwd, host),
        };
        match edited {
            Ok(done) => Answer::Info(self.with_save_warning(done, how.saved)),
            Err(Failure(reason)) => Answer::Error(reason),
        }
    }

    /// Each value replaces the whole of `typed`.
    pub fn complete(&self, typed: &str) -> Vec<Completion> {
        let (word, _) = split_verb(typed.trim_start());
        if word == typed.trim_start() {
            let verbs = VERBS.iter().filter(|verb| verb.0.starts_with(word) && verb.0 != word);
            let complete = |&(name, arguments, meaning, _): &(&str, &str, &str, Verb)| Completion {
                // No space follows, since Pi answers a Tab after one with file names.
                value: name.into(),
                label: format!("{name}{arguments}"),
                description: meaning.into(),
            };
            return verbs.map(complete).collect();
        }
        let Some(&(.., Verb::Move(status))) = VERBS.iter().find(|verb| verb.0 == word) else {
            return Vec::new();
        };
        // What follows the last whole id is the start of another, or words from a subject.
        let words = typed.trim_start()[word.len()..].split_inclusive([' ', ',']);
        let is_whole =
            |word: &&str| word.ends_with([' ', ',']) && (word.trim().is_empty() || ids(word).is_some());
        let partial: String = words.skip_while(is_whole).collect();
        let head = &typed[..typed.len() - partial.len()];
        let partial = partial.trim_start_matches('#').trim_end();
        // With a menu open, Enter would pick from it rather than run the finished command.
        if parse_id(partial).is_some_and(|id| self.plan().task(id).is_some()) {
            return Vec::new();
        }
        let given = ids(split_verb(head.trim()).1).unwrap_or_default();
        let movable = |task: &&Task| {
            task.status != status && (task.status.is_open() || !Status::FINISHED.contains(&status))
        };
        let matches = |task: &&Task| {
            !given.contains(&task.id)
                && (task.id.get().to_string().starts_with(partial)
                    || task.subject.to_lowercase().contains(&partial.to_lowercase()))
        };
        let finished = self.plan().live_tasks().filter(|task| !task.status.is_open());
        let tasks =
            self.plan().open_tasks().chain(finished).filter(movable).filter(matches).take(MAX_COMPLETIONS);
        let complete = |task: &Task| Completion {
            value: format!("{head}{}", task.id.get()),
            label: task.id.to_string(),
            description: clip(&task.subject, 100).into(),
        };
        tasks.map(complete).collect()
    }

    pub(super) fn add(
        &mut self,
        phase: Option<Line>,
        text: &str,
        host: &dyn Host,
    ) -> Result<String, Failure> {
        self.write(Write::create(phase, NewTask { subject: subject(text)?, ..NewTask::default() }), host)
    }

    pub(super) fn write(&mut self, write: Write, host: &dyn Host) -> Result<String, Failure> {
        let delta = self.edit(|draft| lower(write, draft), host)?;
        Ok(self.remember(delta))
    }

    pub(super) fn undo(&mut self, host: &dyn Host) -> Result<String, Failure> {
        let Some(step) = self.history.pop() else {
            return Err(Failure(
                "You have no edit to undo. /todos restore brings back a replaced plan.".into(),
            ));
        };
        let stays =
            |reason: &str| Failure(format!("{reason} That edit stays; undo again for the one before it."));
        match self.put(|draft| step.take_back(draft), host) {
            Ok(delta) if delta.is_empty() => Err(stays("Your edit has been built on since.")),
            Ok(delta) => Ok(format!("Undone. {}", self.describe(&delta))),
            Err(refusal @ Refusal::NotSaved(_)) => {
                self.history.unpop(step);
                Err(refusal.into())
            }
            Err(refusal) => Err(stays(&refusal.text(Audience::Person))),
        }
    }

    fn restore(&mut self, host: &dyn Host) -> Result<String, Failure> {
        let mut previous = None;
        host.with_branch(&mut |branch| previous = previous_plan(branch, self.plan().era));
        let plan = previous.ok_or_else(|| Failure("No plan has been replaced in this session.".into()))?;
        let delta = self.put(|draft| draft.replace(plan), host)?;
        Ok(self.remember(delta))
    }

    /// An edit that only the rules can refuse.
    fn put(&mut self, edit: impl FnOnce(&mut Draft), host: &dyn Host) -> Result<Delta, Refusal> {
        let edit = |draft: &mut Draft| {
            edit(draft);
            Ok(())
        };
        self.edit(edit, host)
    }

    /// Keeps an edit for `undo`, and says what it did.
    pub(super) fn remember(&mut self, delta: Delta) -> String {
        let mut text = self.describe(&delta);
        if let Some(old) = delta.replaced.as_ref().filter(|old| !old.is_empty()) {
            let open = count(old.overall().all.open(), "open task");
            text.push_str(&format!(" The old one had {open}; /todos undo brings it back."));
        }
        self.history.push(delta);
        text
    }

    fn describe(&self, delta: &Delta) -> String {
        if delta.is_empty() {
            return "No change.".into();
        }
        let mut parts =
            summary(self.plan(), delta, 3, &|task| format!("{} {}", task.id, clip(&task.subject, 60)));
        parts.extend(still_blocked(self.plan(), delta).take(3));
        parts.join("; ") + "."
    }

    pub(super) fn with_save_warning(&self, done: String, saved: bool) -> String {
        if saved {
            done
        } else {
            format!("{done} Not on disk yet: Pi saves a session after its first exchange.")
        }
    }
}

pub(super) fn subject(text: &str) -> Result<Line, Failure> {
    let line = bounded_line(text).map_err(|fault| Refusal::from(fault).within("The text"))?;
    line.non_empty().ok_or_else(|| Failure("A task needs some text.".into()))
}

fn split_verb(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

fn unknown_verb(word: &str) -> String {
    let word = Line::new(word);
    let names = || VERBS.iter().map(|verb| verb.0);
    let typo = names().find(|name| strsim::damerau_levenshtein(name, &clip(&word, 20)) <= 1);
    let near = typo.or_else(|| nearest(&word, names().map(|name| (name, name)), 0.5).first().copied());
    let hint = near.map(|name| format!(" Did you mean /todos {name}?")).unwrap_or_default();
    let all: Vec<_> = VERBS.iter().map(|(name, arguments, ..)| format!("{name}{arguments}")).collect();
    format!("/todos has no \"{}\".{hint} It takes: {}.", clip(&word, 30), all.join(", "))
}

/// `2 5-7`, `#2, #3`.
fn ids(text: &str) -> Option<Vec<TaskId>> {
    let mut ids = std::collections::BTreeSet::new();
    for word in text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()) {
        let (first, last) = word.split_once('-').unwrap_or((word, word));
        let (first, last) = (parse_id(first)?.get(), parse_id(last)?.get());
        last.checked_sub(first).filter(|&span| span as usize + ids.len() < MAX_TASKS)?;
        ids.extend((first..=last).filter_map(TaskId::new));
    }
    Some(Vec::from_iter(ids)).filter(|ids| !ids.is_empty())
}
