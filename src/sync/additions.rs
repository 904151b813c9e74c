//! Where in a checklist the tasks that it lacks are added: each beside its neighbours, and at its depth.

use std::collections::HashMap;

use crate::checklist::{Checklist, Item, Mark, Splice, heading, is_numbered_under, item_lines};
use crate::plan::{PhaseId, Plan, Task, TaskId};

const PLAIN_BULLET: &str = "- ";

/// The lines to add, in the order in which they will stand.
pub struct Additions(Vec<Addition>);

struct Addition {
    offset: usize,
    text: String,
    task: TaskId,
}

/// Where a task is written.
#[derive(Clone)]
struct Spot {
    offset: usize,
    /// With its indent.
    bullet: String,
    /// A heading or a blank line that has to come first.
    lead: String,
}

/// The tasks that share a parent, or that have none and share a phase.
type Siblings = (PhaseId, Option<TaskId>);

struct Finder<'a> {
    text: &'a str,
    checklist: &'a Checklist,
    plan: &'a Plan,
    /// For each item, the last of the items under it, or else itself.
    last_under: Vec<usize>,
}

impl Additions {
    /// `positions` has the item of each task that the file has, and `missing` is in plan order.
    pub fn plan<'m>(
        text: &str,
        checklist: &Checklist,
        positions: &HashMap<TaskId, usize>,
        missing: &[&Task],
        plan: &Plan,
        mark_of: impl Fn(&Task) -> Mark<'m>,
    ) -> Self {
        let mut last_under: Vec<usize> = (0..checklist.items.len()).collect();
        for (at, item) in checklist.items.iter().enumerate().rev() {
            if let Some(parent) = item.parent {
                last_under[parent] = last_under[parent].max(last_under[at]);
            }
        }
        let finder = Finder { text, checklist, plan, last_under };
        let has_boxes = checklist.has_boxes || checklist.items.is_empty();
        let mut additions = Vec::new();
        for (task, Spot { offset, bullet, lead }) in missing.iter().zip(finder.spots(positions, missing)) {
            additions.push(Addition {
                offset,
                text: lead + &item_lines(task, &bullet, mark_of(task), has_boxes),
                task: task.id,
            });
        }
        let mut additions = Self(additions);
        additions.fit_into(text);
        additions
    }

    /// Each task, with where it goes in the old text.
    pub fn tasks(&self) -> impl Iterator<Item = (usize, TaskId)> {
        self.0.iter().map(|addition| (addition.offset, addition.task))
    }

    pub fn into_splices(self) -> impl Iterator<Item = Splice> {
        self.0.into_iter().map(|Addition { offset, text, .. }| Splice { range: offset..offset, text })
    }

    /// Gives the lines the text's line ends, and the blank lines that headings need.
    fn fit_into(&mut self, text: &str) {
        // Where both go to one spot, the tasks of the section that ends there come before a new heading.
        let mut is_new_section = false;
        let mut keyed = Vec::new();
        for addition in self.0.drain(..) {
            let is_same_spot = keyed.last().is_some_and(|((offset, _), _)| *offset == addition.offset);
            is_new_section = addition.text.starts_with('#') || (is_new_section && is_same_spot);
            keyed.push(((addition.offset, is_new_section), addition));
        }
        keyed.sort_by_key(|(key, _)| *key);
        self.0 = keyed.into_iter().map(|(_, addition)| addition).collect();

        let line_end = ["\r\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
        for together in self.0.chunk_by_mut(|a, b| a.offset == b.offset) {
            let (before, after) = text.split_at(together[0].offset);
            let follows_blank = before.is_empty() || before.ends_with(&line_end.repeat(2));
            for (nth, addition) in together.iter_mut().enumerate() {
                if addition.text.starts_with('#') && (nth > 0 || !follows_blank) {
                    addition.text.insert(0, '\n');
                } else if nth == 0 && follows_blank && addition.text.starts_with('\n') {
                    addition.text.remove(0);
                }
            }
            if !before.is_empty() && !before.ends_with(['\n', '\r']) {
                together[0].text.insert(0, '\n');
            }
            if let Some(last) = together.last_mut().filter(|_| after.starts_with('#') && follows_blank) {
                last.text.push('\n');
            }
            for addition in together {
                addition.text = addition.text.replace('\n', line_end);
            }
        }
    }
}

