//! The rules that a change must leave standing.
//!
//! Only what a change touched is checked. That keeps a call's cost flat, and lets a plan from another
//! extension go on although it breaks a rule.

use std::collections::{BTreeMap, BTreeSet};

use super::{ANY_PHASE, Change, Delta, Mention, Plan, Status, Task, TaskId, blockers_only_in};

/// The most live tasks, and the most phases, in a plan.
pub const MAX_TASKS: usize = 10_000;

#[derive(Debug)]
pub enum Violation {
    TooManyTasks,
    TooManyPhases,
    OutOfIds,
    Duplicate {
        task: TaskId,
        existing: Mention,
        in_one_call: bool,
    },
    /// `started` cannot be in progress beside `others`, which are in other phases.
    TwoPhases {
        started: Mention,
        others: Vec<Mention>,
    },
    BlocksItself(Mention),
    DeletedBlocker(Mention),
    /// Each task waits on the next, and the last on the first.
    Cycle(Vec<Mention>),
}

impl Violation {
    /// The tasks that break the rule.
    pub fn tasks(&self) -> Vec<TaskId> {
        match self {
            Self::TooManyTasks | Self::TooManyPhases | Self::OutOfIds => Vec::new(),
            Self::Duplicate { task, .. } => vec![*task],
            Self::TwoPhases { started, others } => {
                [started].into_iter().chain(others).map(|task| task.id).collect()
            }
            Self::BlocksItself(task) | Self::DeletedBlocker(task) => vec![task.id],
            Self::Cycle(tasks) => tasks.iter().map(|task| task.id).collect(),
        }
    }
}

impl Plan {
    /// Checks the plan as `delta` has left it.
    pub fn check(&self, delta: &Delta) -> Result<(), Violation> {
        let appeared =
            |change: &Change| change.after.is_live() && !change.before.as_ref().is_some_and(Task::is_live);
        if self.overall().all.live() > MAX_TASKS && delta.changes.iter().any(appeared) {
            return Err(Violation::TooManyTasks);
        }
        for change in delta.changes.iter().rev() {
            let renamed = change.before.as_ref().is_some_and(|before| before.subject != change.after.subject);
            if appeared(change) || (renamed && change.after.is_live()) {
                self.check_unique(&change.after, delta)?;
            }
        }
        self.check_dependencies(delta)?;
        self.check_one_active_phase(delta)
    }

    fn check_unique(&self, task: &Task, delta: &Delta) -> Result<(), Violation> {
        if self.phases[task.phase].is_empty() {
            return Ok(());
        }
        self.named(&task.subject, task.phase..=task.phase).find(|other| other.id != task.id).map_or(
            Ok(()),
            |other| {
                let in_one_call = delta.added().any(|added| added.id == other.id);
                Err(Violation::Duplicate { task: task.id, existing: self.mention(other), in_one_call })
            },
        )
    }

    fn check_one_active_phase(&self, delta: &Delta) -> Result<(), Violation> {
        let started = delta.changes.iter().find(|change| change.new_status() == Some(Status::InProgress));
        let Some(Change { after: started, .. }) = started else { return Ok(()) };
        let active = || self.listed(Status::InProgress, ANY_PHASE);
        let elsewhere = |task: &&Task| task.phase != started.phase;
        // They are in phase order, so the two ends tell.
        if !active().take(1).chain(active().next_back()).any(|task| elsewhere(&task)) {
            return Ok(());
        }
        let others = active().filter(elsewhere).map(|task| self.mention(task)).collect();
        Err(Violation::TwoPhases { started: self.mention(started), others })
    }

    fn check_dependencies(&self, delta: &Delta) -> Result<(), Violation> {
        let mut new_edges = BTreeSet::new();
        for Change { before, after } in &delta.changes {
            for blocker in blockers_only_in(Some(after), before.as_ref()).filter_map(|id| self.task(id)) {
                if blocker.id == after.id {
                    return Err(Violation::BlocksItself(self.mention(after)));
                }
                if !blocker.is_live() {
                    return Err(Violation::DeletedBlocker(self.mention(blocker)));
                }
            }
            // A task that is brought back brings all its edges with it.
            let known = before.as_ref().filter(|before| before.is_live());
            // An edge lies on a cycle only if something leads both into it and out of it.
            let leads_on = |&id: &TaskId| self.task(id).is_some_and(|blocker| !blocker.blocked_by.is_empty());
            if after.is_live() && self.index.forward_edges > 0 && self.waiting_on(after.id).next().is_some() {
                new_edges
                    .extend(blockers_only_in(Some(after), known).filter(leads_on).map(|id| (after.id, id)));
            }
        }
        match self.cycle_through(&new_edges) {
            Some(cycle) => {
                Err(Violation::Cycle(cycle.iter().map(|id| self.mention(&self.tasks[id])).collect()))
            }
            None => Ok(()),
        }
    }

    /// A cycle of live tasks that uses one of `edges`. One depth-first walk serves them all, on a stack of its own.
    fn cycle_through(&self, edges: &BTreeSet<(TaskId, TaskId)>) -> Option<Vec<TaskId>> {
        struct Step<'a> {
            id: TaskId,
            untried: std::slice::Iter<'a, TaskId>,
            /// How deep on the path the latest of `edges` starts.
            last_new_edge: Option<usize>,
        }
        // A task's depth while it is on the path, and `None` once it has been left.
        let mut seen: BTreeMap<TaskId, Option<usize>> = BTreeMap::new();
        for &(root, _) in edges {
            if seen.contains_key(&root) {
                continue;
            }
            seen.insert(root, Some(0));
            let mut path =
                vec![Step { id: root, untried: self.tasks[&root].blocked_by.iter(), last_new_edge: None }];
            while let Some(depth) = path.len().checked_sub(1) {
                let step = &mut path[depth];
                let Some(&next) = step.untried.next() else {
                    seen.insert(step.id, None);
                    path.pop();
                    continue;
                };
                let Some(blocker) = self.task(next).filter(|task| task.is_live()) else { continue };
                let last_new_edge =
                    if edges.contains(&(step.id, next)) { Some(depth) } else { step.last_new_edge };
                match seen.get(&next) {
                    Some(&Some(start)) if last_new_edge >= Some(start) => {
                        return Some(path[start..].iter().map(|step| step.id).collect());
                    }
                    Some(_) => {}
                    None => {
                        seen.insert(next, Some(depth + 1));
                        path.push(Step { id: next, untried: blocker.blocked_by.iter(), last_new_edge });
                    }
                }
            }
        }
        None
    }
}
