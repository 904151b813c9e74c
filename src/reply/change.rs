//! The result of a call that changes the plan: what changed, not the plan.

use crate::plan::{Change, Delta, Plan, Standing, Status, Task, TaskId};
use crate::summary;
use crate::text::{Text, as_data, as_label, clip, listing, quoted};

/// How many new tasks are named. Past that the model can count on, since ids are consecutive.
const MAX_ADDED: usize = 150;
/// How many tasks are named for each other kind of change.
const MAX_NAMED: usize = 20;
const MIN_WORDS: usize = 3;
const MAX_NAME_CHARS: usize = 60;

pub fn text(plan: &Plan, delta: &Delta) -> String {
    if delta.is_empty() {
        return "No change: the plan already says that.".into();
    }
    let mut lines = Vec::new();
    if let Some(old) = &delta.replaced {
        if plan.is_empty() {
            lines.push("Cleared the plan.".into());
        }
        if old.overall().open() > 0 {
            let dropped = listing(old.open_tasks(), MAX_NAMED, |task| short_name(old, task));
            lines.push(format!("Dropped open work: {dropped}"));
        }
    }
    added(plan, delta, &mut lines);
    let name = |change: &&Change| short_name(plan, &change.after) + &summary::particulars(plan, change);
    lines.extend(summary::edits(&delta.changes, |changes| listing(changes, MAX_NAMED, name)));
    checks(delta, &mut lines);
    lines.extend(summary::still_blocked(plan, &delta.changes, MAX_NAMED, |task| short_name(plan, task)));
    ready_parents(plan, delta, &mut lines);
    if delta.finished {
        lines.push(finished(plan));
    }
    lines.join("\n")
}

/// The id, and enough of the subject that a wrong id shows.
pub fn short_name(plan: &Plan, task: &Task) -> String {
    // The likeliest wrong id is a neighbour's, so the subject runs on until it differs from theirs.
    let mut words = MIN_WORDS + task.subject.split(' ').take_while(|word| is_tag(word)).count();
    for id in [task.id.get() - 1, task.id.get() + 1].into_iter().filter_map(TaskId::new) {
        let Some(other) = plan.task(id) else { continue };
        let shared =
            task.subject.split(' ').zip(other.subject.split(' ')).take_while(|(a, b)| a == b).count();
        words = words.max(shared + 1);
    }
    let mut gaps = task.subject.match_indices(' ').skip(words - 1);
    let start = match (gaps.next(), gaps.next()) {
        // Cutting one last word would save nothing.
        (Some((end, _)), Some(_)) if end <= MAX_NAME_CHARS => [&task.subject[..end], "…"].concat().into(),
        _ => clip(&task.subject, MAX_NAME_CHARS),
    };
    format!("{} {}", task.id, as_data(&start))
}

/// A label such as `T010`, or a tag such as `[P]`, says nothing of the work.
fn is_tag(word: &str) -> bool {
    word.starts_with('[') || as_label(word).is_some()
}

fn added(plan: &Plan, delta: &Delta, lines: &mut Vec<String>) {
    let tasks: Vec<&Task> = delta.added().collect();
    let (shown, rest) = tasks.split_at(tasks.len().min(MAX_ADDED));
    for run in shown.chunk_by(|a, b| a.phase == b.phase) {
        let name = |task: &&Task| match task.parent {
            Some(parent) => format!("{} (under {parent})", short_name(plan, task)),
            None => short_name(plan, task),
        };
        let names: Vec<String> = run.iter().map(name).collect();
        match &plan.phase(run[0].phase).name {
            phase if phase.is_empty() => lines.push(format!("Added {}", names.join("\n"))),
            phase => lines.push(format!("Added to {}:\n{}", as_data(&clip(phase, 20)), names.join("\n"))),
        }
    }
    if let Some(last) = rest.last() {
        lines.push(format!("and {} more in order, up to {}", rest.len(), short_name(plan, last)));
    }
    let empty = delta.phases.iter().map(|&phase| plan.phase(phase)).filter(|phase| plan.awaits_tasks(phase));
    let names = listing(empty, MAX_NAMED, |phase| as_data(&clip(&phase.name, 40)).into());
    if !names.is_empty() {
        lines.push(format!("Added with no tasks: {names}"));
    }
}

fn checks(delta: &Delta, lines: &mut Vec<String>) {
    let mut passed: Vec<(&Text, Vec<TaskId>)> = Vec::new();
    for task in delta.given(Status::Completed).filter(|task| task.checked) {
        for command in task.commands() {
            match passed.iter().position(|(other, _)| *other == command) {
                Some(at) => passed[at].1.push(task.id),
                None if passed.len() < MAX_NAMED => passed.push((command, vec![task.id])),
                None => {}
            }
        }
    }
    for (command, ids) in passed {
        lines.push(format!(
            "Check passed: {} ({})",
            listing(ids, MAX_NAMED, |id| id.to_string()),
            quoted(&clip(command, 200))
        ));
    }
    let skipped = delta.given(Status::Completed).filter(|task| task.has_check() && !task.checked);
    let ids = listing(skipped, MAX_NAMED, |task| task.id.to_string());
    if !ids.is_empty() {
        lines.push(format!("Check not run: {ids}"));
    }
}

/// Nothing completes by itself, so the model is told of each parent that is left to complete.
fn ready_parents(plan: &Plan, delta: &Delta, lines: &mut Vec<String>) {
    let closed =
        delta.changes.iter().filter(|change| change.new_status().is_some_and(|status| !status.is_open()));
    let parents =
        closed.filter_map(|change| plan.parents(&change.after).find(|parent| parent.status.is_open()));
    let mut ready: Vec<&Task> =
        parents.filter(|parent| plan.is_open_work(parent.id) && !plan.has_open_subtasks(parent.id)).collect();
    ready.sort_by_key(|parent| parent.id);
    ready.dedup_by_key(|parent| parent.id);
    if !ready.is_empty() {
        let names = listing(ready, MAX_NAMED, |parent| short_name(plan, parent));
        lines.push(format!("No sub-task is open any more, so ready for you to complete: {names}"));
    }
}

fn finished(plan: &Plan) -> String {
    let tally = plan.progress();
    match (tally.done(), tally.of(Standing::Cancelled), tally.of(Standing::Optional)) {
        (0, 0, 0) => "No tasks left.".into(),
        (done, 0, 0) => format!("All {done} tasks done."),
        (done, cancelled, 0) => format!("List finished: {done} done, {cancelled} cancelled."),
        (done, 0, optional) => format!("List finished: {done} done, {optional} optional and not needed."),
        (done, cancelled, optional) => {
            format!("List finished: {done} done, {cancelled} cancelled, {optional} optional and not needed.")
        }
    }
}
