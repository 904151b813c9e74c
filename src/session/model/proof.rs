//! Which commands must pass before a change of the model's stands.

use std::collections::HashSet;

use crate::plan::{Delta, Draft, Mention, Plan, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::run::Run;
use crate::text::Text;

/// A command that has to pass.
pub struct Due {
    pub command: Text,
    /// The first task whose check it is, and all of them that are stored.
    pub task: Mention,
    pub tasks: Vec<TaskId>,
    /// Whether those were completed earlier.
    pub is_repeat: bool,
    /// The stored task that a failure counts against.
    pub completing: Option<TaskId>,
}

/// The first command that the change needs and that is not among those that have `passed`.
pub fn next_due(
    draft: &Draft,
    delta: &Delta,
    run: Option<&Run>,
    passed: &HashSet<Text>,
) -> Result<Option<Due>, Refusal> {
    let completed: Vec<&Task> = delta.given(Status::Completed).collect();
    let Some(&last) = completed.last() else { return Ok(None) };
    if let Some(task) = completed.iter().find(|task| task.awaits_yes()) {
        return Err(Refusal::CheckAwaitsYes(draft.mention(task)));
    }
    let own =
        completed.iter().flat_map(|&task| task.commands().map(move |command| (task, command))).collect();
    for (checks, is_repeat) in [(own, false), (repeated_checks(draft, run), true)] {
        let Some(&(task, command)) = checks.iter().find(|(_, command)| !passed.contains(*command)) else {
            continue;
        };
        let is_stored = |id: &TaskId| !draft.is_new(*id);
        let tasks = checks
            .iter()
            .filter(|(_, other)| *other == command)
            .map(|(task, _)| task.id)
            .filter(is_stored)
            .collect();
        let completing = Some(if is_repeat { last.id } else { task.id }).filter(is_stored);
        return Ok(Some(Due {
            command: command.clone(),
            task: draft.mention(task),
            tasks,
            is_repeat,
            completing,
        }));
    }
    Ok(None)
}

/// Once the list or the run has no required work left, the person's checks on its completed tasks must pass once more.
pub fn repeated_checks<'a>(draft: &'a Draft, run: Option<&Run>) -> Vec<(&'a Task, &'a Text)> {
    let is_in_run = |task: &Task| run.is_some_and(|run| run.tasks().contains(&task.id));
    let mut checks = Vec::new();
    if draft.completed_with_check(0).next().is_none() {
        return checks;
    }
    // An optional task that was started may yet be given up, which runs no check.
    let required = || draft.open_tasks().filter(|task| !draft.is_optional(task));
    let is_list_over = required().next().is_none();
    let is_run_over = run.is_some() && !required().any(|task| is_in_run(task) || draft.is_new(task.id));
    if !is_list_over && !is_run_over {
        return checks;
    }
    for task in draft
        .completed_with_check(0)
        .filter(|task| is_in_run(task) || (is_list_over && task.list == draft.list().number))
    {
        let own = if task.check_locked { task.check.commands() } else { &[] };
        // A list's check that the person has since changed or ended is no longer theirs.
        let of_list = Some(&task.list_check)
            .filter(|command| !command.is_empty() && *command == draft.list_check_at_start());
        checks.extend(own.iter().chain(of_list).map(|command| (task, command)));
    }
    checks
}

/// Whether completing some task could run a check.
pub fn may_be_due(plan: &Plan, run: Option<&Run>) -> bool {
    let first_list = if run.is_some() { 0 } else { plan.list().number };
    let may_repeat = plan.progress().open() > 0 && plan.completed_with_check(first_list).next().is_some();
    plan.has_open_check() || may_repeat || !plan.list_check().is_empty()
}
