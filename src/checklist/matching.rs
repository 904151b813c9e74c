//! Which task of the plan each item of a checklist is. The surest signs are tried first.

use super::numbering::without_number;
use super::pairing::{Candidate, Matches, groups, pair_by_key};
use super::{Checklist, Item};
use crate::plan::{Plan, Source, Task, TaskId};
use crate::text::{Line, fold};

/// An item's text as it stands, and then as it would read however it was renumbered.
const WORDINGS: [fn(&str) -> &str; 2] = [|text| text, without_number];

/// A task that has been an item of the file, and how that item read.
struct Remembered<'a> {
    task: &'a Task,
    seen: &'a Source,
}

impl<'a> Remembered<'a> {
    fn candidate(&self) -> Candidate<'a> {
        Candidate { task: self.task, status: self.seen.status }
    }
}

pub fn match_file(checklist: &Checklist, file: &Line, plan: &Plan) -> Matches {
    let mut remembered: Vec<Remembered> =
        plan.tasks().filter_map(|task| Some(Remembered { task, seen: task.source_in(file)? })).collect();
    remembered.sort_by_key(|old| old.seen.repeat);

    let mut matches = vec![None; checklist.items.len()];
    match_by_neighbour(checklist, &mut matches, &remembered, plan);
    match_in_place(checklist, &mut matches, &remembered);
    match_moved(checklist, &mut matches, &remembered);
    let was_remembered: Vec<bool> = matches.iter().map(Option::is_some).collect();
    let from_no_other_file = |task: &&Task| task.sources.is_empty() || task.source_in(file).is_some();
    match_by_subject(checklist, &mut matches, plan.live_tasks().filter(from_no_other_file), plan);

    let is_new_work = |(item, task): (&Item, &Option<TaskId>)| task.is_none() && item.status.is_open();
    if !checklist.items.iter().zip(&matches).any(is_new_work) {
        return matches;
    }
    // Beside new work, an open item is a finished task only if the file has just not been told of that yet.
    let is_rewritten = was_remembered.iter().filter(|&&was| was).count() * 2 <= remembered.len();
    for (at, item) in checklist.items.iter().enumerate() {
        let Some(task) = matches[at].map(|id| &plan[id]) else { continue };
        let was_ticked = task.source_in(file).is_some_and(|seen| !seen.status.is_open());
        let awaits_its_tick = was_remembered[at] && !is_rewritten && !was_ticked;
        if item.status.is_open() && !plan.is_in_open_list(task) && !awaits_its_tick {
            matches[at] = None;
        }
    }
    matches
}

/// The items that still follow the item that they followed. This tells repeats apart.
fn match_by_neighbour(checklist: &Checklist, matches: &mut Matches, remembered: &[Remembered], plan: &Plan) {
    let listed = remembered.iter().filter(|old| old.task.list == plan.list().number);
    let keyed =
        listed.map(|old| ((without_number(&old.seen.text), old.seen.under, old.seen.after), old.candidate()));
    for group in
        groups(checklist, matches, |item| (without_number(&item.text), item.under, item.after), keyed)
    {
        if group.positions.len() != group.candidates.len() {
            continue;
        }
        for (at, candidate) in group.positions.into_iter().zip(group.candidates) {
            // An open item in the place of a ticked one may be a new repeat, which the marks will tell.
            if candidate.status.is_open() || !checklist.items[at].status.is_open() {
                matches[at] = Some(candidate.task.id);
            }
        }
    }
}

/// The items that are still under their heading and their parent.
fn match_in_place(checklist: &Checklist, matches: &mut Matches, remembered: &[Remembered]) {
    for words in WORDINGS {
        let keyed = remembered.iter().map(|old| ((words(&old.seen.text), old.seen.under), old.candidate()));
        pair_by_key(checklist, matches, |item| (words(&item.text), item.under), keyed);
    }
}

/// The items that are somewhere else. One may have been ticked since, but a ticked one does not come back open.
fn match_moved(checklist: &Checklist, matches: &mut Matches, remembered: &[Remembered]) {
    for words in WORDINGS {
        let alike = remembered
            .iter()
            .map(|old| ((words(&old.seen.text), old.seen.status.is_open()), old.candidate()));
        pair_by_key(checklist, matches, |item| (words(&item.text), item.status.is_open()), alike);
        let open = remembered.iter().filter(|old| old.seen.status.is_open());
        let since_ticked = open.map(|old| (words(&old.seen.text), old.candidate()));
        pair_by_key(checklist, matches, |item| words(&item.text), since_ticked);
    }
}

/// Matches the items that have no task yet to those of `tasks` with the same phase and subject.
pub fn match_by_subject<'a>(
    checklist: &Checklist,
    matches: &mut Matches,
    tasks: impl Iterator<Item = &'a Task>,
    plan: &Plan,
) {
    let phases: Vec<_> = checklist.sections.iter().map(|section| plan.phase_named(&section.name)).collect();
    let keyed =
        tasks.map(|task| ((Some(task.phase), fold(&task.subject)), Candidate { task, status: task.status }));
    pair_by_key(checklist, matches, |item| (phases[item.section], fold(&item.subject)), keyed);
}
