//! Which tasks and phases the widget has room for. Its cost follows the rows that it shows, not the size of the plan.

use std::collections::{BTreeMap, BTreeSet};

use super::focus::Focus;
use super::options::Options;
use crate::plan::{Phase, PhaseId, Plan, Standing, Task, TaskId};

const MAX_ROWS: usize = 12;
const TASKS_OF_A_PHASE: usize = 5;
/// The phase rows that a raised `maxVisibleTasks` still leaves room for.
const PHASE_ROWS: usize = 5;
/// The editor, the footer, the status line and a little of the transcript.
const ROWS_FOR_PI: usize = 10;
/// How many tasks of a full phase are passed over in search of other phases' tasks.
const MAX_PASSED_OVER: usize = 100;

/// What fits under the heading.
pub(super) struct Selection<'a> {
    /// In plan order, as are the tasks.
    pub phases: Vec<&'a Phase>,
    pub tasks: Vec<&'a Task>,
    pub ids: BTreeSet<TaskId>,
    pub hidden: Hidden<'a>,
    /// Whether there is a row for what is hidden. Otherwise that goes in the heading.
    pub has_summary_row: bool,
}

/// What does not fit, of the current phase or, when expanded, of the whole list.
#[derive(Default)]
pub(super) struct Hidden<'a> {
    pub open: usize,
    pub optional: usize,
    pub finished: usize,
    pub phases: usize,
    /// The waiting tasks of the hidden phases.
    pub waiting_elsewhere: usize,
    /// The last of the open and optional ones, or else of the finished.
    pub last: Option<&'a Task>,
}

/// The rows under the heading: one at least, so that the most pressing task always shows.
pub(super) fn row_budget(plan: &Plan, current: &Phase, options: &Options) -> usize {
    let height = options.height.unwrap_or(usize::MAX);
    let usual = (height / 2).saturating_sub(1).clamp(2, MAX_ROWS).min(height.saturating_sub(8).max(2));
    let most = height.saturating_sub(ROWS_FOR_PI).max(usual);
    let with_heading = match options.max_tasks {
        _ if options.expanded => most,
        Some(tasks) => {
            tasks.saturating_add(2 + phase_count(plan, current).min(PHASE_ROWS)).clamp(usual, most)
        }
        None => usual,
    };
    with_heading - 1
}

/// A list's only phase does not count if it has no name.
fn phase_count(plan: &Plan, current: &Phase) -> usize {
    if plan.listed_phase_count() == 1 && current.name.is_empty() { 0 } else { plan.listed_phase_count() }
}

pub(super) fn select<'a>(
    focus: &Focus<'a>,
    current: &'a Phase,
    rows: usize,
    options: &Options<'a>,
) -> Selection<'a> {
    let fill = |rows| Picker::new(focus.plan, current, rows, options).fill(focus);
    let mut selection = fill(rows);
    let Hidden { open, optional, finished, phases, .. } = selection.hidden;
    if open + optional + finished + phases == 0 || rows == 1 {
        return selection;
    }
    if selection.phases.len() + selection.tasks.len() == rows {
        let shorter = fill(rows - 1);
        // The count of what is hidden is not worth the row of a task in progress.
        let in_progress = |selection: &Selection| {
            selection.ids.iter().filter(|&&id| focus.plan.standing(id) == Some(Standing::InProgress)).count()
        };
        if in_progress(&shorter) < in_progress(&selection) {
            return selection;
        }
        selection = shorter;
    }
    Selection { has_summary_row: true, ..selection }
}

/// Hands out the rows, to the most pressing tasks first.
struct Picker<'a, 'o> {
    plan: &'a Plan,
    current: &'a Phase,
    options: &'o Options<'a>,
    /// The phase whose ready, blocked and finished tasks may have a row. `None` for all.
    listed_phase: Option<PhaseId>,
    max_rows: usize,
    max_tasks: usize,
    /// How many more tasks of the current phase may be picked, not counting their parents.
    room_in_phase: usize,
    shows_phases: bool,
    ids: BTreeSet<TaskId>,
    phases: BTreeMap<usize, &'a Phase>,
}

