//! The pieces that a checklist is written from. Task text is escaped, so that it stays text in any viewer.

use super::Dialect;
use super::inline::escaped;
use super::outline::is_legend_name;
use super::tag::Tag;
use super::title::STRIKE;
use crate::marks::bracketed_mark;
use crate::plan::{Phase, Plan, Status, Task};

/// What goes between the brackets.
pub fn box_mark(status: Status, dialect: Dialect) -> &'static str {
    match (dialect, status) {
        (Dialect::Kiro, Status::InProgress) => "-",
        (Dialect::Kiro, Status::Cancelled) => " ",
        _ => bracketed_mark(status),
    }
}

/// `[x] Subject`.
pub fn boxed_title(task: &Task, dialect: Dialect) -> String {
    let strike = if dialect == Dialect::Kiro && task.status == Status::Cancelled { STRIKE } else { "" };
    format!("[{}] {strike}{}{strike}", box_mark(task.status, dialect), escaped(&task.subject))
}

/// The lines of a description in a code fence, which nothing in it can close.
pub fn fenced(description: &str, indent: &str) -> String {
    if description.is_empty() {
        return String::new();
    }
    let longest_run = description.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    indented(&format!("{fence}\n{description}\n{fence}"), indent)
}

pub fn indented(text: &str, indent: &str) -> String {
    let mut lines = String::new();
    for line in text.lines() {
        lines.extend([if line.is_empty() { "" } else { indent }, line, "\n"]);
    }
    lines
}

/// A heading's line. One that would be taken for prose is tagged as a phase.
pub fn heading(name: &str, level: usize, is_empty: bool) -> String {
    let mut line = format!("{} {}", "#".repeat(level), escaped(name)).trim_end().to_owned();
    if is_empty || is_legend_name(name) {
        line += &format!(" {}", Tag::default().comment());
    }
    line + "\n"
}

/// Every shown phase with its live tasks, each of which `item` writes.
pub fn whole_plan(plan: &Plan, tags_empty_phases: bool, item: impl Fn(&Task) -> String) -> String {
    let shown: Vec<&Phase> = plan.phases().filter(|phase| plan.is_shown(phase)).collect();
    let mut sections = Vec::new();
    for (at, phase) in shown.into_iter().enumerate() {
        let items: String = plan.tasks_in(phase.id).filter(|task| task.is_live()).map(&item).collect();
        if items.is_empty() {
            sections.push(heading(&phase.name, 2, tags_empty_phases));
        } else if phase.name.is_empty() && at == 0 {
            sections.push(items);
        } else {
            sections.push(format!("{}\n{items}", heading(&phase.name, 2, false)));
        }
    }
    sections.join("\n")
}
