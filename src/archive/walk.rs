//! A branch of a session file, followed across lines that Pi cannot read.

use std::collections::HashMap;

use super::session_file::{Content, Parent, SessionFile};
use crate::journal::{self, Flaw, Restored, Stored, stored_in};
use crate::json;

/// Follows `parentId` from a line back to the root.
pub struct Walk {
    file: SessionFile,
    next: Option<usize>,
    /// What is to be handed out before going on, last first.
    queued: Vec<Stored>,
    /// Where each id is. It is made only once a parent has been found to be missing.
    positions: Option<HashMap<String, usize>>,
}

impl SessionFile {
    /// The plan of the branch that Pi would open.
    pub fn restore(mut self) -> Restored {
        journal::restore(self.lost_end().into_iter().chain(Walk::from_leaf(self)))
    }
}

impl Walk {
    /// The branch that Pi would open: the one that ends in the last whole line.
    pub fn from_leaf(mut file: SessionFile) -> Self {
        let leaf = (0..).find(|&at| file.line(at).is_none_or(|line| !line.is_cut));
        Self { file, next: leaf, queued: Vec::new(), positions: None }
    }

    /// The part of a branch that Pi has lost, because it could not read the parent of `child`.
    pub fn before(mut file: SessionFile, child: &str) -> Self {
        let child = (0..).find(|&at| file.line(at).is_none_or(|line| line.id.as_deref() == Some(child)));
        let mut walk = Self { file, next: None, queued: vec![Stored::Gap(Flaw::CutLine)], positions: None };
        if let Some(child) = child.filter(|&at| at < walk.file.lines.len()) {
            walk.next = walk.parent_of(child);
        }
        walk
    }

    /// The ids of the entries that changed the plan, newest first.
    pub(super) fn plan_entry_ids(mut self) -> impl Iterator<Item = String> {
        std::iter::from_fn(move || {
            loop {
                let at = self.next?;
                let line = self.file.line(at)?;
                let id = if matches!(line.content, Content::Plan(_)) { line.id.clone() } else { None };
                self.next = self.parent_of(at);
                if id.is_some() {
                    return id;
                }
            }
        })
    }

    fn parent_of(&mut self, at: usize) -> Option<usize> {
        let parent = match &self.file.lines[at].parent {
            Parent::None => return None,
            Parent::Id(id) => Some(id.clone()),
            Parent::Unreadable => None,
        };
        if let Some(found) = parent.as_ref().and_then(|id| self.find(id, at)) {
            return Some(found);
        }

        // The parent is the nearest cut line that has lost its id or, with none, the line before.
        let file = &mut self.file;
        let is_nameless = |&other: &usize| file.lines[other].is_cut && file.lines[other].id.is_none();
        if let Some(cut) = (at + 1..file.lines.len()).find(is_nameless).filter(|_| parent.is_some()) {
            return Some(cut);
        }
        let flaw = if forks_before(file, at) { Flaw::CutAtFork } else { Flaw::CutLine };
        self.queued.insert(0, Stored::Gap(flaw));
        Some(at + 1)
    }

    fn find(&mut self, id: &str, child: usize) -> Option<usize> {
        if let Some(positions) = &self.positions {
            return positions.get(id).copied().filter(|&at| at > child);
        }
        let file = &mut self.file;
        for at in child + 1.. {
            let Some(line) = file.line(at) else { break };
            if line.id.as_deref() == Some(id) {
                return Some(at);
            }
        }
        self.positions =
            Some(file.lines.iter().zip(0..).filter_map(|(line, at)| Some((line.id.clone()?, at))).collect());
        None
    }
}

/// Whether the line before line `at` may be on another branch: the file has forked, or that line has a child elsewhere.
fn forks_before(file: &mut SessionFile, at: usize) -> bool {
    file.read_all();
    let mut parents: Vec<&String> = Vec::new();
    for line in &file.lines {
        if let Parent::Id(parent) = &line.parent {
            parents.push(parent);
        }
    }
    parents.extend(file.lines.get(at + 1).and_then(|line| line.id.as_ref()));
    parents.sort_unstable();
    parents.windows(2).any(|pair| pair[0] == pair[1])
}

impl Iterator for Walk {
    type Item = Stored;

    fn next(&mut self) -> Option<Stored> {
        while self.queued.is_empty() {
            let at = self.next?;
            let line = self.file.line(at)?;
            match &line.content {
                Content::Plan(data) => self.queued.push(Stored::Entry(data.clone())),
                Content::MaybeSnapshot(text) => self.queued.extend(stored_in(&&json::parse(text))),
                Content::Other => {}
            }
            if line.is_cut {
                self.queued.push(Stored::Gap(Flaw::CutLine));
            }
            self.next = self.parent_of(at);
        }
        self.queued.pop()
    }
}
