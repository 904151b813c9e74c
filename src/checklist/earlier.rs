//! Work on a file's items that was done in a plan that has since been replaced.

use super::Checklist;
use super::matching::{is_rewritten, match_file};
use super::pairing::Matches;
use crate::plan::{Plan, Status, Task};
use crate::text::Line;

/// For each item that has no task, the era of the last of the `earlier` plans that had one, if that completed it.
pub fn done_earlier(
    checklist: &Checklist,
    file: &Line,
    matches: &Matches,
    earlier: impl Iterator<Item = Plan>,
) -> Vec<Option<u32>> {
    let mut eras = vec![None; matches.len()];
    let mut is_settled: Vec<bool> = matches.iter().map(Option::is_some).collect();
    if !is_settled.contains(&false) {
        return eras;
    }
    for plan in earlier {
        let was_in_file = |task: &Task| task.source_in(file).is_some_and(|seen| !seen.gone);
        let had = plan.tasks().filter(|task| was_in_file(task)).count();
        if had == 0 {
            continue;
        }
        let old_matches = match_file(checklist, file, &plan);
        if is_rewritten(had, old_matches.iter().flatten().filter(|&&id| was_in_file(&plan[id])).count()) {
            continue;
        }
        for (at, id) in old_matches.into_iter().enumerate() {
            let Some(task) = id.map(|id| &plan[id]).filter(|_| !is_settled[at]) else { continue };
            let Some(seen) = task.source_in(file) else { continue };
            // A tick that has been taken out of the file since is someone's news.
            let was_unticked = !seen.status.is_open() && checklist.items[at].status.is_open();
            if task.status == Status::Completed && !was_unticked {
                eras[at] = Some(plan.era());
            }
            is_settled[at] = true;
        }
    }
    eras
}
