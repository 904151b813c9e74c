//! The person's changes to the text of `/todos edit`, as one edit.
//!
//! The text is compared with the text that was shown, not with the plan, so what the model changed meanwhile stays.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::matching::match_by_subject;
use super::pairing::Matches;
use super::{Checklist, ChecklistError, Dialect, Item, Section, read};
use crate::change::task_by_id;
use crate::plan::{Author, Draft, Heading, IdSet, PhaseId, Place, Plan, Status, TaskId, in_order_already};
use crate::refusal::Refusal;
use crate::text::Line;

/// The phase of each section of a checklist, where it has one.
type SectionPhases = Vec<Option<PhaseId>>;

/// The text as it was shown and as it came back.
pub struct EditedPlan {
    shown: Checklist,
    pub edited: Checklist,
    /// For each edited item, the position of the shown item that it is.
    origins: Vec<Option<usize>>,
}

impl EditedPlan {
    pub fn read(shown: &str, edited: &str, plan: &Plan) -> Result<Self, ChecklistError> {
        let (shown, edited) = (read(shown, Dialect::Editor)?, read(edited, Dialect::Editor)?);
        if let Some(line) =
            edited.unread_lines.first().copied().into_iter().chain(edited.first_prose_line).min()
        {
            let reason = "This is no task or heading. Start a task with \"- [ ] \", and indent a description under it.";
            return Err(ChecklistError::at(line, reason));
        }
        if edited.items.is_empty() && !shown.items.is_empty() {
            return Err(ChecklistError {
                line: None,
                reason: "No task is left. /todos clear drops the whole plan.".into(),
            });
        }

        let positions: BTreeMap<TaskId, usize> =
            shown.items.iter().zip(0..).filter_map(|(item, at)| Some((item.id?, at))).collect();
        let mut seen = BTreeSet::new();
        for (item, id) in edited.items.iter().filter_map(|item| Some((item, item.id?))) {
            if !positions.contains_key(&id) {
                return Err(ChecklistError::at(
                    item.line,
                    format!("There was no task {id}. Write a new task without an id."),
                ));
            }
            if !seen.insert(id) {
                return Err(ChecklistError::at(
                    item.line,
                    format!("{id} comes twice. Write a new task without an id."),
                ));
            }
        }
        // A line that only lost its id is still its task.
        let mut matches = edited.items.iter().map(|item| item.id).collect();
        match_by_subject(&edited, &mut matches, positions.keys().filter_map(|&id| plan.task(id)), plan);
        expect_no_stray_id(&edited, &matches, &positions)?;
        let origins = matches.iter().map(|id| Some(positions[&(*id)?])).collect();
        Ok(Self { shown, edited, origins })
    }

    /// Fills `tasks` with each edited item's task.
    pub fn apply(&self, draft: &mut Draft, tasks: &mut Vec<TaskId>) -> Result<(), Refusal> {
        let shown_phases = phases_of(&self.shown, draft);
        let phases = self.take_headings(&shown_phases, draft)?;
        for (item, origin) in self.edited.items.iter().zip(&self.origins) {
            let id = match origin.and_then(|at| self.shown.items[at].id) {
                Some(id) => id,
                None => {
                    let phase = draft.ensure_phase(&self.edited.sections[item.section].name)?;
                    draft.add(phase, item.subject.clone())?
                }
            };
            tasks.push(id);
        }
        for ((item, origin), &id) in self.edited.items.iter().zip(&self.origins).zip(tasks.iter()) {
            take_fields(item, origin.map(|at| &self.shown.items[at]), id, draft)?;
        }
        self.take_order(&shown_phases, &phases, tasks, draft);
        let kept: BTreeSet<TaskId> = tasks.iter().copied().collect();
        for id in self.shown.items.iter().filter_map(|item| item.id).filter(|id| !kept.contains(id)) {
            draft.edit(id, |task| task.set_status(Status::Deleted));
        }
        Ok(())
    }

    /// Renames, adds and reorders phases, and returns the phase of each edited section.
    fn take_headings(
        &self,
        shown_phases: &SectionPhases,
        draft: &mut Draft,
    ) -> Result<SectionPhases, Refusal> {
        let mut phases = phases_of(&self.edited, draft);
        let mut gone: BTreeSet<PhaseId> = shown_phases.iter().flatten().copied().collect();
        for phase in phases.iter().flatten() {
            gone.remove(phase);
        }

        // A new heading over a task whose heading is gone is that phase, renamed.
        let mut renames: HashMap<PhaseId, &Line> = HashMap::new();
        for (item, origin) in self.edited.items.iter().zip(&self.origins) {
            let old_phase = origin.and_then(|at| shown_phases[self.shown.items[at].section]);
            if let (None, Some(old_phase)) =
                (phases[item.section], old_phase.filter(|phase| gone.contains(phase)))
            {
                gone.remove(&old_phase);
                phases[item.section] = Some(old_phase);
            }
        }
        for (section, phase) in self.edited.sections.iter().zip(&phases) {
            renames.extend(phase.map(|phase| (phase, &section.name)));
        }
        draft.rename_phases(&renames)?;

        let mut order: Vec<Heading> = Vec::new();
        for (at, section) in self.edited.sections.iter().enumerate() {
            if phases[at].is_none() && is_phase(&self.edited, at) {
                phases[at] = Some(draft.ensure_phase(&section.name)?);
            }
            order.extend(phases[at].map(|phase| Heading { phase, name: draft.phase(phase).name.clone() }));
        }
        if !order.is_sorted_by_key(|heading| draft.phase(heading.phase).index) {
            draft.arrange_phases(&order)?;
        }
        for phase in gone {
            draft.hide_when_empty(phase);
        }
        Ok(phases)
    }

