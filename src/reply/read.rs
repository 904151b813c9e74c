//! The results of `view`, `list` and `get`, within what Pi lets a tool return.

use std::collections::BTreeSet;

use serde_json::json;

use super::change::short_name;
use crate::call::intent::{Filter, TaskName};
use crate::change::{find_phases, find_task, is_in_phase};
use crate::json::stringify;
use crate::plan::{Draft, PhaseId, Plan, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::summary::holding_ids;
use crate::text::{as_data, clip, count, listing, quoted};
use crate::time::Moment;

/// Pi's 50 KB and 2,000 lines, less room for the first and last lines.
const MAX_BYTES: usize = 44_000;
const MAX_LINES: usize = 1_990;
/// Only another extension can have stored a longer line. `get` has all of it.
const MAX_CHARS: usize = 1_000;
const MAX_REMARK_CHARS: usize = 200;

pub struct Page {
    pub text: String,
    pub ids: Vec<TaskId>,
    pub next_offset: Option<usize>,
    pub is_one_in_full: bool,
}

struct Row<'a> {
    task: &'a Task,
    line: String,
}

pub fn view(filter: &Filter, draft: &Draft) -> Result<Page, Refusal> {
    let plan: &Plan = draft;
    let &Filter { phase, ref statuses, include_deleted, offset } = filter;
    let is_wanted = |task: &&Task| match statuses[..] {
        [] => task.is_live() || include_deleted,
        _ => statuses.contains(&task.status),
    };
    let mut matching: Vec<&Task> = if phase.is_empty() {
        plan.tasks().filter(is_wanted).collect()
    } else {
        find_phases(draft, phase)?
            .into_iter()
            .flat_map(|phase| plan.tasks_in(phase))
            .filter(is_wanted)
            .collect()
    };
    matching
        .sort_by_key(|task| Status::OPEN.iter().position(|&open| open == task.status).unwrap_or(usize::MAX));

    let mut rows = fitting_rows(plan, matching.get(offset..).unwrap_or_default());
    rows.sort_by_cached_key(|row| plan.position(row.task.id));
    let mut text = first_line(plan, rows.len());
    for run in rows.chunk_by(|a, b| a.task.phase == b.task.phase) {
        text.push_str(&heading(plan, run[0].task.phase));
        text.extend(run.iter().map(|row| row.line.as_str()));
    }

    let end = offset.saturating_add(rows.len());
    let next_offset = (end < matching.len()).then_some(end);
    if next_offset.is_some() {
        let left = matching.len() - end;
        text +=
            &format!("\nOpen work first; {left} more not shown. Repeat with \"offset\":{end}, or filter.");
    } else if phase.is_empty() && statuses.is_empty() {
        let empty = plan.phases().filter(|phase| plan.awaits_tasks(phase));
        let names = listing(empty, 10, |phase| as_data(&clip(&phase.name, 60)).into());
        if !names.is_empty() {
            text += &format!("\nPhases with no tasks: {names}");
        }
    }
    Ok(Page { text, ids: rows.iter().map(|row| row.task.id).collect(), next_offset, is_one_in_full: false })
}

fn first_line(plan: &Plan, rows: usize) -> String {
    let (all, list) = (plan.overall(), plan.progress());
    match rows {
        0 if all.live() == 0 => "No tasks.".into(),
        0 => format!("No task matches. The plan has {}.", count(all.live(), "task")),
        _ if list == all => format!("{}/{} done", list.done(), list.total()),
        _ => format!("{}/{} done in the current list", list.done(), list.total()),
    }
}

fn fitting_rows<'a>(plan: &Plan, tasks: &[&'a Task]) -> Vec<Row<'a>> {
    let (mut rows, mut phases, mut bytes) = (Vec::new(), BTreeSet::new(), 0);
    for &task in tasks {
        let line = row_line(plan, task);
        bytes += line.len();
        if !phases.contains(&task.phase) {
            phases.insert(task.phase);
            bytes += heading(plan, task.phase).len();
        }
        if bytes > MAX_BYTES || rows.len() + phases.len() >= MAX_LINES {
            break;
        }
        rows.push(Row { task, line });
    }
    rows
}

