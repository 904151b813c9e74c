//! The brief: the plan, for a model that has lost sight of it.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::handover::{HANDOVER_TOKENS, shared_check};
use super::tokens::{Allowance, estimate, quote};
use super::{named, run_rules};
use crate::plan::{Author, PhaseId, Plan, Standing, Status, Task, TaskId};
use crate::run::Run;
use crate::summary::{holding_ids, id_runs};
use crate::text::{Line, listing};

/// The limit of 1,500 tokens, less the preamble and the lines that count what is left out.
const BRIEF_TOKENS: usize = 1_330;
/// What the brief keeps however long the rest of its memo is.
const LEAST_TOKENS: usize = 400;
const CORRECTION_TOKENS: usize = 300;
const ACTIVE_SUBJECT_TOKENS: usize = 90;
const LATEST_NOTES: usize = 5;

/// The brief, in the room that the other `parts` of its memo leave. `None` if the model needs to know nothing.
///
/// `active` is the task in progress, given whole. `finished_work` takes the place of the latest tasks and notes, and has
/// room of its own.
pub fn brief(
    plan: &Plan,
    run: Option<&Run>,
    active: Option<String>,
    finished_work: Option<String>,
    parts: &[String],
) -> Option<String> {
    let corrections = corrections(plan);
    let tally = plan.progress();
    let closed_by_others = plan.listed(Standing::Completed, None).any(|task| task.closed_by != Author::Model);
    if tally.open() == 0 && corrections.is_empty() && !closed_by_others {
        return None;
    }
    let taken: usize = parts.iter().map(|part| estimate(part)).sum();
    let mut allowance = Allowance(BRIEF_TOKENS.saturating_sub(taken).max(LEAST_TOKENS));
    let setting = setting(plan, run);
    for line in corrections.iter().chain(&setting).chain(&active) {
        allowance.spend(line);
    }
    allowance.0 = allowance.0.max(LEAST_TOKENS / 2);
    // What is done keeps a share, however much is open.
    let done_share = (tally.done() * 70).min(allowance.0 / 4);
    allowance.0 -= done_share;

    let mut lines = vec![match (tally.open(), tally.total()) {
        (0, 0) => "Your plan has no open task.".to_owned(),
        (0, total) => format!("Your plan, {total}/{total} done. No task is open."),
        (_, total) => format!("Your plan, {}/{total} done. Open tasks, pending unless marked:", tally.done()),
    }];
    lines.extend(open_tasks(plan, run, &mut allowance));
    lines.extend(active);
    allowance.0 += done_share;
    lines.extend(finished_work.map_or_else(|| done_tasks(plan, &mut allowance), |work| vec![work]));
    lines.extend(corrections);
    lines.extend(setting);
    Some(lines.join("\n"))
}

/// The tokens that a brief can spare for the task in progress, and still list some others.
pub fn room_for_active(plan: &Plan, run: Option<&Run>, parts: &[String]) -> usize {
    let taken: usize =
        corrections(plan).iter().chain(&setting(plan, run)).chain(parts).map(|line| estimate(line)).sum();
    BRIEF_TOKENS.saturating_sub(taken + LEAST_TOKENS).clamp(LEAST_TOKENS / 2, HANDOVER_TOKENS)
}

/// Whether the task's line in a brief says all that there is to say of it.
pub fn is_whole_in_brief(task: &Task, plan: &Plan) -> bool {
    let has_details = !task.description.is_empty() || !task.check.is_empty() || !task.note.is_empty();
    !has_details
        && task.parent.is_none()
        && !plan.is_linked(task.id)
        && estimate(&task.subject) <= ACTIVE_SUBJECT_TOKENS
}

/// The work that was taken out of the model's hands. A summary may go on saying that it is to be done.
pub fn corrections(plan: &Plan) -> Vec<String> {
    let mut allowance = Allowance(CORRECTION_TOKENS);
    let mut lines = Vec::new();
    let mut withdrawn = plan.withdrawn_tasks();
    withdrawn.sort_by_key(|task| Reverse(task.finished_at));
    if !withdrawn.is_empty() {
        let mut names =
            Allowance(CORRECTION_TOKENS * 2 / 3).pay_for(withdrawn.iter().map(|task| named(task)));
        let mut rest: Vec<TaskId> = withdrawn[names.len()..].iter().map(|task| task.id).collect();
        rest.sort_unstable();
        match id_runs(&rest) {
            ids if ids.is_empty() => {}
            ids if estimate(&ids) <= CORRECTION_TOKENS / 4 => names.push(ids),
            _ => names.push(format!("and {} more, which todo view lists", rest.len())),
        }
        let who = if withdrawn.iter().all(|task| task.closed_by == Author::Person) {
            "the user"
        } else {
            "the user or an extension"
        };
        lines.push(format!("Cancelled or deleted by {who}, so not to be done: {}", names.join(", ")));
        allowance.spend(&lines[0]);
    }

    let history = plan.history();
    let is_gone = |subject: &&Line| plan.named(subject, None).is_empty();
    for (lead, subjects) in [
        ("Cancelled or deleted by the user or an extension in an earlier plan", &history.withdrawn),
        ("Dropped when the user or an extension cleared or replaced an earlier plan", &history.cleared),
    ] {
        let names = allowance.pay_for(subjects.iter().filter(is_gone).map(|subject| quote(subject, 40)));
        if !names.is_empty() {
            lines.push(format!("{lead}, so not to be done: {}", names.join(", ")));
        }
    }
    lines
}

