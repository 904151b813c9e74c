//! What a session remembers from one plan to the next.

use serde::{Deserialize, Serialize};

use super::{Author, Plan};
use crate::json::is_default;
use crate::text::Line;

/// Each is told to the model again after every compaction, so only the newest are kept.
const MAX_SUBJECTS: usize = 20;

/// Passes from a plan to the one that replaces it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct History {
    /// The highest era so far, where that is not the plan's own.
    #[serde(skip_serializing_if = "is_default")]
    pub last_era: u32,
    /// The subjects of earlier plans' withdrawn tasks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub withdrawn: Vec<Line>,
    /// The subjects of tasks that were open when the person cleared or replaced their plan.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cleared: Vec<Line>,
    /// The other sessions whose plans went on here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub carried: Vec<Carried>,
    /// A list for each time that its finishing was undone, which takes its record out of the transcript.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unfinished: Vec<ListKey>,
}

/// Where a plan was carried from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Carried {
    /// The name of that session's file.
    pub session: String,
    /// A digest of its plan, which tells whether that has changed since.
    pub digest: u64,
    /// The era that the plan has here.
    pub era: u32,
}

/// One list among all that a session has had.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ListKey {
    pub era: u32,
    pub list: u32,
}

impl History {
    /// What `author` leaves behind by replacing `plan`.
    pub(super) fn after(plan: &Plan, author: Author) -> Self {
        let mut history = plan.history.clone();
        history.last_era = plan.last_era();
        keep_newest(&mut history.withdrawn, plan.withdrawn_tasks().iter().rev().map(|task| &task.subject));
        if author != Author::Model {
            keep_newest(&mut history.cleared, plan.open_tasks().map(|task| &task.subject));
        }
        // A carried plan that the person drops unfinished is offered from its source again. The model only replans.
        if author != Author::Model && plan.overall().open() > 0 {
            history.carried.retain(|carried| carried.era != plan.era);
        }
        history
    }

    pub fn times_unfinished(&self, list: ListKey) -> usize {
        self.unfinished.iter().filter(|&&key| key == list).count()
    }
}

impl Plan {
    pub(super) fn last_era(&self) -> u32 {
        self.history.last_era.max(self.era)
    }

    pub fn list_key(&self) -> ListKey {
        ListKey { era: self.era, list: self.list.number }
    }
}

fn keep_newest<'a>(subjects: &mut Vec<Line>, newer: impl Iterator<Item = &'a Line>) {
    let mut kept: Vec<Line> = newer.take(MAX_SUBJECTS).cloned().collect();
    for subject in subjects.drain(..) {
        if kept.len() < MAX_SUBJECTS && !kept.contains(&subject) {
            kept.push(subject);
        }
    }
    *subjects = kept;
}
