//! Pairs items with tasks that have the same key, where several of either may share one.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use super::{Checklist, Item};
use crate::plan::{Status, Task, TaskId};

/// For each item, its task, or `None` if the plan lacks it.
pub type Matches = Vec<Option<TaskId>>;

/// A task that an item may be, and the status that the item would then be expected to have.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub task: &'a Task,
    pub status: Status,
}

/// The items and the tasks that share a key. There is at least one task.
#[derive(Default)]
pub struct Group<'a> {
    pub positions: Vec<usize>,
    pub candidates: Vec<Candidate<'a>>,
}

/// The items and the candidates that are not matched yet, by key.
pub fn groups<'a, 'b, K: Hash + Eq>(
    checklist: &'b Checklist,
    matches: &Matches,
    key_of: impl Fn(&'b Item) -> K,
    candidates: impl Iterator<Item = (K, Candidate<'a>)>,
) -> Vec<Group<'a>> {
    if matches.iter().all(Option::is_some) {
        return Vec::new();
    }
    let taken: BTreeSet<TaskId> = matches.iter().flatten().copied().collect();
    let mut groups: HashMap<K, Group> = HashMap::new();
    for (key, candidate) in candidates.filter(|(_, candidate)| !taken.contains(&candidate.task.id)) {
        groups.entry(key).or_default().candidates.push(candidate);
    }
    if groups.is_empty() {
        return Vec::new();
    }
    for (at, item) in checklist.items.iter().enumerate().filter(|(at, _)| matches[*at].is_none()) {
        if let Some(group) = groups.get_mut(&key_of(item)) {
            group.positions.push(at);
        }
    }
    groups.into_values().collect()
}

pub fn pair_by_key<'a, 'b, K: Hash + Eq>(
    checklist: &'b Checklist,
    matches: &mut Matches,
    key_of: impl Fn(&'b Item) -> K,
    candidates: impl Iterator<Item = (K, Candidate<'a>)>,
) {
    for group in groups(checklist, matches, key_of, candidates) {
        pair_repeats(checklist, group, matches);
    }
}

/// Repeats pair up in order. Where one was added or removed, their marks say which.
fn pair_repeats(checklist: &Checklist, Group { positions, mut candidates }: Group, matches: &mut Matches) {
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
