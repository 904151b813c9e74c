//! A task given whole, to a model that did not write it or has lost sight of it.

use super::tokens::{Allowance, quote};
use crate::plan::{Check, Plan, Task};
use crate::text::{Line, as_data};

/// The limit of 1,000 tokens, less the words around the task's own.
pub const HANDOVER_TOKENS: usize = 960;

/// Where a task's item is.
pub struct Whereabouts<'a> {
    pub file: &'a Line,
    /// Unknown for a file that is not followed, or is out of step.
    pub line: Option<usize>,
}

/// `lead` goes in front of the id. `shared` is the check that the model is told of apart from any one task.
pub fn handover(
    lead: &str,
    task: &Task,
    whereabouts: Option<Whereabouts>,
    shared: &Check,
    tokens: usize,
    plan: &Plan,
) -> String {
    let place = match whereabouts {
        Some(Whereabouts { file, line: Some(line) }) => format!(" at {}", as_data(&format!("{file}:{line}"))),
        Some(Whereabouts { file, line: None }) => format!(" from {}", as_data(file)),
        None => String::new(),
    };
    let mut lines = vec![format!("{lead} {} {}{place}", task.id, quote(&task.subject, tokens * 2 / 5))];
    let mut parents: Vec<String> = plan
        .parents(task)
        .map(|parent| format!("{} {}", parent.id, quote(&parent.subject, tokens / 8 / plan.depth(task))))
        .collect();
    parents.reverse();
    if !parents.is_empty() {
        lines.push(format!("It is a sub-task of {}", parents.join(" > ")));
    }
    let own: Check =
        task.commands().filter(|command| !shared.commands().contains(command)).cloned().collect();
    if !own.is_empty() {
        lines.push(format!("Its check, which runs when you complete it: {}", quote(&own.text(), tokens / 8)));
    }
    if !task.note.is_empty() {
        lines.push(format!("Its note: {}", quote(&task.note, tokens / 12)));
    }
    let mut allowance = Allowance(tokens);
    for line in &lines {
        allowance.spend(line);
    }
    if !task.description.is_empty() {
        lines.push(format!("Its description: {}", quote(&task.description, allowance.0)));
    }
    lines.join("\n")
}

/// The list's check, and the commands that all open tasks have where there are several tasks.
pub fn shared_check(plan: &Plan) -> Check {
    let mut tasks = plan.open_tasks();
    let first = tasks.next().filter(|_| plan.progress().open() > 1).map(|task| &task.check);
    let common = first.filter(|check| !check.is_empty() && tasks.all(|task| task.check == **check));
    let common =
        common.map_or(&[][..], Check::commands).iter().filter(|command| *command != plan.list_check());
    common.chain([plan.list_check()]).cloned().collect()
}
