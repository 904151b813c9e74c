//! What a call says of how tasks stand to each other: dependencies and places.

use std::collections::HashMap;

use super::find::{is_in_phase, likely_tasks, task_by_id, task_by_name};
use crate::call::{Fields, Links};
use crate::plan::{Destination, Draft, IdSet, TaskId};
use crate::refusal::{PlaceError, Refusal};
use crate::text::Line;

/// What the ids and names in a call mean.
pub(super) enum Names {
    OfPlan,
    /// In `todos`: a label first, and never a task of an earlier list.
    OfList {
        labels: HashMap<Line, TaskId>,
        shared: HashMap<Line, Vec<TaskId>>,
    },
}

impl Names {
    fn by_id(&self, id: TaskId, draft: &Draft) -> Result<TaskId, Refusal> {
        let Self::OfList { labels, .. } = self else { return Ok(task_by_id(draft, id)?.id) };
        let label = Line::new(&id.get().to_string());
        self.expect_unshared(&label, draft)?;
        by_label(&label, labels, draft)
    }

    fn by_name(&self, name: &Line, draft: &Draft) -> Result<TaskId, Refusal> {
        let Self::OfList { labels, .. } = self else {
            return Ok(task_by_name(draft, name, &Line::default())?.id);
        };
        self.expect_unshared(name, draft)?;
        match task_by_name(draft, name, &Line::default()) {
            Ok(task) if !labels.contains_key(name) && task.list == draft.list().number => Ok(task.id),
            _ => by_label(name, labels, draft),
        }
    }

    fn expect_unshared(&self, label: &Line, draft: &Draft) -> Result<(), Refusal> {
        if let Self::OfList { shared, .. } = self
            && let Some(ids) = shared.get(label)
        {
            let matches = ids.iter().map(|&id| draft.mention(&draft[id])).collect();
            return Err(Refusal::Ambiguous { name: label.clone(), matches });
        }
        Ok(())
    }
}

/// The task with this label, or else the task of the current list with this id.
pub(super) fn by_label(
    label: &Line,
    labels: &HashMap<Line, TaskId>,
    draft: &Draft,
) -> Result<TaskId, Refusal> {
    labelled(label, labels, draft).ok_or_else(|| {
        let mut near = likely_tasks(draft);
        near.retain(|task| draft[task.id].list == draft.list().number);
        Refusal::UnknownLabel { label: label.clone(), near }
    })
}

/// The same, where there need be none.
pub(super) fn labelled(label: &Line, labels: &HashMap<Line, TaskId>, draft: &Draft) -> Option<TaskId> {
    let is_listed = |&id: &TaskId| draft.task(id).is_some_and(|task| task.list == draft.list().number);
    labels.get(label).copied().or_else(|| TaskId::parse(label).filter(is_listed))
}

/// The links of `fields`, with every name looked up and every id known to exist.
pub(super) fn resolve(fields: &Fields, names: &Names, draft: &Draft) -> Result<Links<TaskId>, Refusal> {
    let (ids, named) = (&fields.by_id, &fields.by_name);
    let all = |ids: &[TaskId], named: &[Line]| {
        let by_id = ids.iter().map(|&id| names.by_id(id, draft));
        by_id.chain(named.iter().map(|name| names.by_name(name, draft))).collect::<Result<Vec<_>, _>>()
    };
    // An id that points nowhere can still be taken out.
    let mut remove_blocked_by = all(&[], &named.remove_blocked_by)?;
    for &id in &ids.remove_blocked_by {
        remove_blocked_by.push(if matches!(names, Names::OfPlan) { id } else { names.by_id(id, draft)? });
    }
    Ok(Links {
        blocked_by: all(&ids.blocked_by, &named.blocked_by)?,
        add_blocked_by: all(&ids.add_blocked_by, &named.add_blocked_by)?,
        remove_blocked_by,
        blocks: all(&ids.blocks, &named.blocks)?,
        add_blocks: all(&ids.add_blocks, &named.add_blocks)?,
        remove_blocks: all(&ids.remove_blocks, &named.remove_blocks)?,
        parent: all(ids.parent.as_slice(), named.parent.as_slice())?.pop(),
        before: all(ids.before.as_slice(), named.before.as_slice())?.pop(),
        after: all(ids.after.as_slice(), named.after.as_slice())?.pop(),
    })
}

/// The blockers of a task that had `old`.
pub(super) fn blockers(links: &Links<TaskId>, old: &IdSet) -> IdSet {
    let set = |ids: &[TaskId]| IdSet::from(ids.to_vec());
    let base = if links.blocked_by.is_empty() { old.clone() } else { set(&links.blocked_by) };
    base.without(&set(&links.remove_blocked_by)).with(&set(&links.add_blocked_by))
}

/// Where `parent`, `before` or `after` puts `task`, which must be in `phase` if that is given.
pub(super) fn destination(
    links: &Links<TaskId>,
    task: Option<TaskId>,
    phase: &Line,
    draft: &Draft,
) -> Result<Option<Destination>, Refusal> {
    let (anchor, destination) = match (links.before, links.after, links.parent) {
        (Some(id), ..) => (&draft[id], Destination::Before(id)),
        (_, Some(id), _) => (&draft[id], Destination::After(id)),
        (.., Some(id)) => (&draft[id], Destination::LastUnder(id)),
        _ => return Ok(None),
    };
    let refuse = |problem| Err(Refusal::BadPlace { anchor: draft.mention(anchor), problem });
    if Some(anchor.id) == task {
        return refuse(PlaceError::Itself);
    }
    if !anchor.is_live() {
        return refuse(PlaceError::Deleted);
    }
    if !phase.is_empty() && !is_in_phase(draft, anchor, phase) {
        return refuse(PlaceError::NotIn(phase.clone()));
    }
    if destination == Destination::LastUnder(anchor.id) {
        let is_there = task.is_some_and(|id| draft[id].parent == Some(anchor.id));
        return Ok(Some(destination).filter(|_| !is_there));
    }
    match links.parent {
        // Right after its parent is where a first sub-task stands.
        Some(parent) if destination == Destination::After(parent) => {
            return Ok(Some(Destination::FirstUnder(parent)));
        }
        Some(parent) if anchor.parent != Some(parent) => return refuse(PlaceError::NotUnder(parent)),
        _ => {}
    }
    if links.before.is_some() && links.after.is_some() {
        let mut earlier = draft.earlier_in_phase(anchor.id);
        let neighbour =
            earlier.find(|other| Some(other.id) != task && other.is_live() && other.parent == anchor.parent);
        if neighbour.map(|neighbour| neighbour.id) != links.after {
            return refuse(PlaceError::TwoPlaces);
        }
    }
    Ok(Some(destination))
}
