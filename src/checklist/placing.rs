//! Where in the plan the new items and headings of a file go.

use std::collections::{HashMap, HashSet};

use super::Checklist;
use super::pairing::Matches;
use crate::plan::{Draft, PhaseId, Place, TaskId};
use crate::refusal::Refusal;
use crate::text::Line;
use crate::text::without_number;

/// Adds a task for each item that has none, and fills `tasks` with each item's task.
pub fn add_missing(
    checklist: &Checklist,
    file: &Line,
    matches: &Matches,
    draft: &mut Draft,
    tasks: &mut Vec<TaskId>,
) -> Result<(), Refusal> {
    let homes = section_phases(checklist, matches, draft);
    take_new_numbers(checklist, file, matches, &homes, draft)?;
    for (index, section) in checklist.sections.iter().enumerate() {
        let first = tasks.len();
        let count = checklist.items[first..].iter().take_while(|item| item.section == index).count();
        if count == 0 && section.is_declared {
            draft.ensure_phase(&section.name)?;
        }
        // A new item goes after the item before it, or else before the next one that the plan has.
        let is_anchor =
            |id: TaskId, draft: &Draft| draft[id].is_live() && Some(draft[id].phase) == homes[index];
        let known = &matches[first..first + count];
        let first_known = known.iter().flatten().copied().find(|&id| is_anchor(id, draft));
        let mut place: Option<Place> = first_known.map(|id| draft.place_of(id));
        for (item, &task) in checklist.items[first..].iter().zip(known) {
            let id = match (task, place) {
                (Some(id), _) => id,
                (None, Some(place)) => {
                    let id = draft.add(place.phase, item.subject.clone())?;
                    draft.move_to(id, place);
                    id
                }
                (None, None) => {
                    let phase = draft.ensure_phase(&section.name)?;
                    draft.add(phase, item.subject.clone())?
                }
            };
            if place.is_some() && is_anchor(id, draft) {
                place = Some(draft.place_after(id));
            }
            tasks.push(id);
        }
    }
    place_new_phases(checklist, &homes, draft)
}

/// The phase of each section: the one of its name or, where either has been renamed, the one that its tasks are in.
fn section_phases(checklist: &Checklist, matches: &Matches, draft: &Draft) -> Vec<Option<PhaseId>> {
    let mut homes = vec![None; checklist.sections.len()];
    for item in &checklist.items {
        homes[item.section] =
            homes[item.section].or_else(|| draft.phase_named(&checklist.sections[item.section].name));
    }
    let named: HashSet<PhaseId> = homes.iter().flatten().copied().collect();
    for (item, task) in checklist.items.iter().zip(matches) {
        let task = task.map(|id| &draft[id]).filter(|task| task.is_live() && !named.contains(&task.phase));
        homes[item.section] = homes[item.section].or(task.map(|task| task.phase));
    }
    homes
}

/// A phase follows its heading from `Phase 2: Build` to `Phase 3: Build`.
fn take_new_numbers(
    checklist: &Checklist,
    file: &Line,
    matches: &Matches,
    homes: &[Option<PhaseId>],
    draft: &mut Draft,
) -> Result<(), Refusal> {
    let mut names: HashMap<PhaseId, &Line> = HashMap::new();
    let mut taken: HashSet<&Line> = HashSet::new();
    for (item, task) in checklist.items.iter().zip(matches).filter(|(item, _)| !item.is_nested) {
        let Some(seen) = task.and_then(|id| draft[id].source_in(file)) else { continue };
        let Some(phase) = homes[item.section].map(|phase| draft.phase(phase)) else { continue };
        let heading = &checklist.sections[item.section].name;
        let is_numbered = without_number(&phase.name).len() < phase.name.len();
        let has_new_number =
            seen.under != item.under && is_numbered && without_number(&phase.name) == without_number(heading);
        if has_new_number
            && !names.contains_key(&phase.id)
            && !taken.contains(heading)
            && draft.phase_named(heading).is_none()
        {
            names.insert(phase.id, heading);
            taken.insert(heading);
        }
    }
    Ok(draft.rename_phases(&names)?)
}

/// A phase that was just added goes before that of the next section that the plan already had, if there is one.
fn place_new_phases(
    checklist: &Checklist,
    homes: &[Option<PhaseId>],
    draft: &mut Draft,
) -> Result<(), Refusal> {
    let mut goes_before: HashMap<PhaseId, usize> = HashMap::new();
    let mut next_known = None;
    for (section, home) in checklist.sections.iter().zip(homes).rev() {
        let added = draft.phase_named(&section.name).filter(|&phase| draft.is_new_phase(phase));
        match (home, added, next_known) {
            (Some(phase), _, _) => next_known = Some(draft.phase(*phase).index),
            (None, Some(phase), Some(index)) => {
                goes_before.insert(phase, index);
            }
            _ => {}
        }
    }
    if goes_before.is_empty() {
        return Ok(());
    }
    let mut headings = draft.headings();
    headings.sort_by_key(|heading| match goes_before.get(&heading.phase) {
        Some(&index) => (index, false),
        None => (draft.phase(heading.phase).index, true),
    });
    Ok(draft.arrange_phases(&headings)?)
}