impl Finder<'_> {
    /// The spot of each missing task.
    fn spots(&self, positions: &HashMap<TaskId, usize>, missing: &[&Task]) -> Vec<Spot> {
        let siblings = |task: &Task| -> Siblings {
            (task.phase, self.plan.parents(task).next().map(|parent| parent.id))
        };
        // A task that was moved in the plan says nothing of where its neighbours belong in the file.
        let item_of = |task: &Task| {
            positions.get(&task.id).copied().filter(|&at| self.stands_as_in_plan(at, task, positions))
        };
        let mut next: HashMap<Siblings, Spot> = HashMap::new();
        for task in self.plan.live_tasks().rev() {
            next.extend(item_of(task).map(|at| (siblings(task), self.before(at))));
        }
        let mut spots = Vec::new();
        for task in self.plan.live_tasks() {
            if missing.get(spots.len()).is_none_or(|next| next.id != task.id) {
                next.extend(item_of(task).map(|at| (siblings(task), self.after(at))));
                continue;
            }
            let (phase, parent) = siblings(task);
            let parent_item = parent.and_then(|id| positions.get(&id).copied());
            let spot = match (next.get(&(phase, parent)), parent_item) {
                (Some(spot), Some(at)) if self.nests(spot, task, at) => spot.clone(),
                (_, Some(at)) => self.first_under(at),
                (Some(spot), None) => spot.clone(),
                (None, None) => next.get(&(phase, None)).cloned().unwrap_or_else(|| self.in_section(phase)),
            };
            let following = Spot { lead: String::new(), ..spot.clone() };
            next.insert(
                (phase, Some(task.id)),
                Spot { bullet: bullet_under(&spot.bullet), ..following.clone() },
            );
            next.entry((phase, None)).or_insert_with(|| following.clone());
            next.insert((phase, parent), following);
            spots.push(spot);
        }
        spots
    }

    fn stands_as_in_plan(&self, at: usize, task: &Task, positions: &HashMap<TaskId, usize>) -> bool {
        let item = &self.checklist.items[at];
        let parent = self.plan.parents(task).next().and_then(|parent| positions.get(&parent.id).copied());
        let phase = self.plan.phase_named(&self.checklist.sections[item.section].phase);
        item.parent == parent && phase.is_none_or(|phase| phase == task.phase)
    }

    /// Whether the task would read as a sub-task there. Its siblings may be so by their numbers alone.
    fn nests(&self, spot: &Spot, task: &Task, parent: usize) -> bool {
        let parent = &self.checklist.items[parent];
        spot.bullet.len() > self.bullet_of(parent).len() || is_numbered_under(&task.subject, &parent.subject)
    }

    fn before(&self, at: usize) -> Spot {
        let item = &self.checklist.items[at];
        Spot { offset: item.extent.bullet.start, bullet: self.bullet_of(item), lead: String::new() }
    }

    fn after(&self, at: usize) -> Spot {
        let (item, last) = (&self.checklist.items[at], &self.checklist.items[self.last_under[at]].extent);
        // Details that are not indented end the nesting, so a sub-task has to come before them.
        let has_details = last.details_end > last.end && item.parent.is_none();
        let (offset, lead) =
            if has_details { (last.details_end, "\n") } else { (item.extent.end.max(last.end), "") };
        Spot { offset, bullet: self.bullet_of(item), lead: lead.into() }
    }

    fn first_under(&self, at: usize) -> Spot {
        let item = &self.checklist.items[at];
        let first_subtask = self.checklist.items.get(at + 1).map(|next| next.extent.bullet.start);
        let offset = first_subtask.map_or(item.extent.end, |start| start.min(item.extent.end));
        Spot { offset, bullet: bullet_under(&self.text[item.extent.bullet.clone()]), lead: String::new() }
    }

    /// At the end of the phase's section, or else under a new heading after the last task's.
    fn in_section(&self, phase: PhaseId) -> Spot {
        let Checklist { sections, items, .. } = self.checklist;
        let name = &self.plan.phase(phase).name;
        let is_of_phase = |at: usize| self.plan.phase_named(&sections[at].phase) == Some(phase);
        if let Some(last) = items.iter().rposition(|item| item.parent.is_none() && is_of_phase(item.section))
        {
            return self.after(last);
        }
        let start_of = |section: Option<usize>| {
            section.and_then(|at| sections.get(at)).map_or(self.text.len(), |section| section.start)
        };
        // The unnamed phase is what comes before the first heading that is a phase.
        let next_section = match name.is_empty() {
            true => Some(sections.iter().position(|section| !section.phase.is_empty())),
            false => (0..sections.len()).find(|&at| is_of_phase(at)).map(|at| Some(at + 1)),
        };
        if let Some(next_section) = next_section {
            return Spot { offset: start_of(next_section), bullet: PLAIN_BULLET.into(), lead: "\n".into() };
        }
        let last = items.last().map(|item| item.section).filter(|&at| !sections[at].phase.is_empty());
        let level = last.map_or(2, |at| sections[at].outer_level);
        let next_section =
            last.and_then(|last| (last + 1..sections.len()).find(|&at| sections[at].level <= level));
        Spot {
            offset: start_of(next_section),
            bullet: PLAIN_BULLET.into(),
            lead: heading(name, level, false) + "\n",
        }
    }

    /// The item's own indent and bullet, unless that is a number or no Markdown.
    fn bullet_of(&self, item: &Item) -> String {
        let written = &self.text[item.extent.bullet.clone()];
        let (indent, sign) = written.split_at(written.len() - written.trim_start_matches([' ', '\t']).len());
        [indent, if ["* ", "+ "].contains(&sign) { sign } else { PLAIN_BULLET }].concat()
    }
}

fn bullet_under(bullet: &str) -> String {
    format!("{:<2}{PLAIN_BULLET}", bullet.replace(|c| c != '\t', " "))
}
