//! The lines that an export adds to a checklist.

use super::placing::{Lead, Spot};
use crate::checklist::{Checklist, Mark, Splice, item_lines};
use crate::plan::{Task, TaskId};

pub struct Addition {
    pub task: TaskId,
    pub splice: Splice,
}

/// Each task's lines, with the text's own line ends and in the order in which they will stand.
pub fn additions<'m>(
    text: &str,
    checklist: &Checklist,
    mut spots: Vec<(&Task, Spot)>,
    mark_of: impl Fn(&Task) -> Mark<'m>,
) -> Vec<Addition> {
    let has_boxes = checklist.has_boxes || checklist.items.is_empty();
    let line_end = ["\r\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
    // Where both go to one spot, the tasks of the section that ends there come before a new heading.
    spots.sort_by_key(|(_, spot)| (spot.offset, spot.is_in_new_section));

    let mut additions = Vec::new();
    for together in spots.chunk_by(|(_, a), (_, b)| a.offset == b.offset) {
        let offset = together[0].1.offset;
        let (before, after) = text.split_at(offset);
        let follows_blank = before.is_empty() || before.ends_with(&line_end.repeat(2));
        for (nth, (task, spot)) in together.iter().enumerate() {
            let mut lines = String::new();
            if nth == 0 && !before.is_empty() && !before.ends_with(['\n', '\r']) {
                lines.push('\n');
            }
            if spot.lead != Lead::Nothing && (nth > 0 || !follows_blank) {
                lines.push('\n');
            }
            if let Lead::Heading(heading) = &spot.lead {
                lines.extend([heading, "\n"]);
            }
            lines += &item_lines(task, &spot.bullet, mark_of(task), has_boxes);
            if nth + 1 == together.len() && follows_blank && after.starts_with('#') {
                lines.push('\n');
            }
            let splice = Splice { range: offset..offset, text: lines.replace('\n', line_end) };
            additions.push(Addition { task: task.id, splice });
        }
    }
    additions
}
