//! All that can be asked of a plan. Unless a method says otherwise, tasks come in plan order.

use std::ops::{RangeBounds, RangeInclusive};

use super::index::{Counts, NameKey, StandingKey, exact_hash, folded_hash};
use super::{
    HEADING_GAP, Heading, History, List, Patch, Phase, PhaseId, Place, Plan, Position, Standing, Tally, Task,
    TaskId, heading_starting,
};
use crate::text::{Line, Text, fold};

/// Two plans are equal when they would be stored alike.
impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        self.is_like(other, |patch| patch.is_empty())
    }
}

impl Plan {
    pub fn is_empty(&self) -> bool {
        self.phases.len() == 0
    }

    pub fn era(&self) -> u32 {
        self.era
    }

    pub fn list(&self) -> List {
        self.list
    }

    pub fn next_id(&self) -> u64 {
        self.last_id + 1
    }

    /// Empty where the list has none.
    pub fn list_check(&self) -> &Text {
        &self.list_check
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    pub(super) fn is_like(&self, other: &Self, is_no_matter: impl Fn(Patch) -> bool) -> bool {
        let same_phase =
            |(a, b): (&Phase, &Phase)| a.name == b.name && a.hide_when_empty == b.hide_when_empty;
        let same_task = |(a, b): (&Task, &Task)| {
            a.id == b.id
                && self.phase(a.phase).index == other.phase(b.phase).index
                && is_no_matter(Patch::between(a, b))
        };
        (self.last_id, self.list, &self.list_check) == (other.last_id, other.list, &other.list_check)
            && self.links == other.links
            && (self.phases.len(), self.slots.len()) == (other.phases.len(), other.slots.len())
            && self.phases().zip(other.phases()).all(same_phase)
            && self.tasks().zip(other.tasks()).all(same_task)
    }
}

/// Phases.
impl Plan {
    pub fn phase(&self, id: PhaseId) -> &Phase {
        self.phases.get(id)
    }

    pub fn phases(&self) -> impl DoubleEndedIterator<Item = &Phase> {
        self.phases.in_order()
    }

    pub fn headings(&self) -> Vec<Heading> {
        self.phases.headings()
    }

    /// The phase of this name, or else the only one that differs in case, spacing or normal form.
    pub fn phase_named(&self, name: &Line) -> Option<PhaseId> {
        self.phases.named_like(name)
    }

    /// The phases under each heading that starts with these words. A heading that has just these words comes alone.
    pub fn phases_meant(&self, words: &Line) -> Vec<&Phase> {
        let (folded, named) = (fold(words), self.phase_named(words));
        let (mut under_whole, mut under_start) = (Vec::new(), Vec::new());
        for phase in self.phases() {
            let Some(heading) = heading_starting(&phase.name, words) else { continue };
            let is_namesake = named.is_some_and(|id| id != phase.id) && fold(&phase.name) == folded;
            let is_whole = fold(heading)
                .strip_suffix(&folded)
                .is_some_and(|above| above.is_empty() || above.ends_with(HEADING_GAP));
            if is_namesake || !(self.is_shown(phase) || named == Some(phase.id)) {
                continue;
            }
            if is_whole { under_whole.push(phase) } else { under_start.push(phase) }
        }
        if under_whole.is_empty() { under_start } else { under_whole }
    }

    /// Whether no named phase has a live task.
    pub fn is_flat(&self) -> bool {
        self.standings.whole.phases.keys().all(|&index| self.phases.at(index).name.is_empty())
    }

    /// Whether a phase was laid out and has never had a task.
    pub fn awaits_tasks(&self, phase: &Phase) -> bool {
        !phase.hide_when_empty && self.tasks_in(phase.id).next().is_none()
    }

    pub fn is_shown(&self, phase: &Phase) -> bool {
        self.standings.whole.phases.contains_key(&phase.index) || self.awaits_tasks(phase)
    }

