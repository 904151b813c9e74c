//! Which tasks and phases the widget has room for. Its cost follows the rows that it shows, not the size of the plan.

use std::collections::{BTreeMap, BTreeSet};

use super::widget::Options;
use crate::plan::{Delta, Phase, PhaseId, Plan, Standing, Task, TaskId};

const MAX_ROWS: usize = 12;
const TASKS_OF_A_PHASE: usize = 5;
/// The phase rows that a raised `maxVisibleTasks` still leaves room for.
const PHASE_ROWS: usize = 5;
/// The editor, the footer, the status line and a little of the transcript.
const ROWS_FOR_PI: usize = 10;

/// The tasks finished since the last prompt began. Other finished tasks have left the widget.
#[derive(Default)]
pub struct Recent {
    by_phase: BTreeMap<PhaseId, BTreeSet<TaskId>>,
    count: usize,
}

impl Recent {
    pub fn follow(&mut self, plan: &Plan, delta: &Delta) {
        if delta.replaced.is_some() || delta.list_before.number != plan.list().number {
            *self = Self::default();
        }
        for change in &delta.changes {
            let task = &change.after;
            let old_ids = change.before.as_ref().and_then(|before| self.by_phase.get_mut(&before.phase));
            let was_recent = match old_ids {
                Some(ids) => ids.remove(&task.id),
                None => false,
            };
            self.count -= usize::from(was_recent);
            let is_finished = task.is_live() && !task.status.is_open() && task.list == plan.list().number;
            if is_finished && (was_recent || (change.new_status().is_some() && !change.is_new())) {
                self.by_phase.entry(task.phase).or_default().insert(task.id);
                self.count += 1;
            }
        }
    }
}

/// What fits under the heading.
pub(super) struct Selection<'a> {
    /// In plan order, as are the tasks.
    pub phases: Vec<&'a Phase>,
    pub tasks: Vec<&'a Task>,
    pub hidden: Hidden<'a>,
    /// Whether there is a row for what is hidden. Otherwise that goes in the heading.
    pub has_summary_row: bool,
}

/// What does not fit, of the current phase or, when expanded, of the whole list.
#[derive(Default)]
pub(super) struct Hidden<'a> {
    pub open: usize,
    pub finished: usize,
    pub phases: usize,
    /// The waiting tasks of the hidden phases.
    pub waiting_elsewhere: usize,
    /// The last of the open ones, or else of the finished.
    pub last: Option<&'a Task>,
}

pub(super) fn select<'a>(plan: &'a Plan, current: &'a Phase, options: &Options<'a>) -> Selection<'a> {
    let is_flat = plan.listed_phase_count() == 1 && current.name.is_empty();
    let phase_count = if is_flat { 0 } else { plan.listed_phase_count() };
    let scope = Scope { plan, phase: (!options.expanded).then_some(current), recent: options.recent };
    let limits = Limits {
        rows: row_budget(options, phase_count) - 1,
        tasks: options.max_tasks.filter(|_| !options.expanded).unwrap_or(usize::MAX),
        of_current_phase: match options.max_tasks {
            None if !is_flat && !options.expanded => TASKS_OF_A_PHASE,
            _ => usize::MAX,
        },
    };

    let mut selection = fill(&scope, current, phase_count, limits, options);
    let hides_something = selection.hidden.open + selection.hidden.finished + selection.hidden.phases > 0;
    if hides_something && limits.rows > 1 {
        if selection.phases.len() + selection.tasks.len() == limits.rows {
            selection =
                fill(&scope, current, phase_count, Limits { rows: limits.rows - 1, ..limits }, options);
        }
        selection.has_summary_row = true;
    }
    selection
}

#[derive(Clone, Copy)]
struct Limits {
    rows: usize,
    tasks: usize,
    of_current_phase: usize,
}

/// The rows of the whole widget: two at least, so that the most pressing task always shows.
fn row_budget(options: &Options, phases: usize) -> usize {
    let height = options.height.unwrap_or(usize::MAX);
    let usual = (height / 2).saturating_sub(1).clamp(2, MAX_ROWS).min(height.saturating_sub(8).max(2));
    let most = height.saturating_sub(ROWS_FOR_PI).max(usual);
    match options.max_tasks {
        _ if options.expanded => most,
        Some(tasks) => tasks.saturating_add(2 + phases.min(PHASE_ROWS)).clamp(usual, most),
        None => usual,
    }
}

