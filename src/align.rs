//! Says which entry of a list is which, after someone has edited the list. It knows nothing of merging.

use std::hash::Hash;
use std::ops::Range;

use fnv::FnvHashMap;
use imara_diff::{Algorithm, Diff, InternedInput};

use crate::plan::in_order_already;
use crate::text::{fold, label_of, without_number};

/// How alike two texts must be for one to be the other reworded, and how alike if they have the same label.
const LEAST_LIKENESS: f64 = 0.75;
const LEAST_LIKENESS_UNDER_ONE_LABEL: f64 = 0.6;
/// The same for an entry that has been closed and moved, as to a section of finished work.
const LEAST_LIKENESS_ELSEWHERE: f64 = 0.9;
/// These two bound the cost of a list that was rewritten whole.
const COMPARED_CHARS: usize = 64;
const COMPARISONS_FOR_A_GAP: usize = 256;

pub struct Entry<'a> {
    pub text: &'a str,
    pub is_open: bool,
    /// A digest of what it stands under, and the same without any numbers.
    pub under: (u64, u64),
    /// A digest of what is written under it.
    pub details: u64,
}

/// For each new entry, the old one that it is. The old entries from `first_gone` on had left the list before.
pub fn align(old: &[Entry], first_gone: usize, new: &[Entry]) -> Vec<Option<usize>> {
    let present = 0..first_gone;
    // Most often, nothing but boxes has changed.
    if old[present.clone()].iter().map(Entry::as_written).eq(new.iter().map(Entry::as_written)) {
        return present.map(Some).collect();
    }
    let mut pairs = Pairs::none(old, new);
    pairs.pair_unique(present.clone(), Entry::words);
    // A repeat is known by its details, what it stands under, or else its neighbours. With none, it is in doubt.
    pairs.pair_unique(present.clone(), |entry| (entry.words(), entry.under.1, entry.details));
    pairs.pair_unique(present.clone(), |entry| (entry.words(), entry.under.0));
    pairs.pair_unique(present.clone(), |entry| (entry.words(), entry.under.1));
    for (old, new) in pairs.gaps(first_gone) {
        pairs.pair_by_diff(&old, &new);
    }
    pairs.pair_all(present.clone(), |entry| (entry.words(), entry.under.1));
    pairs.pair_all(first_gone..old.len(), |entry| (entry.text, entry.under.1));
    for (old, new) in pairs.gaps(first_gone) {
        pairs.pair_among(old, new, Entry::words);
    }
    pairs.pair_annotated(present.clone());
    for (old, new) in pairs.gaps(first_gone) {
        pairs.pair_reworded(&old, &new, likeness);
    }
    if let Some((old, new)) = pairs.unpaired(present, 0..new.len()) {
        pairs.pair_reworded(&old, &new, likeness_elsewhere);
    }
    pairs.old_of
}

/// The same for lists whose order says little: only entries with the same text under the same thing are paired.
pub fn pair_equal(old: &[Entry], new: &[Entry]) -> Vec<Option<usize>> {
    let mut pairs = Pairs::none(old, new);
    pairs.pair_all(0..old.len(), |entry| (fold(entry.text), entry.under.0));
    pairs.old_of
}

impl<'a> Entry<'a> {
    fn as_written(&self) -> (&'a str, u64, u64) {
        (self.text, self.under.0, self.details)
    }

    fn words(&self) -> &'a str {
        without_number(self.text)
    }
}

/// The positions of some old entries, and of some new ones.
type Group = (Vec<usize>, Vec<usize>);

