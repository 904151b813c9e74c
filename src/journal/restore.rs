//! From a branch back to its plan, reading no further than the last whole checkpoint.

use std::collections::BTreeSet;

use super::entry::Entry;
use super::salvage::Salvage;
use super::{Branch, Journal, Kind, peers};
use crate::json;
use crate::plan::Plan;

/// Something in the session that could not be read in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Damaged,
    Newer(u64),
}

impl Flaw {
    pub fn text(self) -> String {
        match self {
            Self::Damaged => {
                "Part of this session's todo plan is damaged. The rest was kept; check it with /todos.".into()
            }
            Self::Newer(version) => format!(
                "Part of this session's todo plan was saved in format {version}, which this pi-todo-native cannot read. \
                 The plan may be out of date. Update the extension before you change it."
            ),
        }
    }
}

#[derive(Default)]
pub struct Restored {
    pub plan: Plan,
    pub journal: Journal,
    pub flaws: BTreeSet<Flaw>,
}

struct Found {
    entry: Entry,
    bytes: usize,
    /// Whether the plan can start afresh from it.
    is_base: bool,
}

pub fn restore(branch: &dyn Branch) -> Restored {
    restore_before(branch, branch.count())
}

/// The newest plan with tasks that was replaced on the way to the plan of `era`.
pub fn previous_plan(branch: &dyn Branch, era: u32) -> Option<Plan> {
    let mut passed = era;
    for index in (0..branch.count()).rev() {
        let era_here = match branch.kind(index) {
            Kind::Plan => {
                Salvage::default().entry(&json::parse(&branch.payload(index))).map(|entry| entry.era).ok()
            }
            Kind::Snapshot => Some(0),
            _ => None,
        };
        if let Some(earlier) = era_here.filter(|&earlier| earlier != era && earlier != passed) {
            let plan = restore_before(branch, index + 1).plan;
            if plan.overall().all.live() > 0 {
                return Some(plan);
            }
            passed = earlier;
        }
    }
    None
}

fn restore_before(branch: &dyn Branch, end: usize) -> Restored {
    let mut restored = Restored::default();
    let (found, foreign) = gather(branch, end, &mut restored.flaws);
    let Restored { plan, journal, flaws } = &mut restored;
    for (position, Found { entry, bytes, is_base }) in found.into_iter().rev().enumerate() {
        let follows = position > 0 && entry.era == plan.era;
        if !follows {
            *plan = Plan::default();
        }
        *journal = journal.after(entry.checkpoint, bytes);
        if !entry.replay(plan) || !(follows || is_base) {
            flaws.insert(Flaw::Damaged);
        }
    }
    flaws.extend(plan.gather_open_tasks().then_some(Flaw::Damaged));
    if foreign || !flaws.is_empty() {
        journal.room = 0;
    }
    restored
}

/// The entries to replay, newest first, and whether the oldest is another extension's.
fn gather(branch: &dyn Branch, end: usize, flaws: &mut BTreeSet<Flaw>) -> (Vec<Found>, bool) {
    let mut found = Vec::new();
    let mut snapshot = None;
    for index in (0..end).rev() {
        let mut salvage = Salvage::default();
        match branch.kind(index) {
            Kind::Plan => {
                let data = branch.payload(index);
                match salvage.entry(&json::parse(&data)) {
                    Ok(entry) => {
                        let is_base = entry.checkpoint && !salvage.damaged;
                        flaws.extend(salvage.damaged.then_some(Flaw::Damaged));
                        found.push(Found { entry, bytes: data.len(), is_base });
                        if is_base {
                            return (found, false);
                        }
                    }
                    Err(flaw) => drop(flaws.insert(flaw)),
                }
            }
            Kind::Snapshot if snapshot.is_none() => {
                let details = json::parse(&branch.payload(index));
                // `@pi9/todo` 0.1 stored only the phase that was viewed.
                if details["action"] == "view" {
                    continue;
                }
                let entry = peers::checkpoint(&details, &mut salvage);
                // Without an `action` it may be details that a third extension put over ours.
                let certain = details["action"].is_string();
                flaws.extend((certain && (entry.is_none() || salvage.damaged)).then_some(Flaw::Damaged));
                snapshot = entry.map(|entry| Found { entry, bytes: 0, is_base: true });
                if snapshot.is_some() && certain && found.is_empty() {
                    break;
                }
            }
            _ => {}
        }
    }
    let foreign = snapshot.is_some();
    found.extend(snapshot);
    (found, foreign)
}