    /// The phase in progress, else the first with open work, else the last.
    pub fn current_phase(&self) -> Option<PhaseId> {
        if let Some(active) = self.active() {
            return Some(active.phase);
        }
        let firsts = Standing::OPEN.iter().filter_map(|&standing| self.listed(standing, None).next());
        match firsts.min_by_key(|task| self.phase(task.phase).index) {
            Some(task) => Some(task.phase),
            None => {
                let last_shown = self.phases().rfind(|phase| self.is_shown(phase));
                last_shown
                    .or_else(|| self.phases().rfind(|phase| !phase.hide_when_empty))
                    .map(|phase| phase.id)
            }
        }
    }

    /// The phases with these indexes that have tasks of the current list.
    pub fn listed_phases(&self, indexes: impl RangeBounds<usize>) -> impl DoubleEndedIterator<Item = &Phase> {
        self.list_counts().phases.range(indexes).map(|(&index, _)| self.phases.at(index))
    }

    pub fn listed_phase_count(&self) -> usize {
        self.list_counts().phases.len()
    }
}

/// Tasks and their order.
impl Plan {
    pub fn task(&self, id: TaskId) -> Option<&Task> {
        self.slots.get(&id).map(|slot| &*slot.task)
    }

    /// Every task, tombstones included.
    pub fn tasks(&self) -> impl DoubleEndedIterator<Item = &Task> {
        self.order.values().map(|id| &self[*id])
    }

    pub fn live_tasks(&self) -> impl DoubleEndedIterator<Item = &Task> {
        self.tasks().filter(|task| task.is_live())
    }

    /// The tasks of a phase, tombstones included.
    pub fn tasks_in(&self, phase: PhaseId) -> impl DoubleEndedIterator<Item = &Task> {
        self.order.range(self.positions(Some(phase))).map(|(_, id)| &self[*id])
    }

    pub fn position(&self, id: TaskId) -> Position {
        self.slots[&id].position
    }

    /// Where a task is now, which is also the place right before it.
    pub fn place_of(&self, id: TaskId) -> Place {
        Place { phase: self[id].phase, after: self.earlier_in_phase(id).next().map(|task| task.id) }
    }

    /// The tasks before this one in its phase, the nearest first and tombstones included.
    pub fn earlier_in_phase(&self, id: TaskId) -> impl Iterator<Item = &Task> {
        let position = self.position(id);
        self.order.range(Position { rank: 0, ..position }..position).rev().map(|(_, id)| &self[*id])
    }

    pub fn place_after(&self, id: TaskId) -> Place {
        Place { phase: self[id].phase, after: Some(id) }
    }

    pub fn end_of(&self, phase: PhaseId) -> Place {
        let last = self.order.range(self.positions(Some(phase))).next_back();
        Place { phase, after: last.map(|(_, &id)| id) }
    }

    /// The task that stands at `place`, if any does.
    pub(super) fn task_at(&self, place: Place) -> Option<TaskId> {
        let phase = self.positions(Some(place.phase));
        match place.after {
            Some(id) => self.order.range(self.position(id)..=*phase.end()).nth(1),
            None => self.order.range(phase).next(),
        }
        .map(|(_, &id)| id)
    }

    fn positions(&self, phase: Option<PhaseId>) -> RangeInclusive<Position> {
        match phase {
            Some(phase) => Position::in_phase(self.phase(phase).index),
            None => Position::ALL,
        }
    }
}

/// Panics on an id that the plan lacks.
impl std::ops::Index<TaskId> for Plan {
    type Output = Task;

    fn index(&self, id: TaskId) -> &Task {
        &self.slots[&id].task
    }
}

/// The current list and its progress.
impl Plan {
    /// The current list's tasks of one standing, in one phase or in all.
    pub fn listed(
        &self,
        standing: Standing,
        phase: Option<PhaseId>,
    ) -> impl DoubleEndedIterator<Item = &Task> {
        self.listed_in(standing, self.positions(phase))
    }

    fn listed_in(
        &self,
        standing: Standing,
        positions: RangeInclusive<Position>,
    ) -> impl DoubleEndedIterator<Item = &Task> {
        let key = |position: &Position| StandingKey { list: self.list.number, standing, position: *position };
        self.standings.tasks.range(key(positions.start())..=key(positions.end())).map(|(_, id)| &self[*id])
    }

