//! Where in a checklist the tasks that it lacks are added: each beside its neighbours, and at its depth.

use std::collections::HashMap;

use crate::checklist::{Checklist, Item, heading, indent_under, is_numbered_under};
use crate::plan::{PhaseId, Plan, Task, TaskId};

const PLAIN_BULLET: &str = "- ";

/// Where a task is written.
#[derive(Clone)]
pub struct Spot {
    pub offset: usize,
    /// With its indent.
    pub bullet: String,
    pub lead: Lead,
    pub is_in_new_section: bool,
}

/// What has to come before a task's lines.
#[derive(Clone, PartialEq)]
pub enum Lead {
    Nothing,
    BlankLine,
    Heading(String),
}

/// The tasks that share a parent, or that have none and share a phase.
type Siblings = (PhaseId, Option<TaskId>);

/// The spot of each `missing` task. Those are in plan order, and `positions` has the item of each task that the file has.
pub fn spots<'t>(
    text: &str,
    checklist: &Checklist,
    positions: &HashMap<TaskId, usize>,
    missing: &[&'t Task],
    plan: &Plan,
) -> Vec<(&'t Task, Spot)> {
    let file = File::new(text, checklist, plan);
    let siblings = |task: &Task| -> Siblings { (task.phase, plan.parents(task).next().map(|task| task.id)) };
    let parent_item = |task: &Task| positions.get(&siblings(task).1?).copied();
    // A task that was moved in the plan says nothing of where its neighbours belong in the file.
    let item_of = |task: &Task| {
        let at = *positions.get(&task.id)?;
        let item = &checklist.items[at];
        let is_in_its_phase = file.phases[item.section].is_none_or(|phase| phase == task.phase);
        (is_in_its_phase && item.parent == parent_item(task)).then_some(at)
    };

    // Where the next of each group goes: after the last that was passed, or else before the first.
    let mut next: HashMap<Siblings, Spot> = HashMap::new();
    for task in plan.live_tasks().rev() {
        next.extend(item_of(task).map(|at| (siblings(task), file.before(at))));
    }
    let mut spots = Vec::new();
    for task in plan.live_tasks() {
        let Some(&task) = missing.get(spots.len()).filter(|missing| missing.id == task.id) else {
            next.extend(item_of(task).map(|at| (siblings(task), file.after(at))));
            continue;
        };
        let outermost: Siblings = (task.phase, None);
        let spot = match (next.get(&siblings(task)), parent_item(task)) {
            (Some(spot), Some(parent)) if file.nests(spot, task, parent) => spot.clone(),
            (_, Some(parent)) => file.first_under(parent),
            (spot, None) => spot.or(next.get(&outermost)).cloned().unwrap_or_else(|| file.in_phase(task)),
        };
        let beside = Spot { lead: Lead::Nothing, ..spot.clone() };
        next.insert(
            (task.phase, Some(task.id)),
            Spot { bullet: bullet_under(&spot.bullet), ..beside.clone() },
        );
        next.insert(siblings(task), beside);
        spots.push((task, spot));
    }
    spots
}

/// A checklist, with what is needed to find a spot in it at once.
struct File<'a> {
    text: &'a str,
    checklist: &'a Checklist,
    plan: &'a Plan,
    /// For each section, the plan's phase of that name.
    phases: Vec<Option<PhaseId>>,
    /// For each item, the last of the items under it, or else itself.
    last_under: Vec<usize>,
    /// For each phase that the file has a heading for, the spot at its end.
    ends: HashMap<PhaseId, Spot>,
    /// Where a new phase starts, and the level of its heading.
    new_section: (usize, usize),
}