impl<'a, 'o> Picker<'a, 'o> {
    fn new(plan: &'a Plan, current: &'a Phase, max_rows: usize, options: &'o Options<'a>) -> Self {
        let has_phases = phase_count(plan, current) > 0;
        let limits_phase = has_phases && !options.expanded && options.max_tasks.is_none();
        Self {
            plan,
            current,
            options,
            listed_phase: (!options.expanded).then_some(current.id),
            max_rows,
            max_tasks: options.max_tasks.filter(|_| !options.expanded).unwrap_or(usize::MAX),
            room_in_phase: if limits_phase { TASKS_OF_A_PHASE } else { usize::MAX },
            // In very few rows, tasks go without their phases.
            shows_phases: has_phases && max_rows > 3,
            ids: BTreeSet::new(),
            phases: BTreeMap::new(),
        }
    }

    fn fill(mut self, focus: &Focus<'a>) -> Selection<'a> {
        if self.pick_work_under_way(focus) {
            self.pick_the_rest(focus);
        }
        if self.shows_phases {
            self.pick_nearby_phases();
        }
        let mut tasks: Vec<&Task> = self.ids.iter().map(|&id| &self.plan[id]).collect();
        tasks.sort_by_key(|task| self.plan.position(task.id));
        let hidden = self.hidden(&tasks);
        let phases = self.phases.into_values().collect();
        Selection { phases, tasks, ids: self.ids, hidden, has_summary_row: false }
    }

    /// The tasks in progress, or else the next one, and then their parents. False if one in progress has no room.
    fn pick_work_under_way(&mut self, focus: &Focus<'a>) -> bool {
        let first = focus.active().or_else(|| focus.next_ready()).or_else(|| focus.most_pressing());
        let mut tasks = first.into_iter().chain(focus.tasks(Standing::InProgress, None));
        if !tasks.all(|task| self.pick(task, &[])) {
            return false;
        }
        let plan = self.plan;
        for id in self.ids.clone() {
            for parent in plan.parents(&plan[id]) {
                self.add_rows(parent, &[]);
            }
        }
        true
    }

    /// Of the work outside a run's scope, only what is in progress or waiting shows, unless the widget is expanded.
    fn pick_the_rest(&mut self, focus: &Focus<'a>) {
        let (plan, phase) = (self.plan, self.listed_phase);
        let failed = self.options.failed_checks.iter().filter_map(|&id| plan.task(id));
        for task in focus.next_ready().into_iter().chain(failed.filter(|task| task.status.is_open())) {
            self.pick_with_parents(task);
        }
        if focus.scope.is_some() {
            self.pick_from_any_phase(plan.listed(Standing::InProgress, None));
        }
        self.pick_from_any_phase(focus.tasks(Standing::Waiting, None));
        self.pick_while_room(focus.tasks(Standing::Ready, phase));
        self.pick_while_room(focus.tasks(Standing::Blocked, phase));
        if focus.scope.is_some() {
            self.pick_from_any_phase(plan.listed(Standing::Waiting, None));
        }
        if focus.scope.is_some() && self.options.expanded {
            self.pick_while_room(plan.listed(Standing::Ready, None));
            self.pick_while_room(plan.listed(Standing::Blocked, None));
        }
        self.pick_while_room(focus.tasks(Standing::Optional, phase));
        self.pick_while_room(self.finished());
    }

    fn pick_while_room(&mut self, tasks: impl Iterator<Item = &'a Task>) {
        for task in tasks {
            if self.is_in_full_phase(task) || !self.pick_with_parents(task) {
                break;
            }
        }
    }

    fn pick_from_any_phase(&mut self, tasks: impl Iterator<Item = &'a Task>) {
        for task in tasks.take(self.max_rows.saturating_add(MAX_PASSED_OVER)) {
            if !self.is_in_full_phase(task) && !self.pick_with_parents(task) {
                break;
            }
        }
    }

    fn is_in_full_phase(&self, task: &Task) -> bool {
        task.phase == self.current.id && self.room_in_phase == 0
    }

    fn pick_with_parents(&mut self, task: &'a Task) -> bool {
        self.pick(task, &Vec::from_iter(self.plan.parents(task)))
    }

    /// False if there is no room for the task together with `parents`.
    fn pick(&mut self, task: &'a Task, parents: &[&'a Task]) -> bool {
        let is_new = !self.ids.contains(&task.id);
        let fits = self.add_rows(task, parents);
        if fits && is_new && task.phase == self.current.id {
            self.room_in_phase = self.room_in_phase.saturating_sub(1);
        }
        fits
    }

