//! Writes the checklist. Task text is escaped, so that it stays text in any viewer.

use super::{BOXES, TAG_END, TAG_START, Tag};
use crate::json::stringify;
use crate::plan::{Plan, Task};

pub fn export(plan: &Plan) -> String {
    let mut sections = Vec::new();
    for (phase, name) in plan.phases().iter().enumerate() {
        let items: String =
            plan.tasks(phase..=phase).filter(|task| task.is_live()).map(|task| item(plan, task)).collect();
        let heading = format!("## {}", escape(name));
        sections.push(match items.is_empty() {
            // A heading without items is prose, unless it is tagged.
            true => format!("{} {}\n", heading.trim_end(), comment(&Tag::default())),
            false if name.is_empty() && phase == 0 => items,
            false => format!("{}\n\n{items}", heading.trim_end()),
        });
    }
    sections.join("\n")
}

fn item(plan: &Plan, task: &Task) -> String {
    let mark = BOXES.iter().find(|(_, status)| *status == task.status).map_or(" ", |(mark, _)| mark);
    let tag = Tag {
        id: plan.dependants(task.id).next().map(|_| task.id),
        blocked_by: plan
            .blockers(task)
            .filter(|blocker| blocker.is_live())
            .map(|blocker| blocker.id)
            .collect(),
        active_form: task.active_form.clone().non_empty(),
        owner: task.owner.clone().non_empty(),
        metadata: task.metadata.clone(),
    };
    let mut item = format!("- [{mark}] {}", escape(&task.subject));
    item.extend((tag != Tag::default()).then(|| format!(" {}", comment(&tag))));
    item.push('\n');
    if !task.description.is_empty() {
        let longest = task.description.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(longest.max(2) + 1);
        for line in [&*fence].into_iter().chain(task.description.lines()).chain([&*fence]) {
            item.extend([if line.is_empty() { "" } else { "  " }, line, "\n"]);
        }
    }
    item
}

fn comment(tag: &Tag) -> String {
    // Within JSON these stand only in strings, where an escape means the same.
    let json = stringify(tag).replace('>', "\\u003e").replace("--", "-\\u002d");
    format!("{TAG_START}{json}{TAG_END}")
}

fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        escaped.extend("\\`*_[]<>&#~|$".contains(c).then_some('\\'));
        escaped.push(c);
    }
    escaped
}
