//! The plan as the text of `/todos edit`. It is for reading and typing in, so it is escaped only where it must be.

use super::Dialect;
use super::body::{BLOCKED_BY, CHECK, NOTE, field_of};
use super::write::{boxed_title, fenced, indented, whole_plan};
use crate::plan::{Plan, Task};
use crate::text::{listing, quoted};

const HELP: &str =
    "<!-- Reorder, indent, rename, add or remove lines. [x] done, [/] started, [?] waiting, [-] cancelled.
     Under a task: its description, or \"- Blocked by: #2\", \"- Note: …\", \"- Check: `command`\". -->";

pub fn editor_text(plan: &Plan) -> String {
    format!("{HELP}\n\n{}", whole_plan(plan, false, |task| item_text(plan, task)))
}

fn item_text(plan: &Plan, task: &Task) -> String {
    let mut text = format!("- {}\n", boxed_title(task, &format!("{} ", task.id), Dialect::Editor));

    let is_prose =
        |line: &str| line.is_empty() || (line.starts_with(char::is_alphabetic) && field_of(line).is_none());
    let write_description = if task.description.lines().all(is_prose) { indented } else { fenced };
    text += &write_description(&task.description, "  ");

    let blockers = plan.blockers(task).filter(|blocker| blocker.is_live());
    let is_plain = |value: &str, marks: [char; 2]| !value.contains(marks) && !value.starts_with([' ', '\t']);
    let mut fields = vec![
        (BLOCKED_BY, listing(blockers, usize::MAX, |blocker| blocker.id.to_string())),
        (NOTE, if is_plain(&task.note, ['\n', '"']) { task.note.to_string() } else { quoted(&task.note) }),
    ];
    for command in task.check.commands() {
        fields.push((
            CHECK,
            if is_plain(command, ['\n', '`']) { format!("`{command}`") } else { quoted(command) },
        ));
    }
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        text += &format!("  - {name}: {value}\n");
    }
    text
}

/// The text with the ids taken off its tasks, and without their dependencies, so that it makes new tasks.
pub fn without_ids(text: &str) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        if field_of(line.trim_start_matches([' ', '-'])).is_some_and(|(name, _)| name == BLOCKED_BY) {
            continue;
        }
        lines.push(match line.split_once("] #") {
            Some((start, rest)) => {
                format!("{start}]{}", rest.trim_start_matches(|c: char| c.is_ascii_digit()))
            }
            None => line.to_owned(),
        });
    }
    lines.join("\n")
}