/// The optional tasks, the files that the plan follows, the check that its tasks share, and what a run is for.
fn setting(plan: &Plan, run: Option<&Run>) -> Vec<String> {
    let mut lines = Vec::new();
    let optional = plan.listed(Standing::Optional, None).filter(|task| is_in_scope(task, run));
    let optional = listing(optional, 5, |task| task.id.to_string());
    if !optional.is_empty() {
        lines.push(format!("Optional, so leave undone unless asked: {optional}"));
    }
    let files = listing(plan.followed(), 10, |link| quote(&link.file, 100));
    if !files.is_empty() {
        lines.push(format!(
            "The plan follows {files}. Its boxes are ticked for you when you complete tasks with todo. Read it for what the items leave out, such as rules in its prose."
        ));
    }
    let shared = shared_check(plan);
    if !shared.is_empty() {
        lines.push(format!("Completing any task runs this check: {}", quote(&shared.text(), 120)));
    }
    lines.extend(run.map(|run| run_rules(run, plan)));
    lines
}

/// The first tasks that fit, of the run or else of the plan. What is in progress or waiting has first claim.
fn open_tasks(plan: &Plan, run: Option<&Run>, allowance: &mut Allowance) -> Vec<String> {
    let mut tasks: Vec<&Task> = plan.open_tasks().filter(|task| is_in_scope(task, run)).collect();
    tasks.sort_by_cached_key(|task| (task.status == Status::Pending, plan.position(task.id)));
    let open = tasks.len();
    // Long subjects are cut so that more tasks fit. One of ten words stays whole, or two could read the same.
    let subject_tokens = (allowance.0 / open.max(1)).saturating_sub(10).clamp(36, 90);
    let mut chosen: Vec<&Task> = Vec::new();
    let mut phases = BTreeSet::new();
    for task in tasks {
        let mut text = open_line(plan, task, subject_tokens);
        if !phases.contains(&task.phase) {
            text.extend(heading(plan, task.phase));
        }
        if allowance.pay_for([text].into_iter()).is_empty() {
            break;
        }
        phases.insert(task.phase);
        chosen.push(task);
    }

    chosen.sort_by_key(|task| plan.position(task.id));
    let mut lines = Vec::new();
    for run in chosen.chunk_by(|a, b| a.phase == b.phase) {
        lines.extend(heading(plan, run[0].phase));
        lines.extend(run.iter().map(|task| open_line(plan, task, subject_tokens)));
    }
    if chosen.len() < open {
        lines.push(format!("{} more open. You are given each when it is next.", open - chosen.len()));
    }
    if open < plan.progress().open() {
        lines.push(format!("{} more open outside this run.", plan.progress().open() - open));
    }
    lines
}

fn is_in_scope(task: &Task, run: Option<&Run>) -> bool {
    run.is_none_or(|run| run.tasks().contains(&task.id))
}

fn heading(plan: &Plan, phase: PhaseId) -> Option<String> {
    match &plan.phase(phase).name {
        _ if plan.is_flat() => None,
        name if name.is_empty() => Some("No phase:".into()),
        name => Some(format!("Phase {}:", quote(name, 45))),
    }
}

fn open_line(plan: &Plan, task: &Task, subject_tokens: usize) -> String {
    let mut line = match task.status {
        Status::Pending => format!("{} {}", task.id, quote(&task.subject, subject_tokens)),
        status => format!("{} [{}] {}", task.id, status.name(), quote(&task.subject, ACTIVE_SUBJECT_TOKENS)),
    };
    line.insert_str(0, &"  ".repeat(plan.depth(task)));
    if let Some(remark) = task.remark() {
        line += &format!(" ({})", quote(&remark, 40));
    }
    let blockers = holding_ids(plan, task, 5);
    if !blockers.is_empty() {
        line += &format!(" blocked by {blockers}");
    }
    line
}

/// The tasks that were done last, and the latest notes.
fn done_tasks(plan: &Plan, allowance: &mut Allowance) -> Vec<String> {
    let mut done: Vec<&Task> = plan.listed(Standing::Completed, None).rev().collect();
    done.sort_by_key(|task| Reverse(task.finished_at));
    let with_notes = done.iter().filter(|task| !task.note.is_empty()).take(LATEST_NOTES);
    let note_tokens = (allowance.0 / 4).min(80);
    let note_line = |task: &&Task| format!("Note of {}: {}", task.id, quote(&task.note, note_tokens));
    let mut notes = Allowance(allowance.0 * 2 / 3).pay_for(with_notes.map(note_line));
    for note in &notes {
        allowance.spend(note);
    }

    let mut names = allowance.pay_for(done.iter().map(|task| named(task)));
    names.reverse();
    notes.reverse();
    let line = match (names.len(), done.len() - names.len()) {
        (0, _) => return notes,
        (_, 0) => format!("Done: {}", names.join(", ")),
        (_, more) => format!("Done: {} and {more} more", names.join(", ")),
    };
    [line].into_iter().chain(notes).collect()
}
