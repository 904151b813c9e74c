//! A change in the making. It edits the plan in place, and takes everything back unless it is committed.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Deref;
use std::rc::Rc;

use super::{Line, List, MAX_TASKS, Patch, PhaseId, Plan, Status, Task, TaskId, Violation};

/// What became of one task.
#[derive(Clone, Debug)]
pub struct Change {
    /// `None` for a new task.
    pub before: Option<Task>,
    pub after: Task,
}

impl Change {
    pub fn patch(&self) -> Patch {
        match &self.before {
            Some(before) => Patch::between(before, &self.after),
            None => Patch::whole(&self.after),
        }
    }

    /// The status that the task was moved to, if it was. A new task counts as moved from `pending`.
    pub fn new_status(&self) -> Option<Status> {
        let old = self.before.as_ref().map_or(Status::Pending, |before| before.status);
        (old != self.after.status).then_some(self.after.status)
    }
}

/// All that one call did. The journal, the reply, undo and the notices to the model derive from it.
#[derive(Clone, Debug, Default)]
pub struct Delta {
    /// The plan that was thrown away.
    pub replaced: Option<Rc<Plan>>,
    pub new_phases: Vec<PhaseId>,
    /// In the order of their ids.
    pub changes: Vec<Change>,
    pub list_before: List,
    /// Whether this closed the current list's last open task.
    pub finished: bool,
}

impl Delta {
    pub fn is_empty(&self) -> bool {
        self.replaced.is_none() && self.new_phases.is_empty() && self.changes.is_empty()
    }

    pub fn added(&self) -> impl Iterator<Item = &Task> {
        self.changes.iter().filter(|change| change.before.is_none()).map(|change| &change.after)
    }

    pub fn edited(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.before.is_some())
    }
}

pub struct Draft<'a> {
    plan: &'a mut Plan,
    /// `None` once committed.
    origin: Option<Origin>,
    replaced: Option<Rc<Plan>>,
    touched: BTreeMap<TaskId, Option<Task>>,
    may_finish: bool,
}

#[derive(Clone, Copy, Default)]
struct Origin {
    phases: usize,
    last_id: u64,
    list: List,
}

impl Deref for Draft<'_> {
    type Target = Plan;

    fn deref(&self) -> &Plan {
        self.plan
    }
}

impl<'a> Draft<'a> {
    pub fn new(plan: &'a mut Plan) -> Self {
        let origin = Origin { phases: plan.phases.len(), last_id: plan.last_id, list: plan.list };
        let may_finish = plan.overall().all.open() > 0;
        Self { plan, origin: Some(origin), replaced: None, touched: BTreeMap::new(), may_finish }
    }

    /// Swaps in another plan, which begins a new era. It must be the draft's first step.
    pub fn replace(&mut self, mut plan: Plan) {
        plan.era = self.era.wrapping_add(1);
        self.reinstate(plan);
    }

    /// Takes a replacement back: the plan goes on in its own era.
    pub fn reinstate(&mut self, plan: Plan) {
        debug_assert!(self.replaced.is_none() && self.touched.is_empty());
        self.replaced = Some(Rc::new(mem::replace(self.plan, plan)));
        self.may_finish = false;
    }

    /// Goes back to an earlier list, for a change that is being taken back.
    pub fn rewind(&mut self, list: List) {
        self.plan.list = list;
        self.may_finish = false;
    }

    pub fn ensure_phase(&mut self, name: &Line) -> Result<PhaseId, Violation> {
        let count = self.plan.phases.len();
        match self.plan.ensure_phase(name) {
            phase if phase == count && count >= MAX_TASKS => Err(Violation::TooManyPhases),
            phase => Ok(phase),
        }
    }

    pub fn add(&mut self, phase: PhaseId, subject: Line) -> Result<TaskId, Violation> {
        let id = TaskId::new(self.last_id.saturating_add(1)).ok_or(Violation::OutOfIds)?;
        self.put(Task { subject, ..Task::blank(id, phase) });
        Ok(id)
    }

    /// Stores `task`. One that is new or reopened joins the current list, or starts the next if that is finished.
    pub fn put(&mut self, mut task: Task) {
        let joins = self.task(task.id).is_none_or(|old| !old.status.is_open() && task.status.is_open());
        if joins {
            if self.list.finished {
                self.plan.list = List { number: self.list.number.wrapping_add(1), finished: false };
            }
            task.list = self.list.number;
        }
        let id = task.id;
        let old = self.plan.put(task);
        self.touched.entry(id).or_insert(old);
    }

    /// Closes the list if its last open task went, and sums up what changed.
    pub fn settle(&mut self) -> Delta {
        let origin = self.origin.unwrap_or_default();
        if self.replaced.as_deref() == Some(self.plan) {
            return Delta::default();
        }
        let finished = self.may_finish && self.overall().all.open() == 0;
        self.plan.list.finished |= finished;
        let changes = (self.touched.iter())
            .map(|(id, before)| Change { before: before.clone(), after: self.plan.tasks[id].clone() })
            .filter(|change| change.before.as_ref() != Some(&change.after));
        let old_phases = if self.replaced.is_some() { 0 } else { origin.phases };
        Delta {
            replaced: self.replaced.clone(),
            new_phases: (old_phases..self.plan.phases.len()).collect(),
            changes: changes.collect(),
            list_before: origin.list,
            finished,
        }
    }

    pub fn commit(mut self) {
        self.origin = None;
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        let Some(origin) = self.origin else { return };
        if let Some(plan) = self.replaced.take() {
            *self.plan = Rc::unwrap_or_clone(plan);
            return;
        }
        for (id, before) in mem::take(&mut self.touched) {
            match before {
                Some(task) => drop(self.plan.put(task)),
                None => self.plan.remove(id),
            }
        }
        self.plan.truncate_phases(origin.phases);
        self.plan.last_id = origin.last_id;
        self.plan.list = origin.list;
    }
}
