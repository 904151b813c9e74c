//! What the person is told of lines that may not have been read as they were meant.

use super::Checklist;
use crate::text::listing;

const MAX_LINES_NAMED: usize = 200;

impl Checklist {
    /// A sentence for each kind of such line. `not_taken` opens those about boxes that are no tasks.
    pub fn line_remarks(&self, not_taken: &str) -> Vec<String> {
        let kinds = [
            (
                &self.unread_lines,
                not_taken,
                "where a box is not at the start of a list item, or is part of a legend",
            ),
            (&self.lines_in_code, not_taken, "where a box is inside a code block"),
            (
                &self.lines_with_lost_blockers,
                "Left out a dependency",
                "which waits on an item that is not in the file",
            ),
        ];
        let remark = |(lines, deed, why): (&Vec<usize>, &str, &str)| {
            let noun = if lines.len() == 1 { "line" } else { "lines" };
            format!("{deed}: {noun} {}, {why}.", listing(lines, MAX_LINES_NAMED, usize::to_string))
        };
        kinds.into_iter().filter(|(lines, ..)| !lines.is_empty()).map(remark).collect()
    }
}
