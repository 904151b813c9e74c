//! Which task of the plan each item of a checklist is.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use super::{Checklist, Item};
use crate::plan::{Plan, Source, Status, Task, TaskId};
use crate::text::{Line, fold};

/// For each item, its task, or `None` if the plan lacks it.
pub type Matches = Vec<Option<TaskId>>;

/// A task that an item may be, and the status that the item would then be expected to have.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    task: &'a Task,
    status: Status,
}

pub fn match_file(checklist: &Checklist, file: &Line, plan: &Plan) -> Matches {
    let mut remembered: Vec<(&Task, &Source)> =
        plan.tasks().filter_map(|task| Some((task, task.source_in(file)?))).collect();
    remembered.sort_by_key(|(_, source)| source.repeat);
    let candidates =
        || remembered.iter().map(|&(task, source)| (Candidate { task, status: source.status }, source));

    let mut matches = vec![None; checklist.items.len()];
    let in_place = candidates().map(|(candidate, source)| ((&source.text, source.under), candidate));
    match_by_key(checklist, &mut matches, |item| (&item.text, item.under), in_place);
    // An item may have been moved or renumbered. But a ticked one does not come back open elsewhere.
    let wordings: [fn(&str) -> &str; 2] = [|text| text, without_number];
    for words in wordings {
        let alike = candidates()
            .map(|(candidate, source)| ((words(&source.text), source.status.is_open()), candidate));
        match_by_key(checklist, &mut matches, |item| (words(&item.text), item.status.is_open()), alike);
        let since_ticked = candidates().filter(|(_, source)| source.status.is_open());
        let since_ticked = since_ticked.map(|(candidate, source)| (words(&source.text), candidate));
        match_by_key(checklist, &mut matches, |item| words(&item.text), since_ticked);
    }

    let was_remembered: Vec<bool> = matches.iter().map(Option::is_some).collect();
    let from_no_other_file = |task: &&Task| task.sources.is_empty() || task.source_in(file).is_some();
    match_by_subject(checklist, &mut matches, plan.live_tasks().filter(from_no_other_file), plan);

    let is_new_work = |(item, task): (&Item, &Option<TaskId>)| task.is_none() && item.status.is_open();
    if checklist.items.iter().zip(&matches).any(is_new_work) {
        // A file that has lost most of what it had was written anew for the next job.
        let is_rewritten = was_remembered.iter().filter(|&&was| was).count() * 2 < remembered.len();
        for ((item, task), was_remembered) in checklist.items.iter().zip(&mut matches).zip(was_remembered) {
            let is_finished = task.is_some_and(|id| !plan.is_in_open_list(&plan[id]));
            if item.status.is_open() && is_finished && (is_rewritten || !was_remembered) {
                *task = None;
            }
        }
    }
    matches
}

/// The text after a number such as `2.`, `1.3` or `T004`.
fn without_number(text: &str) -> &str {
    let Some((word, rest)) = text.split_once(' ') else { return text };
    let digits = word.strip_prefix('T').unwrap_or(word);
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || ".)".contains(c));
    // A bare number, as in `3 retries`, is part of the text.
    if is_number && word.contains(['T', '.', ')']) { rest } else { text }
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
    match_by_key(checklist, matches, |item| (phases[item.section], fold(&item.subject)), keyed);
}

fn match_by_key<'a, 'b, K: Hash + Eq>(
    checklist: &'b Checklist,
    matches: &mut Matches,
    key_of: impl Fn(&'b Item) -> K,
    candidates: impl Iterator<Item = (K, Candidate<'a>)>,
) {
    if matches.iter().all(Option::is_some) {
        return;
    }
    let taken: BTreeSet<TaskId> = matches.iter().flatten().copied().collect();
    let mut groups: HashMap<K, (Vec<usize>, Vec<Candidate>)> = HashMap::new();
    for (key, candidate) in candidates.filter(|(_, candidate)| !taken.contains(&candidate.task.id)) {
        groups.entry(key).or_default().1.push(candidate);
    }
    if groups.is_empty() {
        return;
    }
    for (at, item) in checklist.items.iter().enumerate().filter(|(at, _)| matches[*at].is_none()) {
        if let Some((positions, _)) = groups.get_mut(&key_of(item)) {
            positions.push(at);
        }
    }
    for (positions, candidates) in groups.into_values() {
        pair_repeats(checklist, &positions, candidates, matches);
    }
}

/// Repeats pair up in order. Where one was added or removed, their marks say which.
fn pair_repeats(
    checklist: &Checklist,
    positions: &[usize],
    mut candidates: Vec<Candidate>,
    matches: &mut Matches,
) {
    if positions.len() != candidates.len() {
        candidates.sort_by_key(|candidate| Reverse(candidate.task.list));
        let newest_list = candidates[0].task.list;
        for is_open in [true, false] {
            let alike = |candidate: &&Candidate| {
                candidate.status.is_open() == is_open && candidate.task.list == newest_list
            };
            let items = positions.iter().filter(|&&at| checklist.items[at].status.is_open() == is_open);
            for (&at, candidate) in items.zip(candidates.iter().filter(alike)) {
                matches[at] = Some(candidate.task.id);
            }
        }
        let taken: BTreeSet<TaskId> = positions.iter().filter_map(|&at| matches[at]).collect();
        candidates.retain(|candidate| !taken.contains(&candidate.task.id));
    }
    let unmatched: Vec<usize> = positions.iter().copied().filter(|&at| matches[at].is_none()).collect();
    for (at, candidate) in unmatched.into_iter().zip(candidates) {
        matches[at] = Some(candidate.task.id);
    }
}