    /// The live tasks of the current list.
    pub fn list_tasks(&self) -> Vec<&Task> {
        let standings = Standing::OPEN.into_iter().chain([Standing::Optional]).chain(Standing::FINISHED);
        let mut tasks: Vec<_> = standings.flat_map(|standing| self.listed(standing, None)).collect();
        tasks.sort_by_cached_key(|task| self.position(task.id));
        tasks
    }

    /// `None` for a tombstone.
    pub fn standing(&self, id: TaskId) -> Option<Standing> {
        self.slots.get(&id)?.standing()
    }

    /// Whether the task is open, and not set aside as optional.
    pub fn is_open_work(&self, id: TaskId) -> bool {
        self.slots.get(&id).is_some_and(|slot| slot.is_open_work())
    }

    /// The open work, the most pressing first.
    pub fn open_tasks(&self) -> impl Iterator<Item = &Task> {
        Standing::OPEN.into_iter().flat_map(|standing| self.listed(standing, None))
    }

    /// The first task in progress, or the first of its sub-tasks that is.
    pub fn active(&self) -> Option<&Task> {
        let mut in_progress = self.listed(Standing::InProgress, None);
        let mut active = in_progress.next()?;
        while let Some(subtask) = in_progress.next().filter(|task| self.is_under(task, active.id)) {
            active = subtask;
        }
        Some(active)
    }

    pub fn next_ready(&self) -> Option<&Task> {
        self.next_ready_among(&|_| true)
    }

    pub fn next_task(&self) -> Option<&Task> {
        self.next_task_among(&|_| true)
    }

    /// What can be worked on now: a task in progress that has no open sub-task, or else the next ready one.
    pub fn next_task_among(&self, is_wanted: &impl Fn(&Task) -> bool) -> Option<&Task> {
        let is_free = |task: &Task| !self.has_open_subtasks(task.id) && !self.is_held_by_parent(task.id);
        let mut in_progress = self.listed(Standing::InProgress, None);
        in_progress.find(|task| is_free(task) && is_wanted(task)).or_else(|| self.next_ready_among(is_wanted))
    }

    /// The first ready task under the one in progress, or else of the current phase, or else of the plan.
    fn next_ready_among(&self, is_wanted: &impl Fn(&Task) -> bool) -> Option<&Task> {
        let parent = self.active().filter(|task| self.has_open_subtasks(task.id));
        let under_it = parent.into_iter().flat_map(|parent| {
            let later = self.listed_in(Standing::Ready, self.position(parent.id)..=*Position::ALL.end());
            later.take_while(|task| self.is_under(task, parent.id))
        });
        let elsewhere =
            [self.current_phase(), None].into_iter().flat_map(|phase| self.listed(Standing::Ready, phase));
        under_it.chain(elsewhere).find(|task| is_wanted(task))
    }

    /// The next task or, where all open work is stuck, the first of that.
    pub fn most_pressing(&self) -> Option<&Task> {
        self.next_task().or_else(|| self.open_tasks().next())
    }

    /// Whether `task` counts in a list that still has work to do.
    pub fn is_in_open_list(&self, task: &Task) -> bool {
        task.list == self.list.number && self.progress().open() > 0
    }

    /// The counts of the current list.
    pub fn progress(&self) -> Tally {
        self.list_counts().all
    }

    pub fn progress_in(&self, phase: &Phase) -> Tally {
        self.list_counts().phases.get(&phase.index).copied().unwrap_or_default()
    }

    /// The counts of all lists together.
    pub fn overall(&self) -> Tally {
        self.standings.whole.all
    }

    pub fn overall_in(&self, phase: &Phase) -> Tally {
        self.standings.whole.phases.get(&phase.index).copied().unwrap_or_default()
    }

    pub fn has_open_check(&self) -> bool {
        self.contents.open_checks > 0
    }

    /// The completed tasks that have a check of the person's, from this list on, in the order of their ids.
    pub fn completed_with_check(&self, list: u32) -> impl Iterator<Item = &Task> {
        self.contents.completed_checks.range((list, TaskId::MIN)..).map(|&(_, id)| &self[id])
    }

