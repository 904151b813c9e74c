//! The files that the model has read and changed, worked out from the branch, which keeps what has left the context.
//!
//! Like Pi's own lists, these know only of `read`, `edit` and `write`, and not of what a shell command did.

use std::collections::{BTreeSet, HashMap};

use super::messages::{argument, calls, is_answer, is_result, successful_calls, timestamp};
use crate::journal::{FRESH_ENTRY, PLAN_ENTRY, TOOL_NAME};
use crate::json::JsonView;
use crate::memo::FinishedTask;
use crate::plan::{Author, Plan, Standing};
use crate::session::Host;
use crate::time::Moment;

struct FileUse {
    path: String,
    is_change: bool,
    /// The first task that the model completed from then on is the one that it was for.
    time: Moment,
}

/// The files that were read, and those that were changed.
pub fn used_before_fresh_start(host: &impl Host) -> (BTreeSet<String>, BTreeSet<String>) {
    let (mut read, mut changed) = (BTreeSet::new(), BTreeSet::new());
    for file in file_uses(host.branch().skip_while(|entry| entry.text("customType") != FRESH_ENTRY)) {
        let list = if file.is_change { &mut changed } else { &mut read };
        list.insert(file.path);
    }
    (read, changed)
}

/// The completed tasks, newest first.
pub fn finished_tasks<'a>(plan: &'a Plan, host: &impl Host) -> Vec<FinishedTask<'a>> {
    let completed = plan.listed(Standing::Completed, None);
    let mut tasks: Vec<_> = completed.map(|task| FinishedTask { task, files: BTreeSet::new() }).collect();
    // Of a parent and a sub-task that one call completed, the sub-task did the work.
    tasks.sort_by_key(|FinishedTask { task, .. }| {
        (task.finished_at, plan.descendants(task.id).next().is_some())
    });

    let mut changes = file_uses(entries_of_era(plan.era(), host).into_iter());
    changes.retain(|file| file.is_change);
    for FinishedTask { task, files } in tasks.iter_mut().filter(|done| done.task.closed_by == Author::Model) {
        while let Some(file) = changes.pop_if(|file| Some(file.time) <= task.finished_at) {
            files.insert(file.path);
        }
    }
    tasks.reverse();
    tasks
}

/// The entries since the plan was made, newest first.
fn entries_of_era(era: u32, host: &impl Host) -> Vec<impl JsonView> {
    let mut entries: Vec<_> = host.branch().collect();
    let is_of_era = |entry: &_| plan_era(entry) == Some(era);
    entries.truncate(entries.iter().rposition(is_of_era).unwrap_or(0));
    entries
}

fn plan_era(entry: &impl JsonView) -> Option<u32> {
    let data = entry.get("data").filter(|_| entry.text("customType") == PLAN_ENTRY)?;
    Some(data.get("era").and_then(|era| era.as_number()).unwrap_or_default() as u32)
}

/// Newest first, as `entries` are.
fn file_uses(entries: impl Iterator<Item = impl JsonView>) -> Vec<FileUse> {
    let mut uses = Vec::new();
    let mut results = HashMap::new();
    let mut next_answer_time = Moment(i64::MAX);
    for message in entries.filter_map(|entry| entry.get("message")) {
        if is_result(&message) {
            results.insert(message.text("toolCallId"), message);
        } else if is_answer(&message) {
            let (calls, answer_time) = (calls(&message), Moment(timestamp(&message)));
            let last_todo = calls.iter().rposition(|call| call.text("name") == TOOL_NAME);
            for (index, call) in calls.into_iter().enumerate().rev() {
                let Some(result) = results.remove(&call.text("id")) else { continue };
                // What follows a completion in the same answer is work on the next task.
                let time =
                    if last_todo.is_some_and(|todo| index > todo) { next_answer_time } else { answer_time };
                uses.extend(successful_calls(call, &result).iter().filter_map(|call| file_use(call, time)));
            }
            next_answer_time = answer_time;
        }
    }
    uses
}

fn file_use(call: &impl JsonView, time: Moment) -> Option<FileUse> {
    let is_change = match call.text("name").as_str() {
        "read" => false,
        "edit" | "write" => true,
        _ => return None,
    };
    let path = argument(call, "path");
    (!path.is_empty()).then_some(FileUse { path, is_change, time })
}
