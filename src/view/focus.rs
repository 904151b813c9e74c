//! The work that the widget is about: the current list or, while a run has a scope, that run's tasks.
//!
//! The list is read from the plan's indexes and a scope from its own tasks, so neither costs more in a larger plan.

use super::options::RunStatus;
use crate::plan::{PhaseId, Plan, Standing, Task};

pub(super) struct Focus<'a> {
    pub plan: &'a Plan,
    /// The tasks of the run's scope, in plan order.
    pub scope: Option<Vec<&'a Task>>,
}

impl<'a> Focus<'a> {
    pub fn new(plan: &'a Plan, run: Option<RunStatus>) -> Self {
        let scope = run.filter(|run| !run.scope.is_empty()).map(|run| {
            let is_listed = |task: &&Task| task.is_live() && task.list == plan.list().number;
            let mut tasks: Vec<&Task> =
                run.tasks.iter().filter_map(|&id| plan.task(id)).filter(is_listed).collect();
            tasks.sort_by_cached_key(|task| plan.position(task.id));
            tasks
        });
        Self { plan, scope }
    }

    pub fn open_count(&self) -> usize {
        match &self.scope {
            Some(tasks) => tasks.iter().filter(|task| self.plan.is_open_work(task.id)).count(),
            None => self.plan.progress().open(),
        }
    }

    /// The tasks of one standing. `phase` narrows the list, but not a scope, all of which is of interest.
    pub fn tasks(
        &self,
        standing: Standing,
        phase: Option<PhaseId>,
    ) -> Box<dyn Iterator<Item = &'a Task> + '_> {
        let Some(tasks) = &self.scope else { return Box::new(self.plan.listed(standing, phase)) };
        Box::new(tasks.iter().copied().filter(move |task| self.plan.standing(task.id) == Some(standing)))
    }

    /// The first task in progress, or the first of its sub-tasks that is.
    pub fn active(&self) -> Option<&'a Task> {
        if self.scope.is_none() {
            return self.plan.active();
        }
        let deeper = |active: &'a Task, task| if self.plan.is_under(task, active.id) { task } else { active };
        self.tasks(Standing::InProgress, None).reduce(deeper)
    }

    pub fn next_ready(&self) -> Option<&'a Task> {
        match self.scope {
            Some(_) => self.tasks(Standing::Ready, None).next(),
            None => self.plan.next_ready(),
        }
    }

    /// What is being done or is next or, where all open work is stuck, the first of that.
    pub fn most_pressing(&self) -> Option<&'a Task> {
        if self.scope.is_none() {
            return self.plan.most_pressing();
        }
        let first_open = || Standing::OPEN.into_iter().find_map(|standing| self.tasks(standing, None).next());
        self.active().or_else(|| self.next_ready()).or_else(first_open)
    }

    pub fn current_phase(&self) -> Option<PhaseId> {
        match self.scope.as_ref().and_then(|tasks| tasks.last()) {
            Some(last) => Some(self.most_pressing().unwrap_or(last).phase),
            None => self.plan.current_phase(),
        }
    }
}
