//! A model that lays its plan out again does not thereby lose the checks that the person set.

use std::collections::{HashMap, VecDeque};

use crate::plan::{Author, Draft, Plan, Task, TaskId};
use crate::text::{Text, fold};

/// Gives each task of a plan that has just been laid out the person's check of the open task that it replaces.
pub(super) fn keep_persons_checks(draft: &mut Draft) {
    let Some(old) = draft.replaced().filter(|old| old.has_open_check()) else { return };
    let mut kept: Vec<(TaskId, Text)> = Vec::new();
    for (earlier, successor) in successors(old, draft) {
        if earlier.check_locked {
            kept.push((successor, earlier.check.clone()));
        }
    }
    for (id, command) in kept {
        draft.edit(id, |task| task.set_check(command, Author::Person));
    }
}

/// The open tasks of `old` that `new` has again, each with its id there. Namesakes pair up within a phase first.
pub fn successors<'a>(old: &'a Plan, new: &Plan) -> Vec<(&'a Task, TaskId)> {
    let mut pairs = Vec::new();
    let mut earlier: Vec<&Task> = old.list_tasks();
    earlier.retain(|task| task.status.is_open());
    let mut later: Vec<&Task> = new.live_tasks().collect();
    for within_phase in [true, false] {
        let key = |plan: &Plan, task: &Task| {
            let phase = if within_phase { fold(&plan.phase(task.phase).name) } else { String::new() };
            (phase, fold(&task.subject))
        };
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
        earlier.sort_by_key(|task| old.position(task.id));
    }
    pairs
}
