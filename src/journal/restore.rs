//! From a branch back to its plan. A branch is read newest first, and no further than its last whole checkpoint.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::entry::Entry;
use super::links::drop_stray_items;
use super::peers::read_snapshot;
use super::salvage::{Salvaged, read_entry};
use super::upgrade::Upgrade;
use super::{Journal, Stored, plan_digest};
use crate::json;
use crate::plan::{Author, Draft, Plan};

/// Something in the session that could not be read in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Damaged,
    Newer(u64),
    /// The plan lies beyond a line that cannot be read.
    CutLine,
    /// The same, where the line does not say which of several branches it was on.
    CutAtFork,
}

impl Flaw {
    pub fn text(self) -> String {
        const CUT: &str = "A line of this session's file is damaged.";
        match self {
            Self::Damaged => {
                "Part of this session's todo plan is damaged. The rest was kept; check it with /todos.".into()
            }
            Self::Newer(version) => format!(
                "Part of this session's todo plan was saved in format {version}, which this pi-todo-native cannot read. \
                 The plan may be out of date. Update the extension before you change it."
            ),
            Self::CutLine => format!("{CUT} The todo plan was recovered from the rest of the file."),
            Self::CutAtFork => format!(
                "{CUT} The newest todo plan before it was taken, but it may be another branch's; check it with /todos."
            ),
        }
    }

    pub fn is_too_new(self) -> bool {
        matches!(self, Self::Newer(_))
    }

    pub fn is_cut(self) -> bool {
        matches!(self, Self::CutLine | Self::CutAtFork)
    }
}

#[derive(Default)]
pub struct Restored {
    pub plan: Plan,
    pub journal: Journal,
    pub flaws: BTreeSet<Flaw>,
    upgrade: Upgrade,
}

impl Restored {
    /// Each digest by which a session that carried this plan on may know it.
    pub fn digests(&self) -> [u64; 2] {
        [plan_digest(&self.plan), self.upgrade.old_digest(&self.plan)]
    }
}

impl From<Plan> for Restored {
    fn from(plan: Plan) -> Self {
        Self { plan, ..Self::default() }
    }
}

/// An entry that is to be replayed.
struct Found {
    entry: Entry,
    bytes: usize,
    /// Whether the plan can start afresh from it.
    is_base: bool,
}

#[derive(Default)]
struct Gathered {
    /// Newest first.
    found: Vec<Found>,
    flaws: BTreeSet<Flaw>,
    /// Whether the oldest is another extension's.
    is_foreign: bool,
}

pub fn restore(branch: impl Iterator<Item = Stored>) -> Restored {
    let Gathered { found, mut flaws, is_foreign } = gather(branch);
    let (mut plan, mut journal) = (Plan::default(), Journal::default());
    let mut upgrade = Upgrade::default();
    for (position, Found { mut entry, bytes, is_base }) in found.into_iter().rev().enumerate() {
        let follows = position > 0 && entry.era.map_or(!entry.checkpoint, |era| era == plan.era);
        if !follows {
            (plan, upgrade) = Default::default();
        }
        upgrade.prepare(&mut entry);
        journal = journal.after(entry.checkpoint, bytes);
        let is_whole = entry.replay(&mut plan);
        if !is_whole || !(follows || is_base) {
            flaws.insert(Flaw::Damaged);
        }
    }
    if !plan.is_well_nested() {
        let mut draft = Draft::new(&mut plan, Author::Model);
        draft.regroup();
        draft.commit();
        flaws.insert(Flaw::Damaged);
    }
    let was_upgraded = upgrade.finish(&mut plan);
    if plan.gather_open_tasks() | drop_stray_items(&mut plan) {
        flaws.insert(Flaw::Damaged);
    }
    if is_foreign || was_upgraded || !flaws.is_empty() {
        journal = Journal::default();
    }
    Restored { plan, journal, flaws, upgrade }
}