impl<'a> File<'a> {
    fn new(text: &'a str, checklist: &'a Checklist, plan: &'a Plan) -> Self {
        let Checklist { sections, items, .. } = checklist;
        let phases: Vec<_> = sections.iter().map(|section| plan.phase_named(&section.phase)).collect();
        let mut last_under: Vec<usize> = (0..items.len()).collect();
        for (at, item) in items.iter().enumerate().rev() {
            if let Some(parent) = item.parent {
                last_under[parent] = last_under[parent].max(last_under[at]);
            }
        }
        let start_of = |section: usize| sections.get(section).map_or(text.len(), |section| section.start);

        // A new phase follows the last task's, at the same level.
        let last = items.last().map(|item| item.section).filter(|&at| !sections[at].phase.is_empty());
        let level = last.map_or(2, |at| sections[at].outer_level);
        let closing =
            last.and_then(|last| (last + 1..sections.len()).find(|&at| sections[at].level <= level));
        let new_section = (closing.map_or(text.len(), start_of), level);

        let mut file = Self { text, checklist, plan, phases, last_under, ends: HashMap::new(), new_section };
        for at in 0..sections.len() {
            let end = Spot::new(start_of(at + 1), PLAIN_BULLET.into(), Lead::BlankLine);
            file.ends.extend(file.phases[at].map(|phase| (phase, end)));
        }
        for (at, item) in items.iter().enumerate().filter(|(_, item)| item.parent.is_none()) {
            let end = file.after(at);
            file.ends.extend(file.phases[item.section].map(|phase| (phase, end)));
        }
        file
    }

    /// Whether the task would read as a sub-task there. Its siblings may be so by their numbers alone.
    fn nests(&self, spot: &Spot, task: &Task, parent: usize) -> bool {
        width(&spot.bullet) > width(&self.bullet_of(parent))
            || is_numbered_under(&task.subject, &self.checklist.items[parent].subject)
    }

    fn before(&self, at: usize) -> Spot {
        Spot::new(self.checklist.items[at].extent.bullet.start, self.bullet_of(at), Lead::Nothing)
    }

    fn after(&self, at: usize) -> Spot {
        let (item, last) = (&self.checklist.items[at], &self.checklist.items[self.last_under[at]].extent);
        // The next sibling may be indented further, and must not become the new task's sub-task.
        let next = self.last_under[at] + 1;
        let is_sibling = |other: &Item| (other.section, other.parent) == (item.section, item.parent);
        if self.checklist.items.get(next).is_some_and(is_sibling)
            && width(&self.bullet_of(next)) > width(&self.bullet_of(at))
        {
            return self.before(next);
        }
        // Details that are not indented end the nesting, so a sub-task has to come before them.
        if last.details_end > last.end && item.parent.is_none() {
            return Spot::new(last.details_end, self.bullet_of(at), Lead::BlankLine);
        }
        Spot::new(item.extent.end.max(last.end), self.bullet_of(at), Lead::Nothing)
    }

    fn first_under(&self, at: usize) -> Spot {
        let extent = &self.checklist.items[at].extent;
        let next_item = self.checklist.items.get(at + 1).map_or(usize::MAX, |next| next.extent.bullet.start);
        Spot::new(next_item.min(extent.end), bullet_under(&self.text[extent.bullet.clone()]), Lead::Nothing)
    }

    /// At the end of the task's phase, or else under a new heading.
    fn in_phase(&self, task: &Task) -> Spot {
        self.ends.get(&task.phase).cloned().unwrap_or_else(|| {
            let (offset, level) = self.new_section;
            let lead = Lead::Heading(heading(&self.plan.phase(task.phase).name, level, false));
            Spot { is_in_new_section: true, ..Spot::new(offset, PLAIN_BULLET.into(), lead) }
        })
    }

    /// The item's own indent and bullet, unless that is a number or no Markdown.
    fn bullet_of(&self, at: usize) -> String {
        let written = &self.text[self.checklist.items[at].extent.bullet.clone()];
        let (indent, sign) =
            written.split_at(written.len() - written.trim_start_matches([' ', '\t', '>']).len());
        [indent, if ["* ", "+ "].contains(&sign) { sign } else { PLAIN_BULLET }].concat()
    }
}

impl Spot {
    fn new(offset: usize, bullet: String, lead: Lead) -> Self {
        Self { offset, bullet, lead, is_in_new_section: false }
    }
}

fn bullet_under(bullet: &str) -> String {
    format!("{:<2}{PLAIN_BULLET}", indent_under(bullet))
}

fn width(bullet: &str) -> usize {
    bullet.replace('\t', "    ").len()
}
