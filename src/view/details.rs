//! All that is known of one task.

use super::pieces::paragraph;
use super::spans::Spans;
use super::{Canvas, Tone};
use crate::plan::{Plan, Standing, Status, Task};
use crate::text::listing;
use crate::time::duration;

/// The width of a task's row beside its own text.
const ROW_OVERHEAD: usize = 24;
const OPTIONAL: &str = "it holds nothing up, and a run leaves it out unless you name it.";

/// The task's row and its details.
pub fn task_in_full(plan: &Plan, canvas: Canvas, task: &Task) -> String {
    let status = format!("Status: {}", task.status.words());
    let first_rows =
        [Spans::indented(0).task(canvas, plan, task), Spans::indented(1).with(Tone::Muted, status)];
    canvas.draw(first_rows.into_iter().chain(details(plan, canvas, task)).chain(place(plan, canvas, task)))
}

pub(super) fn details(plan: &Plan, canvas: Canvas, task: &Task) -> Vec<Spans<'static>> {
    let related = |task| related(canvas, task);
    let active_form = task.shown_active_form().map_or("", |active_form| active_form);
    let row_was_cut =
        task.subject.len() + active_form.len() + 2 * plan.depth(task) + ROW_OVERHEAD > canvas.text_width();
    let blockers_tone = if plan.holding(task).next().is_some() { Tone::Warning } else { Tone::Muted };
    let optional = if plan.standing(task.id) == Some(Standing::Optional) { OPTIONAL } else { "" };
    let paragraphs = [
        (Tone::Text, if row_was_cut { task.subject.to_string() } else { String::new() }),
        (Tone::Muted, if row_was_cut { active_form.to_owned() } else { String::new() }),
        (blockers_tone, labelled("Depends on", &listing(plan.blockers(task), 20, related))),
        (Tone::Muted, labelled("Note", &task.note)),
        (Tone::Muted, labelled(check_label(task), &task.check_text())),
        (
            Tone::Warning,
            labelled(
                "New check in its file (import the file again to accept or decline it)",
                &task.proposed_check.text(),
            ),
        ),
        (Tone::Muted, labelled("Blocks", &listing(plan.dependants(task.id), 20, related))),
        (Tone::Muted, task.description.to_string()),
        (Tone::Muted, labelled("Optional", optional)),
        (Tone::Dim, times(task)),
        (Tone::Dim, labelled("Owner", &task.owner)),
    ];
    paragraphs.iter().flat_map(|(tone, text)| paragraph(canvas, 1, *tone, text)).collect()
}

/// Where the task stands. The panel's list shows that by itself.
pub(super) fn place(plan: &Plan, canvas: Canvas, task: &Task) -> Vec<Spans<'static>> {
    let related = |task| related(canvas, task);
    let depth = plan.depth(task);
    let subtasks =
        plan.descendants(task.id).filter(|below| below.is_live() && plan.depth(below) == depth + 1);
    let paragraphs = [
        labelled("Sub-task of", &plan.parents(task).next().map(related).unwrap_or_default()),
        labelled("Sub-tasks", &listing(subtasks, 20, related)),
        labelled("Phase", &plan.phase(task.phase).name),
        labelled("File", plan.followed_file_of(task.id).map_or("", |file| file)),
    ];
    paragraphs.iter().flat_map(|text| paragraph(canvas, 1, Tone::Dim, text)).collect()
}

fn related(canvas: Canvas, task: &Task) -> String {
    format!("{} {} {}", canvas.glyph(task.status), task.id, task.subject)
}

fn labelled(label: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{label}: {text}") }
}

fn check_label(task: &Task) -> &'static str {
    match task.status {
        _ if task.checked => "Check, passed",
        Status::Completed => "Check, skipped",
        _ if task.has_persons_check() => "Check, set by you",
        _ => "Check",
    }
}

fn times(task: &Task) -> String {
    let finished = task.finished_at.filter(|_| !task.status.is_open());
    match (task.started_at, finished) {
        (Some(start), Some(end)) => {
            format!(
                "Started {}, finished after {}",
                start.date_and_time(),
                duration(end.seconds_since(start))
            )
        }
        (Some(start), None) => format!("Started {}", start.date_and_time()),
        (None, Some(end)) => format!("Finished {}", end.date_and_time()),
        (None, None) => String::new(),
    }
}
