//! What to give `/todos run` for the task or the phase that is selected in the panel.

use crate::plan::{HEADING_GAP, Phase, Plan, Task};
use crate::run::{Options, Scope};
use crate::text::{as_label, label_of};

/// Its label, which the person knows it by, where that cannot be mistaken. Otherwise its id.
pub fn for_task(plan: &Plan, task: &Task) -> String {
    let is_its_own = |label: &&str| matches!(plan.labelled(label)[..], [only] if only.id == task.id);
    let label = label_of(&task.subject).and_then(as_label).filter(is_its_own);
    label.map_or_else(|| task.id.to_string(), str::to_owned)
}

/// The shortest part of its name that means this phase or, where none does, the ids of its tasks.
pub fn for_phase(plan: &Plan, phase: &Phase) -> String {
    if plan.is_flat() {
        return String::new();
    }
    let heading = phase.name.rsplit(HEADING_GAP).next().unwrap_or_default();
    let start = heading.split([':', '(']).next().unwrap_or_default().trim_end();
    if let Some(words) = [start, heading, &phase.name].into_iter().find(|words| means(words, phase, plan)) {
        return words.into();
    }
    // To name an optional task would be to ask for it.
    let is_named = |task: &&Task| task.is_live() && !task.optional && plan.depth(task) == 0;
    let mut tasks: Vec<&Task> = plan.tasks_in(phase.id).filter(is_named).collect();
    if tasks.is_empty() {
        tasks.extend(plan.tasks_in(phase.id).filter(|task| task.is_live()));
    }
    Vec::from_iter(tasks.iter().map(|task| task.id.to_string())).join(" ")
}

/// `None` if `/todos run` would refuse these arguments.
pub fn scope_of(arguments: &str, plan: &Plan) -> Option<Scope> {
    Scope::read(&mut Options::read(arguments).ok()?, plan).ok()
}

fn means(words: &str, phase: &Phase, plan: &Plan) -> bool {
    matches!(scope_of(words, plan), Some(Scope::Phases { heading, .. }) if heading == *phase.name)
}