fn gather(branch: impl Iterator<Item = Stored>) -> Gathered {
    let mut gathered = Gathered::default();
    // A cut matters only if the plan goes on beyond it.
    let mut cuts = Vec::new();
    let mut snapshot: Option<Snapshot> = None;
    for stored in branch {
        match stored {
            Stored::Gap(flaw) if flaw.is_cut() => cuts.push(flaw),
            Stored::Gap(flaw) => gathered.flaws.extend([flaw].into_iter().chain(cuts.drain(..))),
            Stored::Entry(data) => {
                gathered.flaws.extend(cuts.drain(..));
                if gathered.take_entry(&data) {
                    return gathered;
                }
            }
            Stored::Snapshot(_) if snapshot.as_ref().is_some_and(|found| found.is_certain) => {}
            Stored::Snapshot(details) => {
                let Some(older) = Snapshot::read(&details, &mut gathered.flaws) else { continue };
                gathered.flaws.extend(cuts.drain(..));
                let is_newest = older.is_certain && gathered.found.is_empty();
                if older.is_certain || snapshot.is_none() {
                    snapshot = Some(older);
                }
                if is_newest {
                    break;
                }
            }
        }
    }
    if let Some(Snapshot { entry, .. }) = snapshot {
        gathered.found.push(Found { entry, bytes: 0, is_base: true });
        gathered.is_foreign = true;
    }
    gathered
}

impl Gathered {
    /// True if nothing older is needed.
    fn take_entry(&mut self, data: &str) -> bool {
        match read_entry(data) {
            Ok(Salvaged { mut entry, is_damaged }) => {
                // A checkpoint that has lost its era has that of the changes after it.
                if entry.checkpoint
                    && let Some(newer) = self.found.last().filter(|newer| !newer.entry.checkpoint)
                {
                    entry.era = entry.era.or(newer.entry.era);
                }
                if is_damaged {
                    self.flaws.insert(Flaw::Damaged);
                }
                let is_base = entry.checkpoint && !is_damaged;
                self.found.push(Found { entry, bytes: data.len(), is_base });
                is_base
            }
            Err(flaw) => {
                self.flaws.insert(flaw);
                false
            }
        }
    }
}

struct Snapshot {
    entry: Entry,
    /// Without an `action` it may be a refused call's, or details that a third extension put over ours.
    is_certain: bool,
}

impl Snapshot {
    fn read(details: &str, flaws: &mut BTreeSet<Flaw>) -> Option<Self> {
        let details = json::parse(details);
        let is_certain = details["action"].is_string();
        let read = read_snapshot(&details);
        if is_certain && read.as_ref().is_none_or(|read| read.is_damaged) {
            flaws.insert(Flaw::Damaged);
        }
        Some(Self { entry: read?.entry, is_certain })
    }
}

/// Each plan with tasks that the branch has had beside that of `era`, as it last stood, newest first.
pub fn earlier_plans(branch: impl Iterator<Item = Stored>, era: u32) -> impl Iterator<Item = Plan> {
    let mut branch = branch.peekable();
    let mut seen = BTreeSet::from([era]);
    std::iter::from_fn(move || {
        loop {
            match era_of(branch.peek()?) {
                Some(era) if !seen.contains(&era) => {
                    seen.insert(era);
                    let plan = restore(&mut branch).plan;
                    if plan.overall().live() > 0 {
                        return Some(plan);
                    }
                }
                _ => drop(branch.next()),
            }
        }
    })
}

fn era_of(stored: &Stored) -> Option<u32> {
    #[derive(Deserialize)]
    struct Era {
        era: u32,
    }
    match stored {
        Stored::Entry(data) => serde_json::from_str::<Era>(data).ok().map(|entry| entry.era),
        Stored::Snapshot(details) => json::parse(details)["action"].is_string().then_some(0),
        Stored::Gap(_) => None,
    }
}