    /// Moves as few tasks as give the new order, each to follow the line above it.
    fn take_order(
        &self,
        shown_phases: &SectionPhases,
        phases: &SectionPhases,
        tasks: &[TaskId],
        draft: &mut Draft,
    ) {
        let mut by_phase: BTreeMap<PhaseId, Vec<usize>> = BTreeMap::new();
        for (at, item) in self.edited.items.iter().enumerate() {
            by_phase.entry(phases[item.section].unwrap_or(draft[tasks[at]].phase)).or_default().push(at);
        }
        for (phase, positions) in by_phase {
            let was_here = |&at: &usize| {
                self.origins[at]
                    .filter(|&origin| shown_phases[self.shown.items[origin].section] == Some(phase))
            };
            let old_order: Vec<usize> = positions.iter().filter_map(was_here).collect();
            let mut stays = in_order_already(&old_order).into_iter();
            let mut place = Place { phase, after: None };
            for at in &positions {
                let id = tasks[*at];
                if was_here(at).is_none() || stays.next() == Some(false) {
                    draft.move_to(id, place);
                }
                // The model may have moved it elsewhere meanwhile.
                if draft[id].phase == phase {
                    place.after = Some(id);
                }
            }
        }
    }
}

/// A new line that holds the id of a task whose line is gone is that task, mistyped. It must not be deleted for that.
fn expect_no_stray_id(
    edited: &Checklist,
    matches: &Matches,
    shown: &BTreeMap<TaskId, usize>,
) -> Result<(), ChecklistError> {
    let kept: BTreeSet<TaskId> = matches.iter().flatten().copied().collect();
    for (item, _) in edited.items.iter().zip(matches).filter(|(_, task)| task.is_none()) {
        for after_hash in item.text.split('#').skip(1) {
            let digits = after_hash.split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
            if let Some(id) = TaskId::parse(digits).filter(|id| shown.contains_key(id) && !kept.contains(id))
            {
                let reason = format!(
                    "If this is {id}, put {id} right after the box. If it is a new task, leave {id} out."
                );
                return Err(ChecklistError::at(item.line, reason));
            }
        }
    }
    Ok(())
}

fn is_phase(checklist: &Checklist, section: usize) -> bool {
    let has_items = checklist.items.binary_search_by_key(&section, |item| item.section).is_ok();
    has_items || !checklist.sections[section].name.is_empty()
}

fn phases_of(checklist: &Checklist, plan: &Plan) -> SectionPhases {
    let phase = |(at, section): (usize, &Section)| {
        plan.phase_named(&section.name).filter(|_| is_phase(checklist, at))
    };
    checklist.sections.iter().enumerate().map(phase).collect()
}

/// Gives the task the fields in which `item` differs from the item that was shown.
fn take_fields(item: &Item, shown: Option<&Item>, id: TaskId, draft: &mut Draft) -> Result<(), Refusal> {
    let mut task = draft[id].clone();
    if shown.is_none_or(|shown| shown.subject != item.subject) {
        task.subject = item.subject.clone();
    }
    if shown.is_none_or(|shown| shown.status != item.status) {
        task.set_status(item.status);
    }
    if shown.is_none_or(|shown| shown.description != item.description) {
        task.description = item.description.clone();
    }
    if shown.is_none_or(|shown| shown.tag.note != item.tag.note) {
        task.note = item.tag.note.clone();
    }
    if shown.is_none_or(|shown| shown.tag.check != item.tag.check) {
        task.set_check(item.tag.check.clone(), Author::Person);
    }
    let now = IdSet::from(item.tag.blocked_by.clone());
    let before = IdSet::from(shown.map(|shown| shown.tag.blocked_by.clone()).unwrap_or_default());
    for blocker in now.iter() {
        task_by_id(draft, blocker)?;
    }
    task.blocked_by = task.blocked_by.without(&before.without(&now)).with(&now.without(&before));

    if task != draft[id] {
        if !draft[id].is_live() {
            return Err(Refusal::Deleted(draft.mention(&draft[id])));
        }
        draft.update(task);
    }
    Ok(())
}
