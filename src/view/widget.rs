//! The live list beside the editor. Its cost follows the rows that it shows, not the size of the plan.

use std::collections::{BTreeMap, BTreeSet};

use super::line::Spans;
use super::style::{Look, Tone};
use crate::plan::{Delta, PhaseId, Plan, Status, Task, TaskId, scope};
use crate::reply::count;

const MAX_ROWS: usize = 12;
const TASKS_OF_A_PHASE: usize = 5;
/// The phase rows that a raised `maxVisibleTasks` still leaves room for.
const PHASE_ROWS: usize = 5;
/// The editor, the footer, the status line and a little of the transcript.
const ROWS_FOR_PI: usize = 10;

#[derive(Default)]
pub struct Options<'a> {
    /// The terminal's height, where it is known.
    pub height: Option<usize>,
    pub expanded: bool,
    pub max_tasks: Option<usize>,
    /// `None` shows every finished task.
    pub recent: Option<&'a Recent>,
}

/// The tasks finished since the last prompt began. Other finished tasks have left the widget.
#[derive(Default)]
pub struct Recent {
    ids: BTreeMap<PhaseId, BTreeSet<TaskId>>,
    count: usize,
}

impl Recent {
    pub fn note(&mut self, plan: &Plan, delta: &Delta) {
        if delta.replaced.is_some() || delta.list_before.number != plan.list.number {
            *self = Self::default();
        }
        for task in delta.changes.iter().map(|change| &change.after) {
            let ids = self.ids.entry(task.phase).or_default();
            if Status::FINISHED.contains(&task.status) && task.list == plan.list.number {
                self.count += usize::from(ids.insert(task.id));
            } else {
                self.count -= usize::from(ids.remove(&task.id));
            }
        }
    }
}

pub fn draw(plan: &Plan, look: Look, options: &Options) -> Vec<String> {
    let progress = plan.progress();
    let Some(current) = plan.current_phase().filter(|_| progress.all.open() > 0) else { return Vec::new() };
    let flat = progress.phases.len() == 1 && plan.phases()[current].is_empty();
    let Selection { phases, mut tasks, hidden_tasks, hidden_phases, summary_fits } =
        Selection::new(plan, current, flat, options);

    let mut summary = Vec::new();
    if hidden_tasks > 0 {
        let name = &plan.phases()[current];
        let place = if options.expanded || name.is_empty() { String::new() } else { format!(" in {name}") };
        summary.push(format!("+{hidden_tasks} more{place}"));
    }
    summary.extend((hidden_phases > 0).then(|| format!("+{}", count(hidden_phases, "phase"))));
    let summary = summary.join(" · ");

    let mut rows = vec![match summary_fits || summary.is_empty() {
        true => Spans::default().progress(look, progress.all),
        false => Spans::default().progress(look, progress.all).flexible(Tone::Dim, format!(" {summary}")),
    }];
    tasks.sort_by_key(|task| (task.phase, task.id));
    let mut tasks = tasks.into_iter().peekable();
    for &phase in &phases {
        let tally = progress.phase(phase);
        let row =
            Spans::indented(1).phase(&plan.phases()[phase], tally.done(), tally.total(), phase == current);
        let folded = tasks.peek().is_none_or(|task| task.phase != phase);
        rows.push(match tally.of(Status::Waiting) {
            waiting if waiting > 0 && folded => row.with(Tone::Warning, format!(" · {waiting} waiting")),
            _ => row,
        });
        while let Some(task) = tasks.next_if(|task| task.phase == phase) {
            rows.push(Spans::indented(2).task(look, plan, task));
        }
    }
    rows.extend(tasks.map(|task| Spans::indented(1).task(look, plan, task)));
    if summary_fits && !summary.is_empty() {
        rows.push(Spans::indented(1).with(Tone::Dim, summary));
    }
    rows.into_iter().map(|row| row.draw(look)).collect()
}

