//! The panel's search.

use crate::plan::{Plan, Task, TaskId};
use crate::text::fold;
use crate::view::outline::{self, Row};

/// The tasks that have every word of `query`, and the first task of each phase whose name has all of it. They come in
/// the panel's order.
pub fn matches(plan: &Plan, query: &str) -> Vec<TaskId> {
    let query = fold(query);
    let mut found = Vec::new();
    if query.is_empty() {
        return found;
    }
    let mut starts_named_phase = false;
    for row in outline::rows(plan) {
        match row {
            Row::Phase { phase, .. } => starts_named_phase = fold(&phase.name).contains(&*query),
            Row::Task(task) if starts_named_phase || has_words(task, &query) => {
                found.push(task.id);
                starts_named_phase = false;
            }
            Row::Task(_) | Row::EarlierLists => starts_named_phase = false,
        }
    }
    found
}

/// `#3` is an id, and so does not find `#30`.
fn has_words(task: &Task, folded_query: &str) -> bool {
    let (id, subject) = (task.id.to_string(), fold(&task.subject));
    folded_query.split_whitespace().all(|word| word == id || subject.contains(word))
}
