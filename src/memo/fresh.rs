//! What the model is told in place of the work that a fresh start has taken out of its context.

use std::collections::BTreeSet;

use super::tokens::{Allowance, quote};
use super::{RUN_PREAMBLE, named};
use crate::plan::Task;
use crate::text::{count, listing};

/// The limit of 4,000 tokens, less the first and the last line.
const FINISHED_WORK_TOKENS: usize = 3_900;
const NOTE_TOKENS: usize = 600;
const MAX_FILES: usize = 20;

pub const FRESH_START: &str = "Your earlier tool calls, their results and your thinking have left your context, to keep it small. \
    The work itself is not undone. You no longer have the files that you read, so read again what you need before you go on, \
    such as the rules in the task file and any file that you are about to edit.";

/// Stands for an answer of the model's of which nothing else is left.
pub const REMOVED_ANSWER: &str = "(Finished work has left the context here.)";

pub struct FinishedTask<'a> {
    pub task: &'a Task,
    /// The files that were changed for it.
    pub files: BTreeSet<String>,
}

/// What is left of a run's message once its task is finished.
pub fn spent_run_message() -> String {
    format!("{RUN_PREAMBLE}\nGo on with the run.")
}

/// As many of `tasks`, from the first, as fit. `None` if none has a note or a file.
pub fn finished_work(tasks: &[FinishedTask]) -> Option<String> {
    let worth_telling: Vec<_> =
        tasks.iter().filter(|done| !done.task.note.is_empty() || !done.files.is_empty()).collect();
    if worth_telling.is_empty() {
        return None;
    }
    let mut lines = Allowance(FINISHED_WORK_TOKENS).pay_for(worth_telling.iter().map(|done| line(done)));
    let left_out = worth_telling.len() - lines.len();
    if left_out > 0 {
        lines.push(format!("Left out: {}. todo get gives a task's note.", count(left_out, "older task")));
    }
    Some(format!("Finished tasks, newest first:\n{}", lines.join("\n")))
}

fn line(FinishedTask { task, files }: &FinishedTask) -> String {
    let mut line = named(task);
    if !task.note.is_empty() {
        line += &format!(" Note: {}", quote(&task.note, NOTE_TOKENS));
    }
    if !files.is_empty() {
        line += &format!(" Changed: {}", listing(files, MAX_FILES, |file| quote(file, 100)));
    }
    line
}
