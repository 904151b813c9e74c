//! The merge of phases, order and nesting. An item that has moved in the file moves its task, and no other task moves.

use std::collections::{HashMap, HashSet};

use super::pairing::{Origin, phase_digests};
use crate::checklist::Checklist;
use crate::plan::{
    Destination, Draft, Heading, Link, PhaseDigest, PhaseId, TaskId, Violation, in_order_already,
};
use crate::text::Line;

/// The items that are under one parent or, having none, in one phase.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Siblings {
    Under(usize),
    In(PhaseId),
}

pub struct Layout<'a> {
    pub checklist: &'a Checklist,
    pub origins: &'a [Origin<'a>],
    pub base: &'a Link,
    /// The phases of the base, in its order.
    pub phases_before: Vec<PhaseDigest>,
}

/// The sections that are phases, in order.
pub fn phase_sections(checklist: &Checklist) -> impl Iterator<Item = usize> {
    let has_items = |at: usize| checklist.items.binary_search_by_key(&at, |item| item.section).is_ok();
    (0..checklist.sections.len()).filter(move |&at| checklist.sections[at].is_declared || has_items(at))
}

impl Layout<'_> {
    /// Adds the new tasks and moves the others. Fills `tasks` with each item's task, and returns the phases of the text.
    pub fn take(&self, draft: &mut Draft, tasks: &mut Vec<TaskId>) -> Result<HashSet<PhaseId>, Violation> {
        let digests = phase_digests(self.checklist);
        let homes = self.take_headings(&digests, draft)?;
        let items = &self.checklist.items;
        let siblings: Vec<Siblings> = items
            .iter()
            .map(|item| item.parent.map_or(Siblings::In(homes[&item.section]), Siblings::Under))
            .collect();
        let stays = self.staying(&siblings, &digests, draft);

        let is_among = |group: Siblings, id: TaskId, draft: &Draft| match group {
            Siblings::Under(parent) => {
                draft[id].parent.is_some() && draft[id].parent == self.origins[parent].task()
            }
            Siblings::In(phase) => draft[id].parent.is_none() && draft[id].phase == phase,
        };
        // Where the next of each group goes: after the last that was seen, or before the first that stays.
        let mut next: HashMap<Siblings, Destination> = HashMap::new();
        for at in (0..items.len()).rev().filter(|&at| stays[at]) {
            if let Some(id) = self.origins[at].task().filter(|&id| is_among(siblings[at], id, draft)) {
                next.insert(siblings[at], Destination::Before(id));
            }
        }
        for (at, item) in items.iter().enumerate() {
            let (group, known) = (siblings[at], self.origins[at].task());
            let (phase, end) = match group {
                Siblings::Under(parent) => {
                    (draft[tasks[parent]].phase, Destination::LastUnder(tasks[parent]))
                }
                Siblings::In(phase) => (phase, Destination::LastIn(phase)),
            };
            let id = known.map_or_else(|| draft.add(phase, item.subject.clone()), Ok)?;
            tasks.push(id);
            let is_there = known.is_some() && is_among(group, id, draft);
            if !stays[at] && (!is_there || next.contains_key(&group)) {
                place(id, next.get(&group).copied().unwrap_or(end), draft)?;
            }
            if !stays[at] || is_there {
                next.insert(group, Destination::After(id));
            }
        }
        Ok(homes.into_values().collect())
    }

    /// For each item, whether it has kept its parent, its phase and its order among its siblings.
    fn staying(&self, siblings: &[Siblings], digests: &[PhaseDigest], draft: &Draft) -> Vec<bool> {
        let mut groups: HashMap<Siblings, Vec<(usize, usize)>> = HashMap::new();
        for (at, item) in self.checklist.items.iter().enumerate() {
            let Origin::Seen(was_at, seen) = self.origins[at] else { continue };
            let has_same_siblings = match siblings[at] {
                Siblings::Under(parent) => {
                    seen.parent.is_some() && seen.parent == self.origins[parent].task()
                }
                Siblings::In(phase) => {
                    seen.parent.is_none()
                        && (seen.phase == digests[item.section] || draft[seen.task].phase == phase)
                }
            };
            if has_same_siblings && !seen.gone {
                groups.entry(siblings[at]).or_default().push((was_at, at));
            }
        }
        let mut stays = vec![false; siblings.len()];
        for group in groups.values() {
            for (&(_, at), is_in_order) in group.iter().zip(in_order_already(group)) {
                stays[at] = is_in_order;
            }
        }
        stays
    }

    /// Renames, adds and orders phases, and returns the phase of each section that is one.
    fn take_headings(
        &self,
        digests: &[PhaseDigest],
        draft: &mut Draft,
    ) -> Result<HashMap<usize, PhaseId>, Violation> {
        let sections = &self.checklist.sections;
        let mut homes: HashMap<usize, PhaseId> = HashMap::new();
        for at in phase_sections(self.checklist) {
            let name = &sections[at].phase;
            homes.extend(
                draft
                    .phase_named(name)
                    .filter(|&phase| draft.phase(phase).name == *name)
                    .map(|phase| (at, phase)),
            );
        }

        // A heading that is no phase of the plan is that of its tasks, renamed on one side or the other.
        let in_text: HashSet<PhaseDigest> = phase_sections(self.checklist).map(|at| digests[at]).collect();
        let mut taken: HashSet<PhaseId> = homes.values().copied().collect();
        let mut new_names: HashMap<PhaseId, &Line> = HashMap::new();
        let mut given: HashSet<&Line> = HashSet::new();
        for (item, origin) in self.checklist.items.iter().zip(self.origins) {
            let (Origin::Seen(_, seen), None) = (origin, homes.get(&item.section)) else { continue };
            let (phase, name) = (draft[seen.task].phase, &sections[item.section].phase);
            let is_same_heading = seen.phase == digests[item.section];
            let has_its_old_name = PhaseDigest::of(&draft.phase(phase).name) == seen.phase;
            let may_be_renamed = has_its_old_name && !in_text.contains(&seen.phase) && !given.contains(name);
            if seen.gone || !(is_same_heading || may_be_renamed) || !taken.insert(phase) {
                continue;
            }
            if is_same_heading {
                homes.insert(item.section, phase);
            } else if !self.is_shared(phase, draft) {
                homes.insert(item.section, phase);
                new_names.insert(phase, name);
                given.insert(name);
            }
        }
        draft.rename_phases(&new_names)?;

        let (mut order, mut phases_now) = (Vec::new(), Vec::new());
        for at in phase_sections(self.checklist) {
            let phase =
                homes.get(&at).map_or_else(|| draft.ensure_phase(&sections[at].phase), |&phase| Ok(phase))?;
            homes.insert(at, phase);
            order.push(phase);
            phases_now.push(digests[at]);
        }
        phases_now.dedup();
        if phases_now != self.phases_before {
            take_order(order, draft)?;
        }
        Ok(homes)
    }

    /// Whether the phase also holds another file's tasks, which must keep its name.
    fn is_shared(&self, phase: PhaseId, draft: &Draft) -> bool {
        draft.tasks_in(phase).any(|task| self.base.position(task.id).is_none() && draft.is_linked(task.id))
    }
}

/// Puts these phases in this order, on the spots that they have among the others.
fn take_order(mut phases: Vec<PhaseId>, draft: &mut Draft) -> Result<(), Violation> {
    let mut members = HashSet::new();
    phases.retain(|&phase| members.insert(phase));
    let mut headings = draft.headings();
    for (spot, phase) in headings.iter_mut().filter(|heading| members.contains(&heading.phase)).zip(phases) {
        *spot = Heading { phase, name: draft.phase(phase).name.clone() };
    }
    draft.arrange_phases(&headings)
}

/// Moves made in the plan can have put the new parent under the task, or too deep. The file decides, so they give way.
fn place(id: TaskId, destination: Destination, draft: &mut Draft) -> Result<(), Violation> {
    let (Err(_), Some(parent)) = (draft.place(id, destination), draft.locate(destination).0) else {
        return Ok(());
    };
    let outermost = draft.ancestors(&draft[parent]).last().map_or(parent, |task| task.id);
    draft.place(parent, Destination::Before(outermost))?;
    draft.place(id, destination)
}
