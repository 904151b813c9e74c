//! A change in the making.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::ops::Deref;
use std::rc::Rc;

use super::phase::Phases;
use super::{
    Author, Carried, Change, Delta, Heading, History, Link, List, Move, PhaseId, Place, Plan, Status, Task,
    TaskId, Violation,
};
use crate::limits::MAX_TASKS;
use crate::text::{Line, Text};
use crate::time::Moment;

/// Edits a plan in place, and takes everything back when it is dropped without being committed.
///
/// So a refusal, a failed append and a panic all leave the plan as it was, and nothing has to be copied.
pub struct Draft<'a> {
    pub(super) plan: &'a mut Plan,
    pub(super) author: Author,
    pub(super) start: Start,
    /// Whether the change only follows a file, which may break the rules.
    pub(super) is_from_file: bool,
    pub(super) run: Option<&'a BTreeSet<TaskId>>,
    now: Moment,
    replaced: Option<Rc<Plan>>,
    /// The first version of each task that was touched. `None` for a new one.
    touched: BTreeMap<TaskId, Option<Rc<Task>>>,
    moves: Vec<Move>,
    /// The first place of each task that has had another task put before it or taken from there.
    first_places: BTreeMap<TaskId, Place>,
    phases_before: Option<Phases>,
    list_check_before: Option<Text>,
    links_before: Option<Vec<Rc<Link>>>,
    hidden: Vec<PhaseId>,
    may_finish: bool,
    unfinished: bool,
    committed: bool,
}

/// Who makes a change, and the tasks of the run that is on, if one is.
#[derive(Clone, Copy)]
pub struct Actor<'a> {
    pub author: Author,
    pub run: Option<&'a BTreeSet<TaskId>>,
}

impl From<Author> for Actor<'_> {
    fn from(author: Author) -> Self {
        Self { author, run: None }
    }
}

/// How the plan stood before any task or phase was touched.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub phases: usize,
    pub phases_in_progress: usize,
    pub last_id: u64,
    pub list: List,
}

impl Start {
    fn of(plan: &Plan) -> Self {
        let phases_in_progress = plan.standings.whole.phases_in_progress;
        Self { phases: plan.phases.len(), phases_in_progress, last_id: plan.last_id, list: plan.list }
    }
}

impl Deref for Draft<'_> {
    type Target = Plan;

    fn deref(&self) -> &Plan {
        self.plan
    }
}

impl<'a> Draft<'a> {
    pub fn new(plan: &'a mut Plan, actor: impl Into<Actor<'a>>) -> Self {
        let Actor { author, run } = actor.into();
        Self {
            start: Start::of(plan),
            may_finish: plan.overall().open() > 0,
            plan,
            author,
            is_from_file: false,
            now: Moment::now(),
            replaced: None,
            touched: BTreeMap::new(),
            moves: Vec::new(),
            first_places: BTreeMap::new(),
            phases_before: None,
            list_check_before: None,
            links_before: None,
            run,
            hidden: Vec::new(),
            unfinished: false,
            committed: false,
        }
    }

    pub fn author(&self) -> Author {
        self.author
    }

    /// Says that the change only follows a file.
    pub fn follow_file(&mut self) {
        self.is_from_file = true;
    }

    /// The list's check before this draft, which ends it by finishing the list.
    pub fn list_check_at_start(&self) -> &Text {
        self.list_check_before.as_ref().filter(|_| self.list_check.is_empty()).unwrap_or(&self.list_check)
    }

    pub fn is_during_run(&self) -> bool {
        self.run.is_some()
    }

    /// Whether this draft made the task, so that it does not exist unless the draft is committed.
    pub fn is_new(&self, id: TaskId) -> bool {
        id.get() > self.start.last_id
    }

    pub fn is_new_phase(&self, phase: PhaseId) -> bool {
        phase.0 >= self.start.phases
    }

    pub fn added_count(&self) -> u64 {
        self.last_id - self.start.last_id
    }

