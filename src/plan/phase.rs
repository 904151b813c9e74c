//! The phases of a plan, their names and their order.

use std::collections::HashMap;

use crate::text::{Line, fold};

/// Says which phase, whatever its name and its place become. It is not stored, and holds for one [`super::Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PhaseId(pub(super) usize);

/// A group of tasks. Names are unique, and the empty name is the unnamed phase.
#[derive(Clone, Debug)]
pub struct Phase {
    pub id: PhaseId,
    pub name: Line,
    /// How many phases come before it.
    pub index: usize,
    /// Set once its tasks have been moved away. A phase that was laid out with no tasks is shown.
    pub hide_when_empty: bool,
}

/// A phase and the name that it is to have.
#[derive(Clone, Debug, PartialEq)]
pub struct Heading {
    pub phase: PhaseId,
    pub name: Line,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Phases {
    /// In the order of their ids.
    all: Vec<Phase>,
    order: Vec<PhaseId>,
    by_name: HashMap<Line, PhaseId>,
    by_folded_name: HashMap<String, Vec<PhaseId>>,
}

impl Phases {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn get(&self, id: PhaseId) -> &Phase {
        &self.all[id.0]
    }

    pub fn at(&self, index: usize) -> &Phase {
        self.get(self.order[index])
    }

    pub fn in_order(&self) -> impl DoubleEndedIterator<Item = &Phase> {
        self.order.iter().map(|&id| self.get(id))
    }

    pub fn named(&self, name: &Line) -> Option<PhaseId> {
        self.by_name.get(name).copied()
    }

    /// The phase of this name, or else the only one that differs in case, spacing or normal form.
    pub fn named_like(&self, name: &Line) -> Option<PhaseId> {
        if let Some(exact) = self.named(name) {
            return Some(exact);
        }
        match self.by_folded_name.get(&fold(name))?[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn push(&mut self, name: Line) -> PhaseId {
        let id = PhaseId(self.all.len());
        self.all.push(Phase { id, name, index: self.order.len(), hide_when_empty: false });
        self.order.push(id);
        self.index_name(id);
        id
    }

    /// Removes the newest phases, which must also be the last in order.
    pub fn truncate(&mut self, count: usize) {
        for phase in self.all.drain(count..).rev() {
            self.order.pop();
            self.by_name.remove(&phase.name);
            self.by_folded_name.entry(fold(&phase.name)).or_default().pop();
        }
    }

    pub fn set_hide_when_empty(&mut self, id: PhaseId, hide: bool) {
        self.all[id.0].hide_when_empty = hide;
    }

    /// These phases with `headings` first, in that order and under those names. `Err` has a name that comes twice.
    pub fn arranged(&self, headings: &[Heading]) -> Result<Self, Line> {
        let mut arranged = Self { all: self.all.clone(), ..Self::default() };
        let mut is_placed = vec![false; self.len()];
        let others = self.in_order().map(|phase| Heading { phase: phase.id, name: phase.name.clone() });
        for Heading { phase, name } in headings.iter().cloned().chain(others) {
            if is_placed[phase.0] {
                continue;
            }
            if arranged.named(&name).is_some() {
                return Err(name);
            }
            is_placed[phase.0] = true;
            arranged.all[phase.0].name = name;
            arranged.all[phase.0].index = arranged.order.len();
            arranged.order.push(phase);
            arranged.index_name(phase);
        }
        Ok(arranged)
    }

    pub fn headings(&self) -> Vec<Heading> {
        self.in_order().map(|phase| Heading { phase: phase.id, name: phase.name.clone() }).collect()
    }

    fn index_name(&mut self, id: PhaseId) {
        let name = &self.all[id.0].name;
        self.by_name.insert(name.clone(), id);
        self.by_folded_name.entry(fold(name)).or_default().push(id);
    }
}

/// Joins the headings that name a phase.
pub const HEADING_GAP: &str = " › ";

/// The name of a phase up to the end of the heading whose first whole words are `words`, if it has one.
pub fn heading_starting<'a>(name: &'a str, words: &str) -> Option<&'a str> {
    let words = fold(words);
    let mut start = 0;
    for heading in name.split(HEADING_GAP) {
        let from_here = &name[start..];
        // An emoji in front of a heading is not one of its words.
        let texts = [from_here, from_here.trim_start_matches(|c: char| !c.is_alphanumeric())];
        if texts.iter().any(|text| fold(text).strip_prefix(&words).is_some_and(is_after_a_word)) {
            let mut gaps = from_here.match_indices(HEADING_GAP);
            let end = gaps.nth(words.matches(HEADING_GAP).count()).map_or(from_here.len(), |(at, _)| at);
            return Some(&name[..start + end]);
        }
        start += heading.len() + HEADING_GAP.len();
    }
    None
}

/// `Phase 3` does not start `Phase 30` or `Phase 3.1`.
fn is_after_a_word(rest: &str) -> bool {
    !rest.strip_prefix('.').unwrap_or(rest).starts_with(char::is_alphanumeric)
}
