//! Completion of the verbs and ids of `/todos`.

use serde::Serialize;

use super::Session;
use super::command::{VERBS, Verb, ids, split_verb};
use crate::plan::{Status, Task};
use crate::reply::clip;
use crate::request::parse_id;

const MAX_COMPLETIONS: usize = 50;

#[derive(Serialize)]
pub struct Completion {
    value: String,
    label: String,
    description: String,
}

impl Session {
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
        let wanted = partial.to_lowercase();
        let matches = |task: &&Task| {
            !given.contains(&task.id)
                && (task.id.get().to_string().starts_with(partial)
                    || task.subject.to_lowercase().contains(&wanted))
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
}
