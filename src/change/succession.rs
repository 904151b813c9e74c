//! A model that lays its plan out again does not thereby lose what the person gave its tasks.

use std::collections::{HashMap, VecDeque};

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
            // The new task lacks the item's details, so to the next import they are news.
            // A completed one leaves its item alone, or an export would take it for reopened and clear the tick.
            for source in earlier.sources.into_iter().filter(|_| earlier.status.is_open()) {
                task.set_source(Source { description: 0, comment: 0, ..source });
            }
        });
    }
}

/// The open and completed tasks of the unfinished list of `old` that `new` has again, each with its id there.
///
/// Namesakes pair up within a phase first, and open ones before completed ones.
pub fn successors<'a>(old: &'a Plan, new: &Plan) -> Vec<(&'a Task, TaskId)> {
    let mut pairs = Vec::new();
    let mut earlier: Vec<&Task> = old.list_tasks();
    earlier.retain(|task| old.is_in_open_list(task) && !task.status.is_dropped());
    let mut later: Vec<&Task> = new.live_tasks().collect();
    for within_phase in [true, false] {
        let key = |plan: &Plan, task: &Task| {
            let phase = if within_phase { fold(&plan.phase(task.phase).name) } else { String::new() };
            (phase, fold(&task.subject))
        };
        earlier.sort_by_cached_key(|task| (!task.status.is_open(), old.position(task.id)));
        let mut unpaired: HashMap<(String, String), VecDeque<&Task>> = HashMap::new();
        for task in earlier {
            unpaired.entry(key(old, task)).or_default().push_back(task);
        }
        for task in std::mem::take(&mut later) {
            match unpaired.get_mut(&key(new, task)).and_then(VecDeque::pop_front) {
                Some(namesake) => pairs.push((namesake, task.id)),
                None => later.push(task),
            }
        }
        earlier = unpaired.into_values().flatten().collect();
    }
    pairs
}
