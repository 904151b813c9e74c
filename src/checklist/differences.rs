//! What an update in place leaves as it is, although the plan says otherwise.

use std::collections::BTreeMap;

use super::pairing::Matches;
use super::{Checklist, Item};
use crate::plan::{Status, Task, TaskId};
use crate::text::Text;

/// A way in which the file differs from a task, and is left so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    MarkedInFile(Status),
    DeletedHere,
    Renamed,
    Description,
    Note,
    Check,
    Dependency,
    /// Someone took its item out of the file, or reworded it.
    LeftFile,
    /// It is finished here, and its item is open beside new work.
    NextJob,
    OfOtherFile,
    Unproven,
}

/// The task of each id in the file's comments.
pub fn tagged_tasks(checklist: &Checklist, matches: &Matches) -> BTreeMap<TaskId, TaskId> {
    checklist.items.iter().zip(matches).filter_map(|(item, &task)| Some((item.tag.id?, task?))).collect()
}

/// An update writes no notes, checks or dependencies, so the lack of one is no difference.
pub fn differences_in_text(item: &Item, task: &Task, tagged: &BTreeMap<TaskId, TaskId>) -> Vec<Difference> {
    let differs = |in_file: &Text, here: &Text| !in_file.is_empty() && in_file != here;
    let is_described_alike = task.description == item.description
        || Some(&task.description) == item.description_beside_check.as_ref();
    let mut blockers = item.tag.blocked_by.iter().filter_map(|id| tagged.get(id));
    let all = [
        (Difference::Renamed, task.subject != item.subject && task.subject != item.text),
        (Difference::Description, !is_described_alike),
        (Difference::Note, differs(&item.tag.note, &task.note)),
        (Difference::Check, differs(&item.tag.check, &task.check)),
        (Difference::Dependency, blockers.any(|&blocker| !task.blocked_by.contains(blocker))),
    ];
    all.into_iter().filter(|&(_, is_there)| is_there).map(|(difference, _)| difference).collect()
}