    /// Sums up what changed, and closes the list if its last open task went.
    pub fn settle(&mut self) -> Delta {
        if let Some(old) = &self.replaced
            && old.is_like(self.plan, |patch| patch.without_bookkeeping().is_empty())
        {
            return Delta::default();
        }
        // Starting an optional task makes work of its sub-tasks, which may be of an earlier list.
        for task in self.work_outside_list() {
            let list = self.unfinished_list();
            self.put(Task { list, ..task });
        }
        let finished = self.may_finish && self.overall().open() == 0;
        self.plan.list.finished |= finished;
        // A run may yet gain tasks, and they need the check too.
        if finished && self.run.is_none() {
            self.end_check_of_finished_list();
        }

        let order_is_as_it_was = self.first_places.iter().all(|(&id, &place)| self.place_of(id) == place);
        let moves = if order_is_as_it_was { Vec::new() } else { self.moves.clone() };
        for Move { from, .. } in &moves {
            if self.tasks_in(from.phase).next().is_none() {
                self.hide_when_empty(from.phase);
            }
        }
        Delta {
            author: self.author,
            is_from_file: self.is_from_file,
            replaced: self.replaced.clone(),
            phases: self.changed_phases(),
            headings_before: self.phases_before.as_ref().map(Phases::headings),
            changes: self.changes(&moves),
            moves,
            list_before: self.start.list,
            list_check_before: self.list_check_before.clone().filter(|old| *old != self.list_check),
            links_before: self.links_before.clone().filter(|old| *old != self.links),
            finished,
            unfinished: self.unfinished,
        }
    }

    pub fn commit(mut self) {
        self.committed = true;
    }

    fn changed_phases(&self) -> Vec<PhaseId> {
        let mut phases: Vec<_> = (self.start.phases..self.plan.phases.len()).map(PhaseId).collect();
        phases.extend(&self.hidden);
        phases.sort_by_key(|&phase| self.phase(phase).index);
        phases.dedup();
        phases
    }

    fn changes(&self, moves: &[Move]) -> Vec<Change> {
        let mut moved_ids: Vec<TaskId> = moves.iter().map(|step| step.id).collect();
        moved_ids.sort_unstable();
        let mut changes = Vec::with_capacity(self.touched.len());
        for (id, before) in &self.touched {
            let after = &self.plan.slots[id].task;
            let moved = moved_ids.binary_search(id).is_ok();
            if moved || before.as_ref() != Some(after) {
                changes.push(Change { before: before.clone(), after: after.clone(), moved });
            }
        }
        changes
    }
}

/// Swapping the whole plan. Each of these must be the draft's first step.
impl Draft<'_> {
    /// Begins a new era with an empty plan.
    pub fn clear(&mut self) {
        self.begin_era(Plan::default());
    }

    /// Begins a new era with another session's plan.
    pub fn carry_in(&mut self, plan: Plan, session: String, digest: u64) {
        let mut sources = plan.history.carried.clone();
        sources.push(Carried { session, digest, era: plan.era });
        self.begin_era(plan);
        let era = self.era;
        self.plan.history.carried.extend(sources.into_iter().map(|source| Carried { era, ..source }));
    }

    /// Goes on with an earlier plan of this session, in its own era.
    pub fn bring_back(&mut self, mut plan: Plan) {
        let own_history = mem::replace(&mut plan.history, History::after(self.plan, self.author));
        for source in own_history.carried {
            if !plan.history.carried.contains(&source) {
                plan.history.carried.push(source);
            }
        }
        self.swap_keeping_check(plan);
    }

    /// Takes a swap back, as if it had not happened.
    pub fn reinstate(&mut self, mut plan: Plan) {
        plan.history.last_era = self.last_era();
        self.swap(plan);
    }

    fn begin_era(&mut self, mut plan: Plan) {
        plan.era = self.last_era().wrapping_add(1);
        plan.history = History { last_era: 0, ..History::after(self.plan, self.author) };
        self.swap_keeping_check(plan);
    }

    /// The list's check holds for whatever list comes next.
    fn swap_keeping_check(&mut self, plan: Plan) {
        let list_check = self.list_check.clone();
        self.swap(plan);
        if self.list_check.is_empty() {
            self.set_list_check(list_check);
        }
    }

    fn swap(&mut self, plan: Plan) {
        debug_assert!(self.replaced.is_none() && self.touched.is_empty());
        self.start = Start::of(&plan);
        self.replaced = Some(Rc::new(mem::replace(self.plan, plan)));
        self.may_finish = false;
    }
}

