//! The one rule: what has changed in the file is taken, and otherwise the plan's value stands.

use super::pairing::phase_digests;
use crate::checklist::{Checklist, Dialect, Item, Tag};
use crate::json::{digest, is_default, stringify};
use crate::plan::{Draft, IdSet, SeenItem, Task, TaskId, field_digest};
use crate::refusal::Refusal;

/// How each item now reads. `task_of` gives the task of the item at a position, and items without one are left out.
pub fn as_seen(checklist: &Checklist, task_of: impl Fn(usize) -> Option<TaskId>) -> Vec<SeenItem> {
    let phases = phase_digests(checklist);
    let seen = |(at, item): (usize, &Item)| {
        let blocked_by = match checklist.dialect {
            Dialect::Editor => IdSet::from(item.tag.blocked_by.clone()),
            _ => item.blockers.iter().filter_map(|&blocker| task_of(blocker)).collect(),
        };
        Some(SeenItem {
            task: task_of(at)?,
            subject: item.subject.clone(),
            status: item.status,
            optional: item.optional,
            parent: item.parent.and_then(&task_of),
            phase: phases[item.section],
            blocked_by,
            description: field_digest(&item.description),
            check: field_digest(&item.check.text()),
            comment: if is_default(&item.tag) { 0 } else { digest(&stringify(&item.tag)) },
            gone: false,
        })
    };
    checklist.items.iter().enumerate().filter_map(seen).collect()
}

/// The task with every field in which `now` differs from `before`, but for its check and its place.
pub fn merged(before: &SeenItem, now: &SeenItem, item: &Item, draft: &Draft) -> Result<Task, Refusal> {
    let mut task = draft[now.task].clone();
    if before.subject != now.subject {
        task.subject = item.subject.clone();
    }
    if before.status != now.status {
        task.set_status(item.status);
    }
    if before.optional != now.optional {
        task.optional = item.optional;
    }
    if before.description != now.description {
        task.description = item.description.clone();
    }
    if before.blocked_by != now.blocked_by {
        let (removed, added) =
            (before.blocked_by.without(&now.blocked_by), now.blocked_by.without(&before.blocked_by));
        task.blocked_by = task.blocked_by.without(&removed).with(&added);
    }
    if before.comment != now.comment {
        take_comment(&mut task, &item.tag);
        task.metadata
            .check_limits()
            .map_err(|limit| Refusal::MetadataTooLarge { task: draft.mention(&task), limit })?;
    }
    Ok(task)
}

/// Most files hold none of these fields, so that one is missing says nothing.
fn take_comment(task: &mut Task, tag: &Tag) {
    task.note = tag.note.non_empty().unwrap_or(task.note.clone());
    task.owner = tag.owner.non_empty().unwrap_or(task.owner.clone());
    task.active_form = tag.active_form.non_empty().unwrap_or(task.active_form.clone());
    task.metadata = task.metadata.merged(&tag.metadata);
}