fn heading(plan: &Plan, phase: PhaseId) -> String {
    let name = clip(&plan.phase(phase).name, MAX_CHARS);
    let is_plain = |c: char| c.is_alphanumeric() || " -/&.'›".contains(c);
    if name.is_empty() {
        if plan.is_flat() { String::new() } else { "\n(no phase):".into() }
    } else if name.chars().all(is_plain) && name != "Error" {
        format!("\n{name}:")
    } else {
        // It starts a line, where it could pass for anything.
        format!("\nPhase {}:", quoted(&name))
    }
}

fn row_line(plan: &Plan, task: &Task) -> String {
    let (indent, subject) = ("  ".repeat(plan.depth(task)), clip(&task.subject, MAX_CHARS));
    let mut line = format!("\n{indent}{} [{}] {}", task.id, task.status.name(), as_data(&subject));
    if task.optional {
        line += " (optional)";
    }
    if let Some(remark) = task.remark() {
        line += &format!(" ({})", as_data(&clip(&remark, MAX_REMARK_CHARS)));
    }
    if task.status.is_open() && plan.holding(task).next().is_some() {
        line += &format!(" (blocked by {})", holding_ids(plan, task, 10));
    }
    let shows_note =
        task.status == Status::Waiting && task.active_form.is_empty() && task.note.len() <= MAX_REMARK_CHARS;
    let more = [
        ("description", !task.description.is_empty()),
        ("note", !task.note.is_empty() && !shows_note),
        ("check", task.has_check()),
    ];
    let present = listing(more.iter().filter(|(_, has)| *has), usize::MAX, |(name, _)| (*name).into());
    if !present.is_empty() {
        line += &format!(" (has {present})");
    }
    line
}

pub fn get(name: TaskName, offset: usize, draft: &Draft) -> Result<Page, Refusal> {
    let task = find_task(draft, name)?;
    if !name.phase.is_empty() && !is_in_phase(draft, task, name.phase) {
        find_phases(draft, name.phase)?;
        return Err(Refusal::WrongPhase { task: draft.mention(task), said: name.phase.clone() });
    }
    let mut page = Page { text: String::new(), ids: vec![task.id], next_offset: None, is_one_in_full: true };
    let whole = in_full(draft, task);
    let mut rest = whole.chars().skip(offset).peekable();
    if rest.peek().is_none() {
        page.text = format!("{} has nothing past offset {}.", short_name(draft, task), offset);
        return Ok(page);
    }
    if offset > 0 {
        page.text.push('…');
    }
    for (position, c) in (offset..).zip(rest) {
        if page.text.len() >= MAX_BYTES {
            let next = json!({ "action": "get", "id": task.id, "offset": position });
            page.text += &format!("\nCut here. For the rest: {next}");
            page.next_offset = Some(position);
            break;
        }
        page.text.push(c);
    }
    Ok(page)
}

/// One line for each field, so that no text can start a line of its own.
fn in_full(plan: &Plan, task: &Task) -> String {
    let related = |task: &Task| format!("{} [{}]", short_name(plan, task), task.status.name());
    let check_remark = match (task.checked, task.has_persons_check()) {
        (true, _) => " (passed)",
        (false, true) => " (set by the user)",
        (false, false) => "",
    };
    let subtasks = plan.descendants(task.id).filter(|below| below.is_live() && below.parent == Some(task.id));
    let fields = [
        ("phase", as_data(&plan.phase(task.phase).name).into()),
        ("parent", listing(plan.parents(task).take(1), 1, related)),
        ("subtasks", listing(subtasks, usize::MAX, related)),
        ("optional", if task.optional { "true".into() } else { String::new() }),
        ("activeForm", as_data(&task.active_form).into()),
        ("blockedBy", listing(plan.blockers(task), usize::MAX, related)),
        ("blocks", listing(plan.dependants(task.id), usize::MAX, related)),
        ("check", as_data(&task.check_text()).into_owned() + check_remark),
        ("note", as_data(&task.note).into()),
        ("startedAt", task.started_at.map(Moment::iso).unwrap_or_default()),
        ("finishedAt", task.finished_at.map(Moment::iso).unwrap_or_default()),
        ("owner", as_data(&task.owner).into()),
        ("metadata", if task.metadata.is_empty() { String::new() } else { stringify(&task.metadata) }),
        ("description", as_data(&task.description).into()),
    ];
    let mut text = format!("{} [{}] {}", task.id, task.status.name(), as_data(&task.subject));
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        text += &format!("\n{name}: {value}");
    }
    text
}
