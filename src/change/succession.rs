//! A model that lays its plan out again does not thereby lose what the person gave its tasks.

use std::collections::{HashMap, HashSet};

use crate::plan::{Author, Draft, Plan, Source, Task, TaskId};
use crate::text::fold;

/// Each task that `set` has made again keeps the person's check, and stays the item of its file.
pub(super) fn inherit(draft: &mut Draft) {
    let Some(old) = draft.replaced() else { return };
    let has_legacy = |task: &Task| task.check_locked || !task.sources.is_empty();
    if !old.live_tasks().any(has_legacy) {
        return;
    }
    let pairs = successors(old, draft).into_iter().filter(|(earlier, _)| has_legacy(earlier));
    let heirs: Vec<(Task, TaskId)> = pairs.map(|(earlier, id)| (earlier.clone(), id)).collect();
    for (earlier, id) in heirs {
        draft.edit(id, |task| {
            if earlier.check_locked {
                task.set_check(earlier.check, Author::Person);
            }
            // A completed one gives up its item, or an export would take it for reopened and clear the tick.
            if earlier.status.is_open() {
                // The new task lacks the item's details, so to the next import they are news.
                let without_details = |source| Source { description: 0, comment: 0, ..source };
                task.sources = earlier.sources.into_iter().map(without_details).collect();
            }
        });
    }
}

/// The open and completed tasks of the unfinished list of `old` that `new` has again, each with its id there.
pub fn successors<'a>(old: &'a Plan, new: &Plan) -> Vec<(&'a Task, TaskId)> {
    let mut pairs = Vec::new();
    if new.is_empty() || old.progress().open() == 0 {
        return pairs;
    }
    let mut earlier: Vec<&Task> = old.list_tasks();
    earlier.retain(|task| !task.status.is_dropped());
    let mut later: Vec<&Task> = new.live_tasks().collect();
    for within_phase in [true, false] {
        let key = |plan: &Plan, task: &Task| {
            let phase = if within_phase { fold(&plan.phase(task.phase).name) } else { String::new() };
            (phase, fold(&task.subject))
        };
        let mut new_tasks: HashMap<(String, String), Vec<TaskId>> = HashMap::new();
        for task in &later {
            new_tasks.entry(key(new, task)).or_default().push(task.id);
        }
        let mut namesakes: HashMap<(String, String), Vec<&Task>> = HashMap::new();
        for &task in &earlier {
            namesakes.entry(key(old, task)).or_default().push(task);
        }
        for (key, tasks) in namesakes {
            let ids = new_tasks.remove(&key).unwrap_or_default();
            pairs.extend(kept_of(tasks, ids.len()).into_iter().zip(ids));
        }
        let (old_ids, new_ids): (HashSet<TaskId>, HashSet<TaskId>) =
            pairs.iter().map(|&(task, id)| (task.id, id)).unzip();
        earlier.retain(|task| !old_ids.contains(&task.id));
        later.retain(|task| !new_ids.contains(&task.id));
    }
    pairs
}

/// Namesakes pair up in order. Where only `count` come back, it is the completed ones that were left out.
fn kept_of(tasks: Vec<&Task>, count: usize) -> Vec<&Task> {
    let mut left_out = tasks.len().saturating_sub(count);
    let mut kept = Vec::new();
    for task in tasks {
        if left_out > 0 && !task.status.is_open() {
            left_out -= 1;
        } else {
            kept.push(task);
        }
    }
    kept
}