    fn list_counts(&self) -> &Counts {
        self.standings.lists.get(&self.list.number).unwrap_or(Counts::NONE)
    }
}

/// Dependencies, in the order of their ids.
impl Plan {
    /// The tasks that `task` depends on, whatever their status.
    pub fn blockers<'a>(&'a self, task: &'a Task) -> impl Iterator<Item = &'a Task> {
        task.blocked_by.iter().filter_map(|id| self.task(id))
    }

    /// The blockers of `task` that are still open work.
    pub fn holding<'a>(&'a self, task: &'a Task) -> impl Iterator<Item = &'a Task> {
        self.blockers(task).filter(|blocker| self.is_open_work(blocker.id))
    }

    /// The live tasks that wait on `id`.
    pub fn dependants(&self, id: TaskId) -> impl Iterator<Item = &Task> {
        self.dependencies.dependants(id).map(|id| &self[id])
    }
}

/// Names.
impl Plan {
    /// The live tasks that `name` means: those of the newest list that has any, and exact matches before others.
    pub fn named(&self, name: &str, phase: Option<PhaseId>) -> Vec<&Task> {
        let folded = folded_hash(name);
        let (first_phase, last_phase) = (phase.unwrap_or(PhaseId(0)), phase.unwrap_or(PhaseId(usize::MAX)));
        let first = NameKey { folded, phase: first_phase, list: 0, exact: 0, parent: None, id: TaskId::MIN };
        let last = NameKey {
            folded,
            phase: last_phase,
            list: u32::MAX,
            exact: u64::MAX,
            parent: Some(TaskId::MAX),
            id: TaskId::MAX,
        };
        let namesakes = self.contents.names.range(first..=last);

        let newest_list = match phase {
            Some(_) => namesakes.clone().next_back().map(|key| key.list),
            None => namesakes.clone().map(|key| key.list).max(),
        };
        let Some(list) = newest_list else { return Vec::new() };
        let in_list =
            self.contents.names.range(NameKey { list, ..first }..=last).filter(|key| key.list == list);

        let mut keys: Vec<&NameKey> = in_list.collect();
        let exact = exact_hash(name);
        if keys.iter().any(|key| key.exact == exact) {
            keys.retain(|key| key.exact == exact);
        }
        keys.iter().map(|key| &self[key.id]).collect()
    }

    /// The live tasks with this label, in the order of their ids: those of the newest list that has any.
    pub fn labelled(&self, label: &str) -> Vec<&Task> {
        let hash = folded_hash(label);
        let keys = self.contents.labels.range((hash, TaskId::MIN)..=(hash, TaskId::MAX));
        let mut tasks: Vec<&Task> = keys.map(|&(_, id)| &self[id]).collect();
        let newest_list = tasks.iter().map(|task| task.list).max();
        tasks.retain(|task| Some(task.list) == newest_list);
        tasks
    }

    /// A live sibling in the same list with exactly the same subject.
    pub(super) fn twin_of(&self, task: &Task) -> Option<&Task> {
        let key = NameKey::of(task);
        let twins = NameKey { id: TaskId::MIN, ..key }..=NameKey { id: TaskId::MAX, ..key };
        self.contents.names.range(twins).find(|key| key.id != task.id).map(|key| &self[key.id])
    }

    /// Whether a task with this subject was withdrawn, in this plan or in one that it replaced.
    pub fn was_withdrawn(&self, subject: &str) -> bool {
        let History { withdrawn, cleared, .. } = &self.history;
        if self.contents.withdrawn.is_empty() && withdrawn.is_empty() && cleared.is_empty() {
            return false;
        }
        let (folded, hash) = (fold(subject), folded_hash(subject));
        self.contents.withdrawn.range((hash, TaskId::MIN)..=(hash, TaskId::MAX)).next().is_some()
            || withdrawn.iter().chain(cleared).any(|earlier| fold(earlier) == folded)
    }

    /// The withdrawn tasks, in the order of their ids.
    pub fn withdrawn_tasks(&self) -> Vec<&Task> {
        let mut tasks: Vec<_> = self.contents.withdrawn.iter().map(|&(_, id)| &self[id]).collect();
        tasks.sort_by_key(|task| task.id);
        tasks
    }
}
