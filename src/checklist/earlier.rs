//! Work on a file's items that was done in a plan that has since been replaced.

use super::Checklist;
use super::matching::match_file;
use super::pairing::Matches;
use crate::plan::{Plan, Status};
use crate::text::Line;

/// For each item, whether the plan has no task for it, and the last of the `earlier` plans that had one completed it.
pub fn done_earlier(
    checklist: &Checklist,
    file: &Line,
    matches: &Matches,
    earlier: impl Iterator<Item = Plan>,
) -> Vec<bool> {
    let mut is_done = vec![false; matches.len()];
    let mut is_settled: Vec<bool> = matches.iter().map(Option::is_some).collect();
    if !is_settled.contains(&false) {
        return is_done;
    }
    for plan in earlier.filter(|plan| plan.tasks().any(|task| task.source_in(file).is_some())) {
        for (at, id) in match_file(checklist, file, &plan).into_iter().enumerate() {
            let Some(task) = id.map(|id| &plan[id]).filter(|_| !is_settled[at]) else { continue };
            let Some(seen) = task.source_in(file) else { continue };
            // A tick that has been taken out of the file since is someone's news.
            let was_unticked = !seen.status.is_open() && checklist.items[at].status.is_open();
            is_done[at] = task.status == Status::Completed && !was_unticked;
            is_settled[at] = true;
        }
    }
    is_done
}
