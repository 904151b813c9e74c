//! Which task each item of a file is.

use crate::align::{Entry, align, pair_equal};
use crate::checklist::{Checklist, Item};
use crate::plan::{Link, PhaseDigest, Plan, SeenItem, Task, TaskId, field_digest};
use crate::text::without_number;

/// What an item was before.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// It is this item of the base, which stood at this position.
    Seen(usize, &'a SeenItem),
    /// It is a task that the plan had apart from the file.
    Adopted(TaskId),
    New,
}

impl Origin<'_> {
    pub fn task(self) -> Option<TaskId> {
        match self {
            Self::Seen(_, seen) => Some(seen.task),
            Self::Adopted(task) => Some(task),
            Self::New => None,
        }
    }
}

/// The origin of each item. One that the base lacks adopts a task of no file that has its phase and subject, if that
/// `fits` it.
pub fn origins<'a>(
    checklist: &Checklist,
    base: &'a Link,
    plan: &Plan,
    fits: impl Fn(&Task, &Item) -> bool,
) -> Vec<Origin<'a>> {
    let origin = |old: Option<usize>| old.map_or(Origin::New, |at| Origin::Seen(at, &base.items()[at]));
    let mut origins: Vec<Origin> = aligned(checklist, base).into_iter().map(origin).collect();
    let unknown: Vec<usize> = (0..origins.len()).filter(|&at| matches!(origins[at], Origin::New)).collect();
    if unknown.is_empty() {
        return origins;
    }
    let mut free = plan.list_tasks();
    free.retain(|task| base.position(task.id).is_none() && !plan.is_linked(task.id));
    for (at, task) in unknown.iter().zip(namesakes(checklist, &unknown, &free, plan)) {
        if let Some(task) = task.filter(|task| fits(task, &checklist.items[*at])) {
            origins[*at] = Origin::Adopted(task.id);
        }
    }
    origins
}

/// For the item at each of `positions`, the one of `tasks` that has its phase and subject.
pub fn namesakes<'a>(
    checklist: &Checklist,
    positions: &[usize],
    tasks: &[&'a Task],
    plan: &Plan,
) -> Vec<Option<&'a Task>> {
    let phases: Vec<_> = checklist.sections.iter().map(|section| plan.phase_named(&section.phase)).collect();
    let in_phase = |phase: Option<_>| (phase.map_or(u64::MAX, |phase| plan.phase(phase).index as u64), 0);
    let of_task = |task: &&'a Task| Entry {
        text: &task.subject,
        is_open: task.status.is_open(),
        under: in_phase(Some(task.phase)),
        details: 0,
    };
    let old: Vec<Entry> = tasks.iter().map(of_task).collect();
    let items = positions.iter().map(|&at| &checklist.items[at]);
    let new: Vec<Entry> = items
        .map(|item| Entry {
            text: &item.subject,
            is_open: item.status.is_open(),
            under: in_phase(phases[item.section]),
            details: 0,
        })
        .collect();
    pair_equal(&old, &new).into_iter().map(|at| Some(tasks[at?])).collect()
}

/// Whether the checklist is the file of `link` under another name.
pub fn has_most_items_of(checklist: &Checklist, link: &Link) -> bool {
    let kept = aligned(checklist, link).into_iter().flatten().filter(|&at| at < link.present().len());
    kept.count() * 2 > link.present().len()
}

pub fn phase_digests(checklist: &Checklist) -> Vec<PhaseDigest> {
    checklist.sections.iter().map(|section| PhaseDigest::of(&section.phase)).collect()
}

fn aligned(checklist: &Checklist, base: &Link) -> Vec<Option<usize>> {
    if base.items().is_empty() {
        return vec![None; checklist.items.len()];
    }
    let under = |phase: PhaseDigest, parent: Option<&str>| {
        let parent = field_digest(without_number(parent.unwrap_or_default()));
        (u64::from(phase.0) ^ parent, u64::from(phase.1) ^ parent)
    };
    let mut old = Vec::with_capacity(base.items().len());
    for seen in base.items() {
        let parent = seen.parent.and_then(|parent| base.item(parent)).map(|parent| &*parent.subject);
        old.push(Entry {
            text: &seen.subject,
            is_open: seen.status.is_open(),
            under: under(seen.phase, parent),
            details: seen.description ^ seen.check,
        });
    }
    let phases = phase_digests(checklist);
    let mut new = Vec::with_capacity(checklist.items.len());
    for item in &checklist.items {
        let parent = item.parent.map(|parent| &*checklist.items[parent].subject);
        new.push(Entry {
            text: &item.subject,
            is_open: item.status.is_open(),
            under: under(phases[item.section], parent),
            details: field_digest(&item.description) ^ field_digest(&item.check.text()),
        });
    }
    align(&old, base.present().len(), &new)
}
