//! Formats 1 and 2: which keys they have, and what format 3 makes of what they stored.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;

use super::entry::Entry;
use crate::json::{digest, is_default, stringify};
use crate::plan::{Author, Link, Patch, PhaseDigest, Plan, SeenItem, Status, TaskId, field_digest};
use crate::text::Line;

/// Whether the entry has no key that its version lacks.
pub fn fits_its_version(entry: &Entry) -> bool {
    let mut patches = entry.add.iter().flat_map(|phase| &phase.tasks).chain(&entry.edit);
    let has_keys_of_3 = entry.list_check.is_some()
        || !entry.links.is_empty()
        || !entry.rename.is_empty()
        || !entry.phase_order.is_empty();
    let has_keys_of_2 = !entry.moves.is_empty()
        || entry.at.is_some()
        || !entry.done.is_empty()
        || !entry.start.is_empty()
        || entry.by != Author::Model
        || !is_default(&entry.history)
        || entry.add.iter().any(|phase| phase.hide_when_empty);
    match entry.v {
        1 => !has_keys_of_2 && !has_keys_of_3 && patches.all(is_of_version_1),
        2 => entry.notice.is_none() && !has_keys_of_3 && patches.all(is_of_version_2),
        _ => entry.notice.is_none() && patches.all(|patch| patch.sources.is_none()),
    }
}

fn is_of_version_1(patch: &Patch) -> bool {
    let rest = Patch { subject: None, status: None, description: None, active_form: None, ..patch.clone() };
    let rest = Patch { owner: None, metadata: None, list: None, ..rest };
    Patch { add_blocked_by: Default::default(), remove_blocked_by: Default::default(), ..rest }.is_empty()
}

fn is_of_version_2(patch: &Patch) -> bool {
    let nests = patch.parent.is_some() || patch.optional.is_some();
    let has_new_checks =
        patch.proposed_check.is_some() || patch.list_check.is_some() || patch.exempt.is_some();
    !nests && !has_new_checks && patch.waiting_by.is_none() && patch.added_by.is_none()
}

/// An item as format 2 kept it on its task. Its other keys served a way of matching that is no longer used.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Source {
    file: Line,
    text: Line,
    status: Status,
    description: u64,
    comment: u64,
    gone: bool,
}

/// Brings old entries up to date as they are replayed.
#[derive(Default)]
pub struct Upgrade {
    sources: BTreeMap<TaskId, Vec<Value>>,
}

impl Upgrade {
    /// Fills in who closed a task or set it waiting, and takes the items out of the tasks.
    pub fn prepare(&mut self, entry: &mut Entry) {
        if entry.v >= 3 {
            return;
        }
        // Version 1 does not say who made a change, but only one that the model did not make has a notice.
        let author = if entry.notice.is_some() { Author::Person } else { entry.by };
        for patch in entry.add.iter_mut().flat_map(|phase| &mut phase.tasks) {
            // A checkpoint does not say who set a task waiting, and a run must not overrule the person.
            if patch.status == Some(Status::Waiting) {
                patch.waiting_by = Some(if entry.checkpoint { Author::Person } else { author });
            }
            self.sources.extend(patch.sources.take().map(|sources| (patch.id, sources)));
        }
        for patch in &mut entry.edit {
            self.sources.extend(patch.sources.take().map(|sources| (patch.id, sources)));
            let Some(status) = patch.status else { continue };
            patch.waiting_by = Some(if status == Status::Waiting { author } else { Author::default() });
            if entry.v == 1 {
                patch.closed_by = Some(if status.is_open() { Author::default() } else { author });
            }
        }
    }

    /// The plan's digest by the keys of format 2, which is what a session that carried it on in that format recorded.
    pub fn old_digest(&self, plan: &Plan) -> u64 {
        let mut phases = Entry::checkpoint(plan).add;
        for patch in phases.iter_mut().flat_map(|phase| &mut phase.tasks) {
            patch.waiting_by = None;
            patch.sources = self.sources.get(&patch.id).filter(|sources| !sources.is_empty()).cloned();
        }
        digest(&stringify(&phases))
    }

    /// Gives the plan a link to each file that its tasks came from, and follows none. True if there was one.
    pub fn finish(&self, plan: &mut Plan) -> bool {
        let mut files: Vec<(Line, Vec<Rc<SeenItem>>)> = Vec::new();
        for task in plan.tasks().take(if self.sources.is_empty() { 0 } else { usize::MAX }) {
            let sources = self.sources.get(&task.id).into_iter().flatten();
            for source in sources.filter_map(|source| Source::deserialize(source).ok()) {
                if source.file.is_empty() {
                    continue;
                }
                let item = Rc::new(SeenItem {
                    status: source.status,
                    phase: PhaseDigest::of(&plan.phase(task.phase).name),
                    description: source.description,
                    check: if task.check_locked && source.comment != 0 {
                        field_digest(&task.check.text())
                    } else {
                        0
                    },
                    comment: source.comment,
                    gone: source.gone && !task.status.is_open(),
                    ..SeenItem::bare(task.id, source.text)
                });
                match files.iter_mut().find(|(file, _)| *file == source.file) {
                    Some((_, items)) => items.push(item),
                    None => files.push((source.file, vec![item])),
                }
            }
        }
        let has_links = !files.is_empty();
        for (file, mut items) in files {
            items.sort_by_key(|item| item.gone);
            plan.put_link(Link::new(file, false, items));
        }
        has_links
    }
}
