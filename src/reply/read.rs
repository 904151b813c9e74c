//! The results of `view`, `list` and `get`, within what Pi lets a tool return.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::json;

use super::names::{clip, count, holding_ids, listing, short};
use crate::json::stringify;
use crate::plan::{PhaseId, Plan, Status, Task, TaskId, scope};
use crate::refusal::Refusal;
use crate::request::{Filter, find_phase};

/// Pi's 50 KB and 2,000 lines, less room for the first and last lines.
const MAX_BYTES: usize = 44_000;
const MAX_LINES: usize = 1_990;
/// Only another extension can have stored a longer line. `get` has all of it.
const MAX_CHARS: usize = 1_000;

pub struct Page {
    pub text: String,
    pub ids: Vec<TaskId>,
    pub next_offset: Option<usize>,
}

pub fn view(plan: &Plan, filter: &Filter) -> Result<Page, Refusal> {
    let phase = filter.phase.as_ref().map(|name| find_phase(plan, name)).transpose()?;
    let wanted = |task: &&Task| match filter.statuses[..] {
        [] => task.is_live() || filter.include_deleted,
        _ => filter.statuses.contains(&task.status),
    };
    let mut matching: Vec<_> = plan.tasks(scope(phase)).filter(wanted).collect();
    matching
        .sort_by_key(|task| Status::OPEN.iter().position(|&open| open == task.status).unwrap_or(usize::MAX));

    let mut rows = fitting(plan, matching.get(filter.offset..).unwrap_or_default());
    rows.sort_by_key(|(task, _)| (task.phase, task.id));
    let mut text = match (plan.overall().all, rows.len()) {
        (all, 0) if all.live() == 0 => "No tasks.".to_owned(),
        (all, 0) => format!("No task matches. The plan has {}.", count(all.live(), "task")),
        (all, _) => {
            let list = plan.progress().all;
            format!(
                "{}/{} done{}",
                list.done(),
                list.total(),
                if list == all { "" } else { " in the current list" }
            )
        }
    };
    for run in rows.chunk_by(|(a, _), (b, _)| a.phase == b.phase) {
        text.push_str(&heading(plan, run[0].0.phase));
        text.extend(run.iter().map(|(_, line)| line.as_str()));
    }

    let end = filter.offset.saturating_add(rows.len());
    let next_offset = (end < matching.len()).then_some(end);
    if next_offset.is_some() {
        let left = matching.len() - end;
        let _ = write!(
            text,
            "\nOpen work first; {left} more not shown. Repeat with \"offset\":{end}, or filter."
        );
    } else if phase.is_none() && filter.statuses.is_empty() {
        let empty = (0..plan.phases().len()).filter(|&phase| plan.is_bare(phase));
        let names = listing(empty, 10, |phase| clip(&plan.phases()[phase], 60).into());
        text.extend((!names.is_empty()).then(|| format!("\nPhases with no tasks: {names}")));
    }
    Ok(Page { text, ids: rows.iter().map(|(task, _)| task.id).collect(), next_offset })
}

/// As many of `tasks` as fit, each with its line.
fn fitting<'a>(plan: &Plan, tasks: &[&'a Task]) -> Vec<(&'a Task, String)> {
    let (mut bytes, mut lines, mut phases) = (0, 0, BTreeSet::new());
    let fits = |(task, line): &(&Task, String)| {
        let heading = phases.insert(task.phase).then(|| heading(plan, task.phase));
        bytes += line.len() + heading.as_ref().map_or(0, String::len);
        lines += 1 + heading.iter().count();
        bytes <= MAX_BYTES && lines <= MAX_LINES
    };
    tasks.iter().map(|&task| (task, line(plan, task))).take_while(fits).collect()
}

fn heading(plan: &Plan, phase: PhaseId) -> String {
    match &plan.phases()[phase] {
        name if !name.is_empty() => format!("\n{}:", clip(name, MAX_CHARS)),
        _ if !plan.is_flat() => "\n(no phase):".into(),
        _ => String::new(),
    }
}

fn line(plan: &Plan, task: &Task) -> String {
    let mut line = format!("\n{} [{}] {}", task.id, task.status.name(), clip(&task.subject, MAX_CHARS));
    line.extend(task.label().map(|label| format!(" ({})", clip(label, MAX_CHARS))));
    let blockers = holding_ids(plan, task, 10);
    if task.status.is_open() && !blockers.is_empty() {
        let _ = write!(line, " (blocked by {blockers})");
    }
    if !task.description.is_empty() {
        line.push_str(" (has description)");
    }
    line
}

pub fn get(plan: &Plan, task: &Task, offset: usize) -> Page {
    let related = |task: &Task| format!("{} [{}]", short(plan, task), task.status.name());
    let fields = [
        ("phase", plan.phases()[task.phase].to_string()),
        ("activeForm", task.active_form.to_string()),
        ("blockedBy", listing(plan.blockers(task), usize::MAX, related)),
        ("blocks", listing(plan.dependants(task.id), usize::MAX, related)),
        ("owner", task.owner.to_string()),
        ("metadata", if task.metadata.is_empty() { String::new() } else { stringify(&task.metadata) }),
        ("description", task.description.to_string()),
    ];
    let mut whole = format!("{} [{}] {}", task.id, task.status.name(), task.subject);
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        let _ = write!(whole, "\n{name}: {value}");
    }

    let (mut text, mut lines) = (String::new(), 0);
    for (position, c) in whole.chars().enumerate().skip(offset) {
        lines += usize::from(c == '\n');
        if text.len() >= MAX_BYTES || lines >= MAX_LINES {
            let rest = json!({ "action": "get", "id": task.id, "offset": position });
            return Page {
                text: format!("{text}\nCut here. For the rest: {rest}"),
                ids: vec![task.id],
                next_offset: Some(position),
            };
        }
        text.push(c);
    }
    if text.is_empty() {
        text = format!("{} has nothing past offset {offset}.", short(plan, task));
    }
    Page { text, ids: vec![task.id], next_offset: None }
}