/// What the plan keeps beside its tasks.
impl Draft<'_> {
    /// The empty command ends the list's check.
    pub fn set_list_check(&mut self, command: Text) {
        if command == self.list_check {
            return;
        }
        let old = mem::replace(&mut self.plan.list_check, command);
        self.list_check_before.get_or_insert(old);
        let open: Vec<Task> = self.tasks().filter(|task| task.status.is_open()).cloned().collect();
        for task in open {
            self.put(Task { exempt: false, ..task });
        }
    }

    /// The check stays where the model has dropped a task, or cancelling all and adding them again would shed it.
    pub fn end_check_of_finished_list(&mut self) {
        let was_dropped_by_model = |task: &Task| {
            task.status.is_dropped() && task.closed_by == Author::Model && task.list == self.list.number
        };
        if !self.list_check.is_empty() && !self.tasks().any(was_dropped_by_model) {
            self.set_list_check(Text::default());
        }
    }

    pub fn set_link(&mut self, link: Link) {
        self.links_before.get_or_insert_with(|| self.plan.links.clone());
        self.plan.put_link(link);
    }

    pub fn end_link(&mut self, file: &Line) {
        self.links_before.get_or_insert_with(|| self.plan.links.clone());
        self.plan.links.retain(|link| link.file != *file);
    }
}

/// Phases.
impl Draft<'_> {
    /// The phase that `name` means, appended if there is none.
    pub fn ensure_phase(&mut self, name: &Line) -> Result<PhaseId, Violation> {
        match self.phase_named(name) {
            Some(phase) => Ok(phase),
            None if self.plan.phases.len() >= MAX_TASKS => Err(Violation::TooManyPhases),
            None => Ok(self.plan.ensure_phase(name)),
        }
    }

    /// Puts these phases first, in this order and under these names.
    pub fn arrange_phases(&mut self, headings: &[Heading]) -> Result<(), Violation> {
        let arranged = self.plan.phases.arranged(headings).map_err(Violation::DuplicatePhase)?;
        if arranged.headings() != self.headings() {
            self.phases_before.get_or_insert_with(|| self.plan.phases.clone());
            self.plan.set_phases(arranged);
        }
        Ok(())
    }

    /// Gives these phases new names all at once, so that two may swap theirs.
    pub fn rename_phases(&mut self, names: &HashMap<PhaseId, &Line>) -> Result<(), Violation> {
        if names.is_empty() {
            return Ok(());
        }
        let mut headings = self.headings();
        for heading in &mut headings {
            if let Some(&name) = names.get(&heading.phase) {
                heading.name = name.clone();
            }
        }
        self.arrange_phases(&headings)
    }

    pub fn hide_when_empty(&mut self, phase: PhaseId) {
        if !self.phase(phase).hide_when_empty {
            self.plan.hide_when_empty(phase);
            self.hidden.push(phase);
        }
    }
}