struct Pairs<'l, 'a> {
    old: &'l [Entry<'a>],
    new: &'l [Entry<'a>],
    old_of: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'l, 'a> Pairs<'l, 'a> {
    fn none(old: &'l [Entry<'a>], new: &'l [Entry<'a>]) -> Self {
        Self { old, new, old_of: vec![None; new.len()], is_taken: vec![false; old.len()] }
    }

    fn pair_if_free(&mut self, old: usize, new: usize) {
        if !self.is_taken[old] && self.old_of[new].is_none() {
            self.is_taken[old] = true;
            self.old_of[new] = Some(old);
        }
    }

    /// The entries that have no partner yet, by key.
    fn groups<K: Hash + Eq>(
        &self,
        old: impl Iterator<Item = usize>,
        new: impl Iterator<Item = usize>,
        key: impl Fn(&Entry<'a>) -> K,
    ) -> FnvHashMap<K, Group> {
        let mut groups: FnvHashMap<K, Group> = FnvHashMap::default();
        for at in old.filter(|&at| !self.is_taken[at]) {
            groups.entry(key(&self.old[at])).or_default().0.push(at);
        }
        for at in new.filter(|&at| self.old_of[at].is_none()) {
            groups.entry(key(&self.new[at])).or_default().1.push(at);
        }
        groups
    }

    /// An entry that alone has its key, before and after, is the same entry wherever it has gone.
    fn pair_unique<K: Hash + Eq>(&mut self, old: Range<usize>, key: impl Fn(&Entry<'a>) -> K) {
        for (old, new) in self.groups(old, 0..self.new.len(), key).into_values() {
            if let ([old], [new]) = (&old[..], &new[..]) {
                self.pair_if_free(*old, *new);
            }
        }
    }

    fn pair_all<K: Hash + Eq>(&mut self, old: Range<usize>, key: impl Fn(&Entry<'a>) -> K) {
        self.pair_among(old.collect(), (0..self.new.len()).collect(), key);
    }

    fn pair_among<K: Hash + Eq>(&mut self, old: Vec<usize>, new: Vec<usize>, key: impl Fn(&Entry<'a>) -> K) {
        for (old, new) in self.groups(old.into_iter(), new.into_iter(), key).into_values() {
            self.pair_repeats(&old, &new);
        }
    }

    /// Repeats pair up in order. Where one was added or removed, their boxes and their numbers say which.
    fn pair_repeats(&mut self, old: &[usize], new: &[usize]) {
        if old.is_empty() || new.is_empty() {
            return;
        }
        let is_unchanged =
            old.iter().map(|&at| self.old[at].text).eq(new.iter().map(|&at| self.new[at].text));
        for (by_text, by_box) in [(true, true), (false, true), (true, false), (false, false)] {
            let key =
                |entry: &Entry<'a>| (by_text.then_some(entry.text), by_box && !is_unchanged && entry.is_open);
            for (old, new) in self.groups(old.iter().copied(), new.iter().copied(), key).into_values() {
                for (old, new) in old.into_iter().zip(new) {
                    self.pair_if_free(old, new);
                }
            }
        }
    }

    /// Those of these entries that have no partner. `None` unless both sides have some.
    fn unpaired(&self, old: Range<usize>, new: Range<usize>) -> Option<Group> {
        let old: Vec<usize> = old.filter(|&at| !self.is_taken[at]).collect();
        let new: Vec<usize> = new.filter(|&at| self.old_of[at].is_none()).collect();
        (!old.is_empty() && !new.is_empty()).then_some((old, new))
    }

    /// The entries that have no partner, between each two pairs that have kept their order.
    fn gaps(&self, old_count: usize) -> Vec<Group> {
        let paired = self.old_of.iter().zip(0..).filter_map(|(old, new)| Some(((*old)?, new)));
        let pairs: Vec<(usize, usize)> = paired.filter(|&(old, _)| old < old_count).collect();
        let anchors =
            pairs.iter().zip(in_order_already(&pairs)).filter(|(_, stays)| *stays).map(|(pair, _)| *pair);
        let mut gaps = Vec::new();
        let (mut old_start, mut new_start) = (0, 0);
        for (old_end, new_end) in anchors.chain([(old_count, self.new.len())]) {
            gaps.extend(self.unpaired(old_start..old_end, new_start..new_end));
            (old_start, new_start) = (old_end + 1, new_end + 1);
        }
        gaps
    }

    /// Repeats are told apart by what stands around them. Adjacent ones go through the diff as one.
    fn pair_by_diff(&mut self, old: &[usize], new: &[usize]) {
        let key = |entries: &[Entry<'a>], at: usize| (entries[at].words(), entries[at].under.1);
        let old_runs: Vec<&[usize]> = old.chunk_by(|&a, &b| key(self.old, a) == key(self.old, b)).collect();
        let new_runs: Vec<&[usize]> = new.chunk_by(|&a, &b| key(self.new, a) == key(self.new, b)).collect();
        let mut input = InternedInput::default();
        input.update_before(old_runs.iter().map(|run| key(self.old, run[0])));
        input.update_after(new_runs.iter().map(|run| key(self.new, run[0])));
        let diff = Diff::compute(Algorithm::Myers, &input);
        let old_kept = old_runs.iter().zip(0..).filter(|&(_, at)| !diff.is_removed(at));
        let new_kept = new_runs.iter().zip(0..).filter(|&(_, at)| !diff.is_added(at));
        for ((old, _), (new, _)) in old_kept.zip(new_kept) {
            self.pair_repeats(old, new);
        }
    }

    /// An entry that has only gained a remark, such as a commit, is the same wherever it has gone.
    fn pair_annotated(&mut self, old: Range<usize>) {
        let mut groups = self.groups(old, 0..0, Entry::words);
        for at in (0..self.new.len()).filter(|&at| self.old_of[at].is_none()) {
            let words = self.new[at].words();
            let mut starts = words.rmatch_indices(' ').map(|(end, _)| &words[..end]);
            let start = starts.find_map(|start| {
                [start, start.trim_end_matches([':', ',', '.', ';'])]
                    .into_iter()
                    .find(|start| groups.contains_key(start))
            });
            if let Some((_, new)) = start.and_then(|start| groups.get_mut(start)) {
                new.push(at);
            }
        }
        // Where an entry was split in two, neither half is the whole.
        for (old, new) in groups.into_values().filter(|(old, new)| old.len() == new.len()) {
            self.pair_repeats(&old, &new);
        }
    }

    /// The most alike pair up first. An entry that two others match equally well is in doubt.
    fn pair_reworded(&mut self, old: &[usize], new: &[usize], likeness: fn(&Entry, &Entry) -> Option<f64>) {
        let reach = (COMPARISONS_FOR_A_GAP / new.len() / 2).max(1);
        let mut candidates: Vec<(f64, usize, usize)> = Vec::new();
        for (nth, &at) in new.iter().enumerate() {
            let across = nth * old.len() / new.len();
            for &was in &old[across.saturating_sub(reach)..old.len().min(across + reach + 1)] {
                candidates
                    .extend(likeness(&self.old[was], &self.new[at]).map(|likeness| (likeness, was, at)));
            }
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        for equals in candidates.chunk_by(|a, b| a.0 == b.0) {
            let is_free =
                |&&(_, old, new): &&(f64, usize, usize)| !self.is_taken[old] && self.old_of[new].is_none();
            let free: Vec<(f64, usize, usize)> = equals.iter().filter(is_free).copied().collect();
            let (mut of_old, mut of_new) = (FnvHashMap::default(), FnvHashMap::default());
            for &(_, old, new) in &free {
                *of_old.entry(old).or_insert(0) += 1;
                *of_new.entry(new).or_insert(0) += 1;
            }
            for &(_, old, new) in free.iter().filter(|(_, old, new)| of_old[old] == 1 && of_new[new] == 1) {
                self.pair_if_free(old, new);
            }
        }
    }
}

/// `None` unless one is the other lightly reworded: it has gained or lost words, or few of its letters differ.
fn likeness(old: &Entry, new: &Entry) -> Option<f64> {
    let has_same_label = label_of(old.text).is_some() && label_of(old.text) == label_of(new.text);
    let bonus = f64::from(has_same_label);
    if has_all_words(old.words(), new.words()) || has_all_words(new.words(), old.words()) {
        return Some(bonus + 1.0);
    }
    let likeness = shared_letters(old, new, COMPARED_CHARS);
    let least = if has_same_label { LEAST_LIKENESS_UNDER_ONE_LABEL } else { LEAST_LIKENESS };
    (likeness >= least).then_some(bonus + likeness)
}

fn likeness_elsewhere(old: &Entry, new: &Entry) -> Option<f64> {
    // Entries with the same words that are still without a partner are repeats, and in doubt.
    if !old.is_open || new.is_open || old.words() == new.words() {
        return None;
    }
    Some(shared_letters(old, new, 2 * COMPARED_CHARS))
        .filter(|&likeness| likeness >= LEAST_LIKENESS_ELSEWHERE)
}

/// From 0 to 1. A closing remark in brackets that only the new entry has does not count.
fn shared_letters(old: &Entry, new: &Entry, compared_chars: usize) -> f64 {
    let (old, mut new) = (old.words(), new.words());
    if new.ends_with(')') && !old.contains(" (") {
        new = new.split_once(" (").map_or(new, |(start, _)| start);
    }
    let [old, new] =
        [old, new].map(|words| words.to_lowercase().chars().take(compared_chars).collect::<String>());
    1.0 - strsim::osa_distance(&old, &new) as f64 / old.chars().count().max(new.chars().count()) as f64
}

/// Whether `text` has the words of `part`, in their order.
fn has_all_words(text: &str, part: &str) -> bool {
    let mut words = text.split(' ');
    part.split(' ').all(|wanted| words.any(|word| word == wanted))
}
