//! Writes the whole plan as a new checklist.

use super::Dialect;
use super::tag::Tag;
use super::write::{boxed_title, fenced, whole_plan};
use crate::plan::{Plan, Task};

pub fn checklist_text(plan: &Plan, dialect: Dialect) -> String {
    whole_plan(plan, true, |task| item(plan, task, dialect))
}

fn item(plan: &Plan, task: &Task, dialect: Dialect) -> String {
    let tag = Tag {
        id: plan.dependants(task.id).next().map(|_| task.id),
        blocked_by: plan
            .blockers(task)
            .filter(|blocker| blocker.is_live())
            .map(|blocker| blocker.id)
            .collect(),
        active_form: task.active_form.clone(),
        note: task.note.clone(),
        check: task.commands().cloned().collect(),
        owner: task.owner.clone(),
        metadata: task.metadata.clone(),
    };
    let comment = if tag == Tag::default() { String::new() } else { format!(" {}", tag.comment()) };
    format!("- {}{comment}\n{}", boxed_title(task, "", dialect), fenced(&task.description, "  "))
}