/// Tasks.
impl Draft<'_> {
    /// Appends a pending task to a phase.
    pub fn add(&mut self, phase: PhaseId, subject: Line) -> Result<TaskId, Violation> {
        let id = TaskId::new(self.last_id.saturating_add(1)).ok_or(Violation::OutOfIds)?;
        self.put(Task { subject, added_by: self.author, ..Task::blank(id, phase) });
        Ok(id)
    }

    /// Stores a new version of a task, and keeps the fields that follow from its status.
    pub fn update(&mut self, mut task: Task) {
        let old_status = self[task.id].status;
        if task.status != old_status {
            task.checked &= task.status == Status::Deleted;
            // Tidying away what the person cancelled does not make it the model's doing.
            let only_tidies = task.status == Status::Deleted && self[task.id].is_withdrawn();
            task.credit_status_to(if only_tidies { task.closed_by } else { self.author });
        }
        task.stamp(old_status, self.now);
        self.put(task);
    }

    pub fn edit(&mut self, id: TaskId, edit: impl FnOnce(&mut Task)) {
        let mut task = self[id].clone();
        edit(&mut task);
        self.update(task);
    }

    /// Stores `task` as it is. One that is new or reopened joins the current list, or starts the next.
    pub fn put(&mut self, mut task: Task) {
        let joins = self.task(task.id).is_none_or(|old| !old.status.is_open() && task.status.is_open());
        if joins {
            task.list = self.unfinished_list();
        }
        if task.status.is_open() {
            task.list_check = if task.exempt { Text::default() } else { self.list_check.clone() };
        }
        let id = task.id;
        let old = self.plan.put(task);
        self.touched.entry(id).or_insert(old);
    }

    /// The number of the current list, which is a new one if the last is finished.
    fn unfinished_list(&mut self) -> u32 {
        if self.list.finished {
            self.plan.list = List { number: self.list.number.wrapping_add(1), finished: false };
        }
        self.list.number
    }

    /// The tasks that this draft has cancelled or deleted.
    pub(super) fn newly_dropped(&self) -> Vec<TaskId> {
        let mut ids = Vec::new();
        for (&id, before) in &self.touched {
            if self[id].status.is_dropped() && before.as_ref().is_none_or(|old| old.status != self[id].status)
            {
                ids.push(id);
            }
        }
        ids
    }

    /// Counts a task as moved, even if it already stands where it was sent. So every move of a call is reported.
    pub fn count_as_moved(&mut self, id: TaskId) {
        self.touched.entry(id).or_insert_with(|| Some(self.plan.slots[&id].task.clone()));
        self.moves.push(Move { id, from: self.place_of(id) });
    }

    /// Moves one task alone. [`Self::place`] also moves its sub-tasks.
    pub fn move_to(&mut self, id: TaskId, place: Place) {
        let from = self.place_of(id);
        if from == place || place.after == Some(id) {
            return;
        }
        let affected = [Some(id), self.task_at(self.place_after(id)), self.task_at(place)];
        for id in affected.into_iter().flatten() {
            let place = self.place_of(id);
            self.first_places.entry(id).or_insert(place);
        }
        self.count_as_moved(id);
        self.plan.relocate(id, place);
    }

    /// Gives a new task the status that it came with. When it was worked on is not known, so it gets no times.
    pub fn put_as_found(&mut self, mut task: Task) {
        // No one can be said to have cancelled what arrives struck through.
        if task.status.is_open() {
            task.credit_status_to(self.author);
        } else {
            task.list_check = Text::default();
        }
        self.put(task);
    }

    /// Makes the tasks that are added next a list of their own, unless work is open. That list may be finished at once.
    pub fn begin_job(&mut self) {
        let tally = self.progress();
        self.plan.list.finished |= tally.open() == 0 && tally.live() > 0;
        self.may_finish = true;
    }

    /// Goes back to an earlier list, for a change that is being taken back.
    pub fn rewind(&mut self, list: List) {
        if self.list.finished && list == (List { finished: false, ..self.list }) {
            let key = self.list_key();
            self.plan.history.unfinished.push(key);
            self.unfinished = true;
        }
        self.plan.list = list;
        self.may_finish = false;
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        if self.committed {
            return;
        }
        if let Some(plan) = self.replaced.take() {
            *self.plan = Rc::unwrap_or_clone(plan);
            return;
        }
        for Move { id, from } in self.moves.drain(..).rev() {
            self.plan.relocate(id, from);
        }
        for (id, before) in mem::take(&mut self.touched) {
            match before {
                Some(task) => {
                    self.plan.put(Rc::unwrap_or_clone(task));
                }
                None => self.plan.remove(id),
            }
        }
        if let Some(phases) = self.phases_before.take() {
            self.plan.set_phases(phases);
        }
        self.plan.phases.truncate(self.start.phases);
        for &phase in self.hidden.iter().filter(|phase| phase.0 < self.start.phases) {
            self.plan.phases.set_hide_when_empty(phase, false);
        }
        if let Some(command) = self.list_check_before.take() {
            self.plan.list_check = command;
        }
        if let Some(links) = self.links_before.take() {
            self.plan.links = links;
        }
        if self.unfinished {
            self.plan.history.unfinished.pop();
        }
        self.plan.last_id = self.start.last_id;
        self.plan.list = self.start.list;
    }
}