/// One line that names the most pressing task.
pub fn draw_folded(plan: &Plan, look: Look, key: &str) -> Vec<String> {
    let tally = plan.progress().all;
    let line = |task| {
        Spans::default().heading(tally.done(), tally.total()).with(Tone::Text, " ").task(look, plan, task)
    };
    Vec::from_iter(plan.open_tasks().next().map(|task| line(task).hint(key).draw(look)))
}

/// What fits under the heading.
struct Selection<'a> {
    phases: BTreeSet<PhaseId>,
    tasks: Vec<&'a Task>,
    hidden_tasks: usize,
    hidden_phases: usize,
    summary_fits: bool,
}

impl<'a> Selection<'a> {
    fn new(plan: &'a Plan, current: PhaseId, flat: bool, options: &Options<'a>) -> Self {
        let listed = &plan.progress().phases;
        let all_phases = if flat { 0 } else { listed.len() };
        let (all_tasks, candidates) =
            candidates(plan, (!options.expanded).then_some(current), options.recent);
        let max_tasks = match options.max_tasks {
            _ if options.expanded => usize::MAX,
            Some(max) => max,
            None if flat => usize::MAX,
            None => TASKS_OF_A_PHASE,
        };

        let rows = row_budget(options, all_phases) - 1;
        let all_fit = all_tasks <= max_tasks && all_tasks + all_phases <= rows;
        let summary_fits = rows > 1;
        let room = rows - usize::from(!all_fit && summary_fits);

        let (mut tasks, mut phases) = (Vec::new(), BTreeSet::new());
        for task in candidates.take(max_tasks) {
            // With a single row, the task goes without its phase.
            let heading = !flat && room > 1 && !phases.contains(&task.phase);
            if tasks.len() + phases.len() + 1 + usize::from(heading) > room {
                break;
            }
            phases.extend(heading.then_some(task.phase));
            tasks.push(task);
        }

        // What comes next matters more than what is over.
        let mut earlier = listed.range(..current).rev();
        let mut later = listed.range(current..);
        let near: Vec<_> = later.by_ref().take(2).chain(earlier.next()).collect();
        for (&phase, _) in near.into_iter().chain(later).chain(earlier).take(all_phases) {
            if tasks.len() + phases.len() >= room {
                break;
            }
            phases.insert(phase);
        }
        let hidden_phases = all_phases.saturating_sub(phases.len().max(1));
        Self { hidden_tasks: all_tasks - tasks.len(), hidden_phases, phases, tasks, summary_fits }
    }
}

/// The rows of the whole widget: two at least, so that the active task always shows.
fn row_budget(options: &Options, phases: usize) -> usize {
    let height = options.height.unwrap_or(usize::MAX);
    let usual = (height / 2).saturating_sub(2).clamp(2, MAX_ROWS);
    let most = height.saturating_sub(ROWS_FOR_PI).max(usual);
    match options.max_tasks {
        _ if options.expanded => most,
        Some(tasks) => tasks.saturating_add(2 + phases.min(PHASE_ROWS)).clamp(usual, most),
        None => usual,
    }
}

/// How many tasks could show, of one phase or of all, and those tasks with the last to be hidden first.
fn candidates<'a>(
    plan: &'a Plan,
    phase: Option<PhaseId>,
    recent: Option<&'a Recent>,
) -> (usize, impl Iterator<Item = &'a Task>) {
    let tally = phase.map_or(plan.progress().all, |phase| plan.progress().phase(phase));
    let of = |status| plan.listed(status, scope(phase));
    let (count, finished): (_, Box<dyn Iterator<Item = &Task>>) = match recent {
        Some(Recent { ids, count: all }) => {
            let count = phase.map_or(*all, |phase| ids.get(&phase).map_or(0, BTreeSet::len));
            let ids = ids.range(scope(phase)).flat_map(|(_, ids)| ids);
            (count, Box::new(ids.rev().filter_map(|&id| plan.task(id))))
        }
        None => (
            tally.live() - tally.open(),
            Box::new(Status::FINISHED.map(of).into_iter().flat_map(Iterator::rev)),
        ),
    };
    (tally.open() + count, Status::OPEN.map(of).into_iter().flatten().chain(finished))
}
