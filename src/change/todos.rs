//! The whole list sent again as `todos`: which of its items the plan already has, and the order that they take.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Nest;
use super::edits::Edits;
use super::find::{expect_name, mentions};
use super::links::{Names, by_label, labelled};
use super::past::{Likeness, PastTasks};
use crate::call::Todo;
use crate::plan::{Destination, Draft, PhaseId, Status, Task, TaskId, in_order_already};
use crate::refusal::Refusal;
use crate::text::{Line, fold};

pub(super) fn merge(
    items: &[Todo],
    is_partial: bool,
    working_on: &Line,
    draft: &mut Draft,
) -> Result<(), Refusal> {
    let matches = match_items(items, is_partial, draft)?;
    let matched: BTreeSet<TaskId> = matches.iter().flatten().copied().collect();
    let mut left_out: Vec<&Task> = draft.open_tasks().filter(|task| !matched.contains(&task.id)).collect();
    let is_whole_list = left_out.is_empty();
    // The model need not write a followed file out again.
    left_out.retain(|task| draft.followed_file_of(task.id).is_none());
    if !left_out.is_empty() && !is_partial {
        // One task that is missing while its label has other words was reworded, not left out.
        if let [task] = left_out[..]
            && !task.label.is_empty()
            && !matched.is_empty()
            && let Some((item, _)) =
                items.iter().zip(&matches).find(|(item, id)| id.is_none() && item.id == task.label)
        {
            expect_name(draft, task, &item.content)?;
        }
        return Err(Refusal::LeftOut(mentions(draft, left_out)));
    }

    if matches.contains(&None) {
        draft.begin_job();
    }
    let ids = add_missing(items, &matches, draft)?;
    let mut nest = Nest::default();
    for (item, &id) in items.iter().zip(&ids) {
        if let Some(parent) =
            nest.parent_of(id, item.depth).filter(|&parent| draft[id].parent != Some(parent))
        {
            draft.place(id, Destination::LastUnder(parent))?;
        }
    }
    // Part of a list says nothing of the order of the whole.
    if is_whole_list {
        take_order(&ids, draft)?;
    }
    let labels = store_labels(items, &ids, draft);
    let mut edits = Edits::new(true, working_on);
    for (item, &id) in items.iter().zip(&ids) {
        // A deleted task that is sent again as given up is as it should be.
        if draft[id].is_live() || !item.fields.status.is_some_and(Status::is_dropped) {
            edits.push_for_id(id, &item.fields, draft)?;
        }
    }
    edits.apply(&Names::OfList { labels, shared: shared_labels(items, &ids) }, draft)
}

/// The labels that several items have, with their tasks.
fn shared_labels(items: &[Todo], ids: &[TaskId]) -> HashMap<Line, Vec<TaskId>> {
    let mut tasks: HashMap<Line, Vec<TaskId>> = HashMap::new();
    for (item, &id) in items.iter().zip(ids).filter(|(item, _)| !item.id.is_empty()) {
        tasks.entry(item.id.clone()).or_default().push(id);
    }
    tasks.retain(|_, ids| ids.len() > 1);
    tasks
}

fn is_open(item: &Todo) -> bool {
    item.fields.status.is_none_or(Status::is_open)
}

/// For each item, the task that it is. `None` for a new one.
fn match_items(items: &[Todo], is_partial: bool, draft: &Draft) -> Result<Vec<Option<TaskId>>, Refusal> {
    let labels = stored_labels(draft);
    let mut matches = vec![None; items.len()];
    let mut taken: BTreeSet<TaskId> = BTreeSet::new();
    let mut by_subject: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, item) in items.iter().enumerate() {
        // A whole list may count in its own way. In part of one, only the id tells namesakes apart.
        let id = if is_partial { labelled(&item.id, &labels, draft) } else { labels.get(&item.id).copied() };
        match id.map(|id| &draft[id]).filter(|task| task.is_live()) {
            _ if item.content.is_empty() => matches[at] = Some(by_label(&item.id, &labels, draft)?),
            Some(task) if task.subject == item.content && !taken.contains(&task.id) => {
                matches[at] = Some(task.id)
            }
            _ => by_subject.entry(fold(&item.content)).or_default().push(at),
        }
        taken.extend(matches[at]);
    }

    let mut namesakes: HashMap<String, Vec<&Task>> = HashMap::new();
    if !by_subject.is_empty() {
        for task in draft.list_tasks().into_iter().filter(|task| !taken.contains(&task.id)) {
            namesakes.entry(fold(&task.subject)).or_default().push(task);
        }
    }
    let mut past = PastTasks::default();
    for (subject, mut positions) in by_subject {
        let tasks = namesakes.remove(&subject).unwrap_or_default();
        let open: Vec<&Task> = tasks.iter().copied().filter(|task| task.status.is_open()).collect();
        if is_partial && open.len() > positions.len() {
            let name = items[positions[0]].content.clone();
            return Err(Refusal::Ambiguous { name, matches: mentions(draft, open) });
        }
        let mut surplus = surplus_of_closed(&positions, &tasks, items);
        for likeness in [Likeness::SameStatus, Likeness::AnyStatus] {
            for &at in &positions {
                if surplus > 0 && matches[at].is_none() && !is_open(&items[at]) {
                    matches[at] = past.take(&items[at], likeness, draft);
                    surplus -= usize::from(matches[at].is_some());
                }
            }
        }
        positions.retain(|&at| matches[at].is_none());
        if !positions.is_empty() {
            pair_up(&positions, tasks, items, &mut matches);
        }
    }

    let brings_new_work = matches.contains(&None);
    for (item, task) in items.iter().zip(&mut matches) {
        if draft.progress().open() == 0 && brings_new_work && is_open(item) && !item.content.is_empty() {
            *task = None;
        }
        // In part of a list, a known label with other words may be a new task or a new subject.
        if let Some(&id) = labels.get(&item.id)
            && is_partial
            && task.is_none()
            && draft[id].status.is_open()
        {
            expect_name(draft, &draft[id], &item.content)?;
        }
    }
    Ok(matches)
}

