//! Sessions that Pi has cloned or forked. A copy keeps the ids of its entries, which shows where a plan got furthest.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{SessionFile, Walk};
use crate::json::{digest, stringify};
use crate::plan::Plan;

/// Where a session came from.
pub struct Lineage {
    path: PathBuf,
    /// The session that it was cloned or forked from.
    parent: Option<PathBuf>,
    /// A digest of the tasks that the person has dropped unfinished. A copy in which they dropped the plan did not go on
    /// with it.
    dropped: u64,
}

impl Lineage {
    pub fn new(path: PathBuf, parent: Option<PathBuf>, plan: &Plan) -> Self {
        Self { path, parent, dropped: digest(&stringify(&plan.history().cleared)) }
    }
}

/// The sessions whose plan has changed further in a copy or an original, or stands the same in a later copy.
pub fn overtaken(sessions: &[Lineage]) -> HashSet<&Path> {
    let parents: HashSet<&OsStr> =
        sessions.iter().filter_map(|session| session.parent.as_ref()?.file_name()).collect();
    // Only these are read to their start.
    let relatives = sessions.iter().filter(|session| {
        session.parent.is_some() || session.path.file_name().is_some_and(|name| parents.contains(name))
    });

    let mut last_changes = Vec::new();
    let mut earlier_changes = HashSet::new();
    for session in relatives {
        let Ok(file) = SessionFile::open(&session.path) else { continue };
        let mut changes = Walk::from_leaf(file).plan_entry_ids().map(|id| (id, session.dropped));
        last_changes.extend(changes.next().map(|change| (&*session.path, change)));
        earlier_changes.extend(changes);
    }

    // Pi's file names start with the time of their making.
    last_changes.sort_by_key(|(path, _)| Reverse(path.file_name()));
    let mut overtaken = HashSet::new();
    let mut seen = HashSet::new();
    for (path, change) in last_changes {
        if earlier_changes.contains(&change) || !seen.insert(change) {
            overtaken.insert(path);
        }
    }
    overtaken
}
