//! Writes the whole plan as a new checklist.

use super::tag::Tag;
use super::write::{boxed_title, fenced, whole_plan};
use super::{ChecklistError, Dialect, read};
use crate::plan::{Plan, Source, Task, TaskId};
use crate::text::Line;

/// The text of a file, and the item that each task is in it.
pub struct Export {
    pub text: String,
    pub sources: Vec<(TaskId, Source)>,
}

pub fn checklist_text(plan: &Plan, dialect: Dialect) -> String {
    whole_plan(plan, true, |task| item(plan, task, dialect))
}

/// The text is read back, so that nothing is written that an import would refuse.
pub fn export(plan: &Plan, file: &Line, dialect: Dialect) -> Result<Export, ChecklistError> {
    let text = checklist_text(plan, dialect);
    let checklist = read(&text, dialect)?;
    if checklist.items.len() != plan.overall().live() {
        return Err(ChecklistError {
            line: None,
            reason: "It would not read back as the same tasks.".into(),
        });
    }
    let sources =
        plan.live_tasks().zip(&checklist.items).map(|(task, item)| (task.id, item.source(file))).collect();
    Ok(Export { text, sources })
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
        check: task.check.clone(),
        owner: task.owner.clone(),
        metadata: task.metadata.clone(),
    };
    let comment = if tag == Tag::default() { String::new() } else { format!(" {}", tag.comment()) };
    format!("- {}{comment}\n{}", boxed_title(task, dialect), fenced(&task.description, "  "))
}
