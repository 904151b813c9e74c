//! Where in a checklist the tasks that it lacks are added, and how they are written there.

use std::collections::HashMap;

use super::inline::escaped;
use super::pairing::Matches;
use super::title::{STRIKE, TICK, without_done_word};
use super::update::Splice;
use super::write::{boxed_title, fenced, heading};
use super::{Checklist, Item};
use crate::plan::{PhaseId, Plan, Status, Task, TaskId};

/// One splice for each place. `missing` is in plan order.
pub fn additions(
    text: &str,
    checklist: &Checklist,
    matches: &Matches,
    missing: &[&Task],
    plan: &Plan,
) -> Vec<Splice> {
    if missing.is_empty() {
        return Vec::new();
    }
    let phases: Vec<_> = checklist.sections.iter().map(|section| plan.phase_named(&section.name)).collect();
    let anchors = Anchors::of(checklist, &phases, matches, plan);
    let section_of = phases.iter().enumerate().filter_map(|(at, &phase)| Some((phase?, at))).collect();
    let writer =
        Writer { text, checklist, section_of, has_boxes: checklist.has_boxes || checklist.items.is_empty() };
    let mut splices = Vec::new();
    let mut new_sections = Vec::new();
    for tasks in missing.chunk_by(|a, b| a.phase == b.phase) {
        let phase = tasks[0].phase;
        if anchors.last_in_phase.contains_key(&phase) {
            for task in tasks {
                splices.push(writer.after_item(anchors.item_before(task), task));
            }
        } else {
            new_sections.push(writer.in_section(phase, tasks, plan));
        }
    }
    // At the end of the text, tasks under its last heading come before any new heading.
    new_sections.sort_by_key(|splice: &Splice| splice.text.trim_start().starts_with('#'));
    splices.extend(new_sections);

    // The text's own last line may lack its line end, and the text may use CRLF.
    let line_end = ["\r\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");
    let first_at_end = splices.iter_mut().find(|splice| splice.range.start == text.len());
    if let Some(splice) = first_at_end.filter(|_| !text.is_empty() && !text.ends_with(['\n', '\r'])) {
        splice.text.insert(0, '\n');
    }
    for splice in &mut splices {
        splice.text = splice.text.replace('\n', line_end);
    }
    splices
}

/// The outermost items that tasks can be added after.
struct Anchors<'a> {
    of_task: HashMap<TaskId, &'a Item>,
    last_in_phase: HashMap<PhaseId, &'a Item>,
}

impl<'a> Anchors<'a> {
    /// `phases` has the phase of each section.
    fn of(checklist: &'a Checklist, phases: &[Option<PhaseId>], matches: &Matches, plan: &Plan) -> Self {
        let (mut of_matched, mut under_heading, mut beside_tasks) =
            (HashMap::new(), HashMap::new(), HashMap::new());
        let mut outermost = None;
        for (item, task) in checklist.items.iter().zip(matches) {
            let anchor = outermost.filter(|_| item.is_nested).unwrap_or(item);
            outermost = Some(anchor);
            under_heading.extend(phases[item.section].map(|phase| (phase, anchor)));
            let Some(task) = task.map(|id| &plan[id]) else { continue };
            // A heading that is no phase of the plan is one that was renamed there.
            if phases[item.section].is_none() && !checklist.sections[item.section].name.is_empty() {
                beside_tasks.insert(task.phase, anchor);
            }
            if phases[item.section].is_none_or(|phase| phase == task.phase) {
                of_matched.insert(task.id, anchor);
            }
        }
        let mut last_in_phase = beside_tasks;
        last_in_phase.extend(under_heading);

        // A task that the file lacks goes where the task before it does, if the file has a later one.
        let mut of_task = HashMap::new();
        for &phase in last_in_phase.keys() {
            let (mut previous, mut between) = (None, Vec::new());
            for task in plan.tasks_in(phase) {
                let Some(&anchor) = of_matched.get(&task.id) else {
                    between.push(task.id);
                    continue;
                };
                of_task.extend(between.drain(..).filter_map(|id| Some((id, previous?))));
                previous = Some(anchor);
            }
        }
        Self { of_task, last_in_phase }
    }

    fn item_before(&self, task: &Task) -> &'a Item {
        self.of_task.get(&task.id).copied().unwrap_or(self.last_in_phase[&task.phase])
    }
}

struct Writer<'a> {
    text: &'a str,
    checklist: &'a Checklist,
    section_of: HashMap<PhaseId, usize>,
    has_boxes: bool,
}

impl Writer<'_> {
    fn after_item(&self, item: &Item, task: &Task) -> Splice {
        let written = &self.text[item.bullet.clone()];
        let is_plain_bullet = written.trim_start().starts_with(['-', '*', '+']) && written.ends_with(' ');
        let lines = self.lines(task, if is_plain_bullet && written.is_ascii() { written } else { "- " });
        Splice { range: item.end..item.end, text: lines, tasks: vec![task.id] }
    }

    /// Under the phase's heading where the file has it with no task, and else under a new one at the end.
    fn in_section(&self, phase: PhaseId, tasks: &[&Task], plan: &Plan) -> Splice {
        let sections = &self.checklist.sections;
        let name = &plan.phase(phase).name;
        let lines: String = tasks.iter().map(|task| self.lines(task, "- ")).collect();
        // The unnamed phase is what comes before the first heading that is a phase.
        let next_section = if name.is_empty() {
            Some(sections.iter().position(|section| !section.name.is_empty()).unwrap_or(sections.len()))
        } else {
            self.section_of.get(&phase).map(|at| at + 1)
        };
        let (offset, mut text) = match next_section.map(|at| sections.get(at)) {
            Some(Some(next)) => (next.heading.start, lines + "\n"),
            Some(None) => (self.text.len(), lines),
            None => (self.text.len(), format!("{}\n{lines}", heading(name, self.phase_level(), false))),
        };
        let before = &self.text[..offset];
        if !before.is_empty() && !before.ends_with("\n\n") && !before.ends_with("\n\r\n") {
            text.insert(0, '\n');
        }
        Splice { range: offset..offset, text, tasks: tasks.iter().map(|task| task.id).collect() }
    }

    /// That of the last phase, but no deeper than a heading that follows it, or it would be part of that.
    fn phase_level(&self) -> usize {
        let sections = &self.checklist.sections;
        match self.checklist.items.last().map(|item| &sections[item.section..]) {
            Some(rest) if !rest[0].name.is_empty() => {
                rest.iter().map(|section| section.level).min().unwrap_or(2)
            }
            _ => 2,
        }
    }

    fn lines(&self, task: &Task, bullet: &str) -> String {
        let title = match task.status {
            _ if self.has_boxes => boxed_title(task, self.checklist.dialect),
            Status::Completed => format!("{TICK} {}", escaped(&task.subject)),
            Status::Cancelled => format!("{STRIKE}{}{STRIKE}", escaped(&task.subject)),
            _ => without_done_word(escaped(&task.subject)),
        };
        format!("{bullet}{title}\n{}", fenced(&task.description, &" ".repeat(bullet.len())))
    }
}
