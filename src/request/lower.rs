//! Carries a [`Write`] out on a draft. The rules are checked afterwards, on the plan that it leaves.

use std::collections::{BTreeMap, BTreeSet};

use super::find::{existing_phase, find_task};
use super::merge::Merge;
use super::offer::offer;
use super::{Edit, Group, Mode, Target, Values, Write};
use crate::plan::{ANY_PHASE, Draft, Line, Mention, PhaseId, Plan, Status, TaskId, id_set};
use crate::refusal::Refusal;

/// Values, with the task that they turned out to be for.
type Resolved = (TaskId, Values);

pub fn lower(write: Write, draft: &mut Draft) -> Result<(), Refusal> {
    let Write { mode, groups, edits, working_on } = write;
    match (mode, draft.overall().all.open()) {
        (Mode::Replace, _) | (Mode::ReplaceIfIdle, 0) => draft.replace(Plan::default()),
        (Mode::ReplaceIfIdle, open) => return Err(Refusal::SetOrAdd(open)),
        _ => {}
    }

    let mut merge = (mode == Mode::Merge).then(|| Merge::new(draft, &groups));
    let mut resolved = Vec::new();
    for group in groups {
        add_group(group, merge.as_mut(), &mut resolved, draft)?;
    }
    resolve(edits, mode, &mut resolved, draft)?;

    let reopened = (mode == Mode::Update).then(|| first_reopened(&resolved, draft)).flatten();
    if let Some(label) = working_on {
        label_what_starts(&label, &mut resolved, draft);
    }
    // Every name is looked up before any task changes, so the order of the edits does not matter.
    let blockers =
        resolved.iter().map(|(_, values)| Blockers::find(values, draft)).collect::<Result<Vec<_>, _>>()?;
    for ((id, values), blockers) in resolved.into_iter().zip(blockers) {
        edit(id, values, blockers, draft)?;
    }

    // The draft now holds what the caller wanted, so it can be offered back as a call that works.
    if let Some(task) = reopened {
        return Err(Refusal::Completed { task, offer: offer(draft) });
    }
    merge.map_or(Ok(()), |merge| merge.finish(draft))
}

fn add_group(
    Group { phase, tasks }: Group,
    mut merge: Option<&mut Merge>,
    resolved: &mut Vec<Resolved>,
    draft: &mut Draft,
) -> Result<(), Refusal> {
    let phase = phase_for(phase, draft)?;
    for task in tasks {
        let id = match merge.as_mut().and_then(|merge| merge.claim(&task.subject)) {
            Some(id) => id,
            None => draft.add(phase, task.subject)?,
        };
        if let Some(given) = task.id.filter(|&given| given != id) {
            return Err(Refusal::ForeignId { given, task: draft.mention(find_task(draft, &id.into())?) });
        }
        if task.values != Values::default() {
            resolved.push((id, task.values));
        }
    }
    Ok(())
}

fn phase_for(name: Option<Line>, draft: &mut Draft) -> Result<PhaseId, Refusal> {
    let existing = name.as_ref().map_or_else(|| draft.current_phase(), |name| existing_phase(draft, name));
    existing.map_or_else(|| Ok(draft.ensure_phase(&name.unwrap_or_default())?), Ok)
}

fn resolve(edits: Vec<Edit>, mode: Mode, resolved: &mut Vec<Resolved>, plan: &Plan) -> Result<(), Refusal> {
    let first_status =
        |(id, values): &Resolved| Some((*id, values.status.filter(|&status| status != Status::Pending)?));
    let first_statuses: BTreeMap<_, _> = resolved.iter().filter_map(first_status).collect();
    let mut seen = BTreeSet::new();
    for Edit { mut target, mut values } in edits {
        // Only `update` with an id renames. Elsewhere a subject says which task is meant.
        if (mode != Mode::Update || target.id.is_none())
            && let Some(subject) = values.subject.take()
        {
            target = Target { name: Some(subject), ..find_task(plan, &target)?.id.into() };
        }
        let task = find_task(plan, &target)?;
        let contradicts =
            first_statuses.get(&task.id).zip(values.status).is_some_and(|(first, now)| *first != now);
        if !seen.insert(task.id) || contradicts {
            return Err(Refusal::Repeated(plan.mention(task)));
        }
        resolved.push((task.id, values));
    }
    Ok(())
}

fn first_reopened(edits: &[Resolved], plan: &Plan) -> Option<Mention> {
    let leaves = |status| !matches!(status, Status::Completed | Status::Deleted);
    let moved = edits.iter().filter(|(_, values)| values.status.is_some_and(leaves));
    moved
        .filter_map(|&(id, _)| plan.task(id))
        .find(|task| task.status == Status::Completed)
        .map(|t| plan.mention(t))
}

/// Where the call starts nothing, the label is for the task that stays in progress.
fn label_what_starts(label: &Line, edits: &mut Vec<Resolved>, plan: &Plan) {
    let starts = |values: &Values| values.status == Some(Status::InProgress);
    if edits.iter().any(|(_, values)| starts(values)) {
        for (_, values) in edits.iter_mut().filter(|(_, values)| starts(values)) {
            values.active_form.get_or_insert_with(|| label.clone());
        }
        return;
    }
    let moved: BTreeSet<_> =
        edits.iter().filter(|(_, values)| values.status.is_some()).map(|edit| edit.0).collect();
    let staying = plan.listed(Status::InProgress, ANY_PHASE).find(|task| !moved.contains(&task.id));
    edits.extend(
        staying.map(|task| (task.id, Values { active_form: Some(label.clone()), ..Values::default() })),
    );
}

struct Blockers {
    replace: Vec<TaskId>,
    add: Vec<TaskId>,
    remove: BTreeSet<TaskId>,
}

impl Blockers {
    fn find(values: &Values, plan: &Plan) -> Result<Self, Refusal> {
        let id = |target: &Target| find_task(plan, target).map(|task| task.id);
        Ok(Self {
            replace: values.blocked_by.iter().map(id).collect::<Result<_, _>>()?,
            add: values.add_blocked_by.iter().map(id).collect::<Result<_, _>>()?,
            // An id that points nowhere can still be taken out.
            remove: (values.remove_blocked_by.iter())
                .map(|target| target.id.map_or_else(|| id(target), Ok))
                .collect::<Result<_, _>>()?,
        })
    }

    fn over(self, old: &[TaskId]) -> Vec<TaskId> {
        let mut ids = if self.replace.is_empty() { old.to_vec() } else { self.replace };
        ids.retain(|id| !self.remove.contains(id));
        ids.extend(self.add);
        ids
    }
}

fn edit(id: TaskId, values: Values, blockers: Blockers, draft: &mut Draft) -> Result<(), Refusal> {
    let old = find_task(draft, &id.into())?;
    let mut task = old.clone();
    if let Some(status) = values.status.filter(|&status| status != old.status) {
        task = task.moved_to(status);
    }
    task.subject = values.subject.unwrap_or(task.subject);
    task.description = values.description.unwrap_or(task.description);
    task.active_form = values.active_form.unwrap_or(task.active_form);
    task.owner = values.owner.unwrap_or(task.owner);
    task.blocked_by = id_set(blockers.over(&old.blocked_by));
    if let Some(update) = values.metadata {
        task.metadata = task.metadata.merged(update);
    }
    if task == *old {
        return Ok(());
    }
    if !old.is_live() {
        return Err(Refusal::Deleted(draft.mention(old)));
    }
    draft.put(task);
    Ok(())
}
