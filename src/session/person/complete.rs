//! Completion of the verbs, options, tasks and phases of `/todos`.

use schemars::JsonSchema;
use serde::Serialize;

use super::run_words;
use super::verbs::{SUBCOMMANDS, Subcommand, Verb, split_word};
use crate::change::{leading_tasks, names_tasks};
use crate::plan::{Phase, Status, Task, TaskId};
use crate::session::Session;
use crate::text::{as_label, clip, fold};

const MAX_COMPLETIONS: usize = 50;
const MAX_PHASES: usize = 20;

#[derive(Serialize, JsonSchema)]
pub struct Completion {
    /// It replaces all that was typed after `/todos`.
    pub value: String,
    label: String,
    description: String,
}

impl Session {
    /// With a menu open, Enter picks from it. So nothing is offered for a line that is a whole command already.
    pub fn complete(&self, typed: &str) -> Vec<Completion> {
        let line = typed.trim_start();
        let (word, _) = split_word(line);
        if word == line {
            return complete_verb(word);
        }
        let Some(subcommand) = Subcommand::named(word) else { return Vec::new() };
        let last_word = typed.rsplit(' ').next().unwrap_or_default();
        if last_word.starts_with("--") {
            let head = &typed[..typed.len() - last_word.len()];
            return complete_word(&Vec::from_iter(subcommand.options()), head, last_word);
        }
        if subcommand.verb == Verb::Run {
            return self.complete_phase(word, split_word(line).1);
        }

        // What follows the last whole id is the start of another, or words from a subject.
        let is_finished = |part: &&str| {
            let is_side =
                subcommand.verb == Verb::Move && matches!(part.trim(), "before" | "after" | "under");
            part.ends_with([' ', ','])
                && (part.trim().is_empty() || is_side || names_tasks(part.trim_end_matches([' ', ','])))
        };
        let partial: String =
            line[word.len()..].split_inclusive([' ', ',']).skip_while(is_finished).collect();
        let head = &typed[..typed.len() - partial.len()];
        let given: Vec<&str> = head.split([' ', ',']).filter(|part| !part.is_empty()).skip(1).collect();
        match (subcommand.verb, given.len()) {
            (Verb::Check, 0) if !partial.is_empty() && "all".starts_with(split_word(&partial).0) => {
                return complete_word(&["all"], head, &partial);
            }
            (Verb::SetStatus(Status::Waiting) | Verb::Check | Verb::Show | Verb::Move, 0)
            | (Verb::Move, 2) => {}
            (Verb::Move, 1) => return complete_word(&["before", "after", "under"], head, &partial),
            (Verb::SetStatus(status), _) if status != Status::Waiting => {}
            _ => return Vec::new(),
        }
        let given: Vec<TaskId> = given
            .into_iter()
            .filter_map(|word| leading_tasks(word, self.plan()).ok())
            .flat_map(|(ids, _)| ids)
            .collect();
        self.complete_task(subcommand.verb, head, partial.trim_start_matches('#').trim_end(), &given)
    }

    /// The phases with open work whose names hold `partial`, unless that could be run as it is.
    fn complete_phase(&self, verb: &str, partial: &str) -> Vec<Completion> {
        let plan = self.plan();
        if partial.is_empty() || run_words::scope_of(partial, plan).is_some() {
            return Vec::new();
        }
        let wanted = fold(partial);
        let suits =
            |phase: &&Phase| plan.progress_in(phase).open() > 0 && fold(&phase.name).contains(&wanted);
        let complete = |phase: &Phase| {
            let words = run_words::for_phase(plan, phase);
            Completion {
                value: format!("{verb} {words}"),
                // Pi cuts a label at about 30 columns, so the description has the words in full.
                description: format!("{} open in {words}", plan.progress_in(phase).open()),
                label: words,
            }
        };
        plan.listed_phases(..).filter(suits).take(MAX_PHASES).map(complete).collect()
    }

    fn complete_task(&self, verb: Verb, head: &str, partial: &str, given: &[TaskId]) -> Vec<Completion> {
        let plan = self.plan();
        let is_label = as_label(partial).is_some_and(|label| !plan.labelled(label).is_empty());
        if is_label || TaskId::parse(partial).is_some_and(|id| plan.task(id).is_some()) {
            return Vec::new();
        }
        let suits = |task: &&Task| match verb {
            Verb::SetStatus(Status::Completed | Status::Cancelled) | Verb::Check => task.status.is_open(),
            Verb::SetStatus(status) => task.status != status,
            _ => true,
        };
        let wanted = partial.to_lowercase();
        let matches = |task: &&Task| {
            let is_meant = task.id.get().to_string().starts_with(partial)
                || task.subject.to_lowercase().contains(&wanted);
            is_meant && !given.contains(&task.id)
        };
        let finished = plan.live_tasks().filter(|task| !task.status.is_open());
        let tasks = plan.open_tasks().chain(finished).filter(suits).filter(matches).take(MAX_COMPLETIONS);
        let complete = |task: &Task| Completion {
            // A bare number could be a label too.
            value: match plan.labelled(&task.id.get().to_string()).is_empty() {
                true => format!("{head}{}", task.id.get()),
                false => format!("{head}{}", task.id),
            },
            label: task.id.to_string(),
            description: clip(&task.subject, 100).into(),
        };
        tasks.map(complete).collect()
    }
}

fn complete_verb(start: &str) -> Vec<Completion> {
    if start.is_empty() || Subcommand::named(start).is_some() {
        return Vec::new();
    }
    // No space follows the name, since Pi answers a Tab after one with file names.
    let complete = |subcommand: &Subcommand| Completion {
        value: subcommand.name.into(),
        label: subcommand.short_usage(),
        description: subcommand.meaning.into(),
    };
    SUBCOMMANDS.iter().filter(|subcommand| subcommand.name.starts_with(start)).map(complete).collect()
}

fn complete_word(words: &[&str], head: &str, start: &str) -> Vec<Completion> {
    let complete = |&word: &&str| Completion {
        value: format!("{head}{word}"),
        label: word.into(),
        description: String::new(),
    };
    words.iter().filter(|word| word.starts_with(start) && **word != start).map(complete).collect()
}