/// How many of the items at `positions` are closed ones that the current list's `tasks` cannot account for.
///
/// So of `[x] Test, [ ] Test`, the first is of the past if the list's one Test is open, and not if it is closed.
fn surplus_of_closed(positions: &[usize], tasks: &[&Task], items: &[Todo]) -> usize {
    let closed_items = positions.iter().filter(|&&at| !is_open(&items[at])).count();
    let closed_tasks = tasks.iter().filter(|task| !task.status.is_open()).count();
    positions.len().saturating_sub(tasks.len()).min(closed_items.saturating_sub(closed_tasks))
}

/// Pairs the items at `positions` with `tasks`, all of one folded subject: exact matches first, and then in order.
fn pair_up(positions: &[usize], mut tasks: Vec<&Task>, items: &[Todo], matches: &mut [Option<TaskId>]) {
    // Where the plan has more namesakes than were sent, the open ones are meant.
    if tasks.len() > positions.len() {
        let is_sent = |task: &Task| positions.len() > 1 || items[positions[0]].content == task.subject;
        let mut ranked = tasks.clone();
        ranked.sort_by_key(|task| (!task.status.is_open(), !is_sent(task)));
        let meant: BTreeSet<TaskId> = ranked.iter().take(positions.len()).map(|task| task.id).collect();
        tasks.retain(|task| meant.contains(&task.id));
    }
    let mut exact: HashMap<&Line, Vec<TaskId>> = HashMap::new();
    for task in tasks.iter().rev() {
        exact.entry(&task.subject).or_default().push(task.id);
    }
    for &at in positions {
        matches[at] = exact.get_mut(&items[at].content).and_then(Vec::pop);
    }
    let mut rest: Vec<TaskId> = exact.into_values().flatten().collect();
    rest.sort_by_key(|&id| std::cmp::Reverse(id));
    for &at in positions {
        if matches[at].is_none() {
            matches[at] = rest.pop();
        }
    }
}

fn stored_labels(draft: &Draft) -> HashMap<Line, TaskId> {
    let labelled = draft.list_tasks().into_iter().filter(|task| !task.label.is_empty());
    labelled.map(|task| (task.label.clone(), task.id)).collect()
}

/// Every item's task. A new one joins the phase of the item before it.
fn add_missing(
    items: &[Todo],
    matches: &[Option<TaskId>],
    draft: &mut Draft,
) -> Result<Vec<TaskId>, Refusal> {
    let in_open_list = |id: TaskId, draft: &Draft| draft.is_in_open_list(&draft[id]);
    let first_known = matches.iter().flatten().find(|&&id| in_open_list(id, draft));
    let mut phase = first_known.map(|&id| draft[id].phase).or(draft.current_phase());
    let mut ids = Vec::with_capacity(items.len());
    for (item, &task) in items.iter().zip(matches) {
        let id = match (task, phase) {
            (Some(id), _) => id,
            (None, Some(phase)) => draft.add(phase, item.content.clone())?,
            (None, None) => {
                let unnamed = draft.ensure_phase(&Line::default())?;
                draft.add(unnamed, item.content.clone())?
            }
        };
        if task.is_none() || in_open_list(id, draft) {
            phase = Some(draft[id].phase);
        }
        ids.push(id);
    }
    Ok(ids)
}

/// Gives the current list's tasks the order of `ids` among their siblings, in as few moves as can be.
fn take_order(ids: &[TaskId], draft: &mut Draft) -> Result<(), Refusal> {
    let mut siblings: BTreeMap<(PhaseId, Option<TaskId>), Vec<TaskId>> = BTreeMap::new();
    for &id in ids.iter().filter(|&&id| draft[id].is_live() && draft[id].list == draft.list().number) {
        siblings.entry((draft[id].phase, draft[id].parent)).or_default().push(id);
    }
    for ids in siblings.into_values() {
        // Among equally short ways, new tasks move rather than old ones.
        let old: Vec<TaskId> = ids.iter().copied().filter(|&id| !draft.is_new(id)).collect();
        let positions: Vec<_> = old.iter().map(|&id| draft.position(id)).collect();
        let staying = old.iter().zip(in_order_already(&positions)).filter(|(_, stays)| *stays);
        let staying: Vec<TaskId> = staying.map(|(&id, _)| id).collect();
        let Some(&first) = staying.first() else { continue };

        let mut staying = staying.into_iter().peekable();
        let mut destination = Destination::Before(first);
        for id in ids {
            if staying.next_if_eq(&id).is_none() {
                draft.place(id, destination)?;
            }
            destination = Destination::After(id);
        }
    }
    Ok(())
}

/// Stores the items' labels, each on one task of the current list, and returns all that the list now has.
fn store_labels(items: &[Todo], ids: &[TaskId], draft: &mut Draft) -> HashMap<Line, TaskId> {
    let mut labels = stored_labels(draft);
    for (item, &id) in items.iter().zip(ids) {
        if item.id.is_empty() || item.content.is_empty() || !draft[id].is_live() {
            continue;
        }
        if let Some(other) = labels.insert(item.id.clone(), id)
            && other != id
            && draft[other].label == item.id
        {
            draft.edit(other, |task| task.label = Line::default());
        }
        if draft[id].label != item.id {
            draft.edit(id, |task| task.label = item.id.clone());
        }
    }
    labels
}
