//! Telling the model of edits that it did not make.

use std::collections::BTreeSet;

use super::named;
use super::tokens::{Allowance, quote};
use crate::plan::{Author, Change, Plan, TaskId};
use crate::summary::{self, id_runs};

/// For the tasks of one kind of edit that are named in full. The others are given by id.
const TOKENS_FOR_A_KIND: usize = 220;

/// The net effect of some edits: how the plan differs from the one that the model knows.
pub struct NetEdits {
    pub authors: BTreeSet<Author>,
    pub replaced: bool,
    pub rearranged_phases: bool,
    pub changed_list_check: bool,
    /// In the order of their ids.
    pub changes: Vec<Change>,
}

/// `None` where the edits cancel out.
pub fn tell_edits(plan: &Plan, edits: &NetEdits) -> Option<String> {
    let mut parts: Vec<String> = Vec::new();
    if edits.replaced && plan.overall().live() == 0 {
        parts.push("Cleared the plan".into());
    } else if edits.replaced {
        parts.push("Replaced the plan with another, whose ids are not the ones you knew".into());
    } else {
        if edits.rearranged_phases {
            parts.push("Renamed or reordered phases".into());
        }
        if edits.changed_list_check && plan.list_check().is_empty() {
            parts.push("Ended the check that every task had".into());
        } else if edits.changed_list_check {
            parts.push(format!(
                "Gave every task, and each that is added, the check {}",
                quote(plan.list_check(), 100)
            ));
        }
        let added: Vec<&Change> = edits.changes.iter().filter(|change| change.is_new()).collect();
        if !added.is_empty() {
            parts.push(format!("Added {}", every_task(plan, &added)));
        }
        parts.extend(summary::edits(&edits.changes, |changes| every_task(plan, changes)));
    }
    if parts.is_empty() {
        return None;
    }
    let name = |author: &Author| match author {
        Author::Model => "your change to the task file",
        Author::Person => "the user",
        Author::Extension => "another extension",
        Author::Tool => "the run",
    };
    let mut who = edits.authors.iter().map(name).collect::<Vec<_>>().join(" and ");
    if let Some(first) = who.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    Some(format!("{who} edited the plan: {}.", parts.join("; ")))
}

fn every_task(plan: &Plan, changes: &[&Change]) -> String {
    let mut names = Allowance(TOKENS_FOR_A_KIND).pay_for(changes.iter().map(|change| in_full(plan, change)));
    let rest: Vec<TaskId> = changes[names.len()..].iter().map(|change| change.after.id).collect();
    if !rest.is_empty() {
        names.push(id_runs(&rest));
    }
    names.join(", ")
}

/// The model did not write the new values, so those that bear on its work are given.
fn in_full(plan: &Plan, change: &Change) -> String {
    let mut text = named(&change.after) + &summary::particulars(plan, change);
    let patch = change.patch();
    for (name, value) in [
        ("note", patch.note),
        ("check", patch.check.map(|check| check.text())),
        ("description", patch.description),
    ] {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            text += &format!(" with the {name} {}", quote(&value, 40));
        }
    }
    text
}