    /// Gives a row to the task and to all of `parents`, or to none of them.
    fn add_rows(&mut self, task: &Task, parents: &[&Task]) -> bool {
        let phase = self.plan.phase(task.phase);
        let family = || parents.iter().map(|parent| parent.id).chain([task.id]);
        let task_rows = self.ids.len() + family().filter(|id| !self.ids.contains(id)).count();
        let needs_phase_row = self.shows_phases && !self.phases.contains_key(&phase.index);
        let rows = task_rows + self.phases.len() + usize::from(needs_phase_row);
        if task_rows > self.max_tasks || rows > self.max_rows {
            return false;
        }
        self.ids.extend(family());
        if needs_phase_row {
            self.phases.insert(phase.index, phase);
        }
        true
    }

    /// What comes next matters more than what is over.
    fn pick_nearby_phases(&mut self) {
        let mut earlier = self.plan.listed_phases(..self.current.index).rev();
        let mut later = self.plan.listed_phases(self.current.index..);
        let near = [later.next(), later.next(), earlier.next()];
        for phase in near.into_iter().flatten().chain(later).chain(earlier) {
            if self.ids.len() + self.phases.len() >= self.max_rows {
                break;
            }
            self.phases.insert(phase.index, phase);
        }
    }

    /// The finished tasks that have not left the widget, the last ones first.
    fn finished(&self) -> Box<dyn Iterator<Item = &'a Task> + 'a> {
        let (plan, phase) = (self.plan, self.listed_phase);
        match self.options.recent {
            Some(recent) => Box::new(recent.ids(phase).map(move |id| &plan[id])),
            None => Box::new(
                Standing::FINISHED.into_iter().flat_map(move |standing| plan.listed(standing, phase).rev()),
            ),
        }
    }

    fn hidden(&self, shown: &[&Task]) -> Hidden<'a> {
        let (plan, phase, recent) = (self.plan, self.listed_phase, self.options.recent);
        let tally = phase.map_or(plan.progress(), |phase| plan.progress_in(plan.phase(phase)));
        let all_finished = Standing::FINISHED.iter().map(|&standing| tally.of(standing)).sum();
        let mut hidden = Hidden {
            open: tally.open(),
            optional: tally.of(Standing::Optional),
            finished: recent.map_or(all_finished, |recent| recent.count(phase)),
            phases: phase_count(plan, self.current).saturating_sub(self.phases.len().max(1)),
            ..Hidden::default()
        };
        // A parent may be shown although it is of an earlier list, or was finished long ago.
        let is_counted =
            |task: &Task| task.list == plan.list().number && phase.is_none_or(|id| id == task.phase);
        for task in shown.iter().filter(|task| is_counted(task)) {
            if plan.is_open_work(task.id) {
                hidden.open -= 1;
            } else if task.status.is_open() {
                hidden.optional -= 1;
            } else if recent.is_none_or(|recent| recent.contains(task)) {
                hidden.finished -= 1;
            }
        }

        let is_hidden = |task: &&Task| !self.ids.contains(&task.id);
        if hidden.open + hidden.optional > 0 {
            let standings = Standing::OPEN.into_iter().chain([Standing::Optional]);
            let lasts = standings.filter_map(|standing| plan.listed(standing, phase).rfind(is_hidden));
            hidden.last = lasts.max_by_key(|task| plan.position(task.id));
        } else if hidden.finished > 0 {
            hidden.last = self.finished().find(is_hidden);
        }
        if hidden.phases > 0 && !self.phases.is_empty() && phase.is_some() {
            let in_shown_phases: usize =
                self.phases.values().map(|phase| plan.progress_in(phase).of(Standing::Waiting)).sum();
            hidden.waiting_elsewhere = plan.progress().of(Standing::Waiting) - in_shown_phases;
        }
        hidden
    }
}
