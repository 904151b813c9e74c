//! The pieces that a checklist is written from. Task text is escaped, so that it stays text in any viewer.

use super::Dialect;
use super::inline::{as_typed, escaped};
use super::marking::Mark;
use super::outline::is_legend_name;
use super::tag::Tag;
use super::title::{STRIKE, without_done_word};
use crate::marks::{TICK, bracketed_mark};
use crate::plan::{Phase, Plan, Status, Task};

/// `[x] Subject`, with any mark that the dialect has for the task's status. `id` goes in front of the subject.
pub fn boxed_title(task: &Task, id: &str, dialect: Dialect) -> String {
    let mark = match (dialect, task.status) {
        (Dialect::Kiro, status @ Status::InProgress) => Mark { status, sign: "-" },
        (Dialect::Kiro, Status::Cancelled) => Mark::STRUCK,
        (_, status) => Mark { status, sign: bracketed_mark(status) },
    };
    title(task, id, mark, dialect)
}

fn title(task: &Task, id: &str, mark: Mark, dialect: Dialect) -> String {
    let star = if task.optional { "*" } else { "" };
    if mark.status == Status::Cancelled && mark.sign == Mark::STRUCK.sign {
        return format!("[ ]{star} {id}{STRIKE}{}{STRIKE}", escaped(&task.subject));
    }
    format!("[{}]{star} {id}{}", mark.sign, as_typed(&task.subject, dialect))
}

/// A task as an item of a list that exists. `bullet` starts with its indent.
pub fn item_lines(task: &Task, bullet: &str, mark: Mark, has_boxes: bool) -> String {
    let title = match mark.status {
        _ if has_boxes => title(task, "", mark, Dialect::Common),
        Status::Completed => format!("{TICK} {}", escaped(&task.subject)),
        Status::Cancelled => format!("{STRIKE}{}{STRIKE}", escaped(&task.subject)),
        _ => without_done_word(escaped(&task.subject)),
    };
    format!("{bullet}{title}\n{}", fenced(&task.description, &indent_under(bullet)))
}

/// What lines up with the text after `bullet`, within the same block quote.
pub fn indent_under(bullet: &str) -> String {
    bullet.replace(|c| c != '\t' && c != '>', " ")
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
        lines.extend([if line.is_empty() { indent.trim_end() } else { indent }, line, "\n"]);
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
        let at_its_depth = |task: &Task| indented(&item(task), &"  ".repeat(plan.depth(task)));
        let items: String = plan.tasks_in(phase.id).filter(|task| task.is_live()).map(at_its_depth).collect();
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
