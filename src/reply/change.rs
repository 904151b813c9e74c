//! The result of a call that changes the plan: what changed, not the plan.

use super::names::{clip, count, listing, short};
use crate::plan::{Change, Delta, Patch, Plan, Status, Task};

/// Tasks named for each kind of change. Past that the model can count on, since ids are consecutive.
const MAX_ADDED: usize = 150;
const MAX_NAMED: usize = 20;

pub fn changed(plan: &Plan, delta: &Delta) -> String {
    if delta.is_empty() {
        return "No change: the plan already says that.".into();
    }
    let mut lines = Vec::new();
    if let Some(old) = &delta.replaced {
        if plan.is_empty() {
            lines.push("Cleared the plan.".into());
        }
        if old.overall().all.open() > 0 {
            let dropped = listing(old.open_tasks(), MAX_NAMED, |task| short(old, task));
            lines.push(format!("Dropped open work: {dropped}"));
        }
    }
    added(plan, delta, &mut lines);
    lines.extend(edits(delta, MAX_NAMED, &|task| short(plan, task)));

    lines.extend(still_blocked(plan, delta));
    lines.extend(delta.finished.then(|| finished(plan)));
    lines.join("\n")
}

/// A line for each task that was started or completed while a blocker holds.
pub fn still_blocked<'a>(plan: &'a Plan, delta: &'a Delta) -> impl Iterator<Item = String> {
    let forced =
        |change: &&Change| matches!(change.new_status(), Some(Status::InProgress | Status::Completed));
    let line = |change: &Change| {
        let blockers = listing(plan.holding(&change.after), 3, |blocker| short(plan, blocker));
        (!blockers.is_empty()).then(|| format!("{} is still blocked by {blockers}", change.after.id))
    };
    delta.changes.iter().filter(forced).filter_map(line).take(MAX_NAMED)
}

/// The same change in sentences, with each task called what `name` calls it.
pub fn summary(plan: &Plan, delta: &Delta, max: usize, name: &dyn Fn(&Task) -> String) -> Vec<String> {
    let mut lines = Vec::new();
    match (&delta.replaced, plan.overall().all.live()) {
        (Some(_), 0) => lines.push("Cleared the plan".into()),
        (Some(_), live) => lines.push(format!("Replaced the plan with one of {}", count(live, "task"))),
        _ if delta.added().next().is_some() => {
            lines.push(format!("Added {}", listing(delta.added(), max, name)))
        }
        _ if !delta.new_phases.is_empty() => {
            lines.push(format!("Added {}", count(delta.new_phases.len(), "phase")))
        }
        _ => {}
    }
    lines.extend(edits(delta, max, name));
    lines
}

fn added(plan: &Plan, delta: &Delta, lines: &mut Vec<String>) {
    let tasks: Vec<_> = delta.added().collect();
    let (shown, rest) = tasks.split_at(tasks.len().min(MAX_ADDED));
    for run in shown.chunk_by(|a, b| a.phase == b.phase) {
        let names: Vec<_> = run.iter().map(|task| short(plan, task)).collect();
        match &plan.phases()[run[0].phase] {
            phase if phase.is_empty() => lines.push(format!("Added {}", names.join("\n"))),
            phase => lines.push(format!("Added to {}:\n{}", clip(phase, 20), names.join("\n"))),
        }
    }
    if let Some(last) = rest.last() {
        lines.push(format!("and {} more in order, up to {}", rest.len(), short(plan, last)));
    }
    let mut empty = delta.new_phases.iter().filter(|&&phase| plan.is_bare(phase)).peekable();
    if empty.peek().is_some() {
        let names = listing(empty, MAX_NAMED, |&phase| clip(&plan.phases()[phase], 40).into());
        lines.push(format!("Added with no tasks: {names}"));
    }
}

/// One line for each kind of edit.
fn edits(delta: &Delta, max: usize, name: &dyn Fn(&Task) -> String) -> Vec<String> {
    const VERBS: [(Option<Status>, &str); 7] = [
        (Some(Status::Completed), "Completed"),
        (Some(Status::Cancelled), "Cancelled"),
        (Some(Status::Deleted), "Deleted"),
        (Some(Status::Pending), "Set back to pending"),
        (Some(Status::Waiting), "Set waiting"),
        (Some(Status::InProgress), "Started"),
        (None, "Updated"),
    ];
    let line = |(status, verb): (Option<Status>, &str)| {
        let reported =
            |change: &&Change| change.new_status() == status && (status.is_some() || change.before.is_some());
        let names = listing(delta.changes.iter().filter(reported), max, |change| {
            name(&change.after) + &fields(change)
        });
        (!names.is_empty()).then(|| format!("{verb} {names}"))
    };
    VERBS.into_iter().filter_map(line).collect()
}

/// The fields that changed beside the status, in brackets.
fn fields(change: &Change) -> String {
    if change.before.is_none() {
        return String::new();
    }
    let Patch { subject, status, description, active_form, blocked_by, owner, metadata, .. } = change.patch();
    let blockers = blocked_by.map(|ids| match ids.len() {
        0 => "no blockers".into(),
        _ => format!("blocked by {}", listing(ids.iter(), 5, ToString::to_string)),
    });
    let named = [
        subject.and(Some("renamed")),
        description.and(Some("description")),
        active_form.filter(|_| status.is_none()).and(Some("activeForm")),
        blockers.as_deref(),
        owner.and(Some("owner")),
        metadata.and(Some("metadata")),
    ];
    match named.into_iter().flatten().collect::<Vec<_>>().join("; ") {
        named if named.is_empty() => named,
        named => format!(" ({named})"),
    }
}

fn finished(plan: &Plan) -> String {
    let tally = plan.progress().all;
    match (tally.done(), tally.of(Status::Cancelled)) {
        (0, 0) => "No tasks left.".into(),
        (done, 0) => format!("All {done} tasks done."),
        (done, cancelled) => format!("List finished: {done} done, {cancelled} cancelled."),
    }
}
