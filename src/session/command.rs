//! `/todos` and its subcommands.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::edits::Failure;
use super::{Host, Session};
use crate::plan::{Line, MAX_TASKS, Status, TaskId};
use crate::reply::clip;
use crate::request::{Edit, Write, nearest, parse_id};

#[derive(Clone, Copy)]
pub(super) enum Verb {
    Add,
    Move(Status),
    Clear,
    Undo,
    Restore,
    Export,
    Import,
}

/// Name, arguments, meaning.
pub(super) const VERBS: [(&str, &str, &str, Verb); 11] = [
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
}

pub(super) fn split_verb(line: &str) -> (&str, &str) {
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
pub(super) fn ids(text: &str) -> Option<Vec<TaskId>> {
    let mut ids = BTreeSet::new();
    for word in text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty()) {
        let (first, last) = word.split_once('-').unwrap_or((word, word));
        let (first, last) = (parse_id(first)?.get(), parse_id(last)?.get());
        last.checked_sub(first).filter(|&span| span as usize + ids.len() < MAX_TASKS)?;
        ids.extend((first..=last).filter_map(TaskId::new));
    }
    Some(Vec::from_iter(ids)).filter(|ids| !ids.is_empty())
}