fn fill<'a>(
    scope: &Scope<'a>,
    current: &'a Phase,
    phase_count: usize,
    limits: Limits,
    options: &Options,
) -> Selection<'a> {
    let plan = scope.plan;
    // In very few rows, tasks go without their phases.
    let shows_phases = phase_count > 0 && limits.rows > 3;
    let mut tasks: Vec<&Task> = Vec::with_capacity(MAX_ROWS);
    let mut phases: BTreeMap<usize, &Phase> = BTreeMap::new();
    let mut shown: BTreeSet<TaskId> = BTreeSet::new();
    let mut of_current_phase = 0;
    for tier in TIERS {
        for task in scope.tier(tier, options) {
            let phase = plan.phase(task.phase);
            let rows_needed = 1 + usize::from(shows_phases && !phases.contains_key(&phase.index));
            let is_phase_full = phase.id == current.id && of_current_phase == limits.of_current_phase;
            if tasks.len() == limits.tasks || tasks.len() + phases.len() + rows_needed > limits.rows {
                break;
            }
            if is_phase_full && tier.is_for_the_current_phase() {
                break;
            }
            if shown.contains(&task.id) || (is_phase_full && tier != Tier::Next) {
                continue;
            }
            shown.insert(task.id);
            tasks.push(task);
            of_current_phase =
                limits.of_current_phase.min(of_current_phase + usize::from(phase.id == current.id));
            if shows_phases {
                phases.insert(phase.index, phase);
            }
        }
    }

    if shows_phases {
        // What comes next matters more than what is over.
        let mut earlier = plan.listed_phases(..current.index).rev();
        let mut later = plan.listed_phases(current.index..);
        let near = [later.next(), later.next(), earlier.next()];
        for phase in near.into_iter().flatten().chain(later).chain(earlier) {
            if tasks.len() + phases.len() >= limits.rows {
                break;
            }
            phases.insert(phase.index, phase);
        }
    }
    tasks.sort_by_key(|task| plan.position(task.id));
    let phases: Vec<&Phase> = phases.into_values().collect();
    let hidden = scope.hidden(&tasks, &shown, &phases, phase_count);
    Selection { phases, tasks, hidden, has_summary_row: false }
}

/// The order in which rows are kept when room is short.
const TIERS: [Tier; 7] = [
    Tier::InProgress,
    Tier::Next,
    Tier::FailedCheck,
    Tier::Waiting,
    Tier::Ready,
    Tier::Blocked,
    Tier::Finished,
];

#[derive(Clone, Copy, PartialEq)]
enum Tier {
    InProgress,
    Next,
    FailedCheck,
    Waiting,
    Ready,
    Blocked,
    Finished,
}

impl Tier {
    fn is_for_the_current_phase(self) -> bool {
        matches!(self, Self::Ready | Self::Blocked | Self::Finished)
    }
}

/// The tasks that could have a row: those of one phase, or of all.
struct Scope<'a> {
    plan: &'a Plan,
    phase: Option<&'a Phase>,
    recent: Option<&'a Recent>,
}

impl<'a> Scope<'a> {
    fn tier<'s>(&'s self, tier: Tier, options: &'s Options) -> Box<dyn Iterator<Item = &'a Task> + 's> {
        let plan = self.plan;
        match tier {
            Tier::InProgress => Box::new(plan.listed(Standing::InProgress, None)),
            Tier::Next => Box::new(plan.next_ready().into_iter()),
            Tier::FailedCheck => {
                let failed = options.failed_checks.iter().filter_map(|&id| plan.task(id));
                Box::new(failed.filter(|task| task.status.is_open()))
            }
            Tier::Waiting => Box::new(plan.listed(Standing::Waiting, None)),
            Tier::Ready => Box::new(self.listed(Standing::Ready)),
            Tier::Blocked => Box::new(self.listed(Standing::Blocked)),
            Tier::Finished => self.finished(),
        }
    }

    fn listed(&self, standing: Standing) -> impl DoubleEndedIterator<Item = &'a Task> + use<'a> {
        self.plan.listed(standing, self.phase.map(|phase| phase.id))
    }

    /// The last ones first.
    fn finished(&self) -> Box<dyn Iterator<Item = &'a Task> + '_> {
        let plan = self.plan;
        match (self.recent, self.phase) {
            (None, _) => {
                Box::new(Standing::FINISHED.into_iter().flat_map(|standing| self.listed(standing).rev()))
            }
            (Some(recent), None) => {
                Box::new(recent.by_phase.values().flatten().rev().map(move |&id| &plan[id]))
            }
            (Some(recent), Some(phase)) => {
                Box::new(recent.by_phase.get(&phase.id).into_iter().flatten().rev().map(move |&id| &plan[id]))
            }
        }
    }

    fn hidden(
        &self,
        tasks: &[&Task],
        shown: &BTreeSet<TaskId>,
        phases: &[&Phase],
        phase_count: usize,
    ) -> Hidden<'a> {
        let plan = self.plan;
        let tally = self.phase.map_or(plan.progress(), |phase| plan.progress_in(phase));
        let finished = match (self.recent, self.phase) {
            (None, _) => tally.live() - tally.open(),
            (Some(recent), None) => recent.count,
            (Some(recent), Some(phase)) => recent.by_phase.get(&phase.id).map_or(0, BTreeSet::len),
        };
        let mut hidden = Hidden { open: tally.open(), finished, ..Hidden::default() };
        for task in tasks.iter().filter(|task| self.phase.is_none_or(|phase| phase.id == task.phase)) {
            if task.status.is_open() { hidden.open -= 1 } else { hidden.finished -= 1 }
        }

        let is_hidden = |task: &&Task| !shown.contains(&task.id);
        if hidden.open > 0 {
            let lasts =
                Standing::OPEN.into_iter().filter_map(|standing| self.listed(standing).rfind(is_hidden));
            hidden.last = lasts.max_by_key(|task| plan.position(task.id));
        } else if hidden.finished > 0 {
            hidden.last = self.finished().find(is_hidden);
        }
        hidden.phases = phase_count.saturating_sub(phases.len().max(1));
        if hidden.phases > 0 && !phases.is_empty() && self.phase.is_some() {
            let in_shown_phases: usize =
                phases.iter().map(|phase| plan.progress_in(phase).of(Standing::Waiting)).sum();
            hidden.waiting_elsewhere = plan.progress().of(Standing::Waiting) - in_shown_phases;
        }
        hidden
    }
}
