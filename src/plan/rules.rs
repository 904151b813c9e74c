//! The rules that a change must leave standing.
//!
//! Only what a change touched is checked. That keeps a call's cost flat, and lets a plan from a file or another
//! extension go on although it breaks a rule.

use super::cycles::Edge;
use super::{Author, Change, Delta, Draft, Standing, Status, Task, TaskId};
use crate::limits::MAX_TASKS;
use crate::text::Line;

/// Enough of a task to name it once the draft that held it is gone.
#[derive(Clone, Debug)]
pub struct Mention {
    pub id: TaskId,
    pub subject: Line,
    pub phase: Line,
    /// Whether the refused change would have made it, so that its id means nothing.
    pub is_new: bool,
}

/// A broken rule.
#[derive(Debug)]
pub enum Violation {
    TooManyTasks,
    TooManyPhases,
    OutOfIds,
    DuplicatePhase(Line),
    Duplicate {
        task: TaskId,
        twin: Mention,
    },
    /// `started` cannot be in progress beside `others`, which are in other phases.
    TwoPhases {
        started: Mention,
        others: Vec<Mention>,
    },
    UnderItself(Mention),
    TooDeep(Mention),
    /// The model would make the person's task optional, by putting it under one that is.
    UnderOptional(Mention),
    /// `task` cannot be completed before `open`, which are under it.
    OpenSubtasks {
        task: Mention,
        open: Vec<Mention>,
    },
    BlocksItself(Mention),
    /// One of the two is under the other.
    BlockedByKin {
        task: Mention,
        blocker: Mention,
    },
    DeletedBlocker {
        task: TaskId,
        blocker: Mention,
    },
    /// Each task waits on the next, and the last on the first.
    Cycle(Vec<Mention>),
}

impl Violation {
    /// The tasks that break the rule, the one that was changed first.
    pub fn tasks(&self) -> Vec<TaskId> {
        match self {
            Self::TooManyTasks | Self::TooManyPhases | Self::OutOfIds | Self::DuplicatePhase(_) => Vec::new(),
            Self::Duplicate { task, twin: other } | Self::DeletedBlocker { task, blocker: other } => {
                vec![*task, other.id]
            }
            Self::TwoPhases { started, others } => {
                [started].into_iter().chain(others).map(|task| task.id).collect()
            }
            Self::OpenSubtasks { task, open } => [task].into_iter().chain(open).map(|task| task.id).collect(),
            Self::BlockedByKin { task, blocker } => vec![task.id, blocker.id],
            Self::UnderItself(task)
            | Self::UnderOptional(task)
            | Self::TooDeep(task)
            | Self::BlocksItself(task) => vec![task.id],
            Self::Cycle(tasks) => tasks.iter().map(|task| task.id).collect(),
        }
    }
}

impl Draft<'_> {
    pub fn mention(&self, task: &Task) -> Mention {
        let phase = self.phase(task.phase).name.clone();
        Mention { id: task.id, subject: task.subject.clone(), phase, is_new: self.is_new(task.id) }
    }

    /// Checks the plan as `delta` has left it.
    pub fn check(&mut self, delta: &Delta) -> Result<(), Violation> {
        if self.overall().live() > MAX_TASKS && delta.changes.iter().any(comes_alive) {
            return Err(Violation::TooManyTasks);
        }
        for change in delta.changes.iter().rev() {
            self.check_unique(change)?;
        }
        self.check_dependencies(delta)?;
        self.check_subtasks(delta)?;
        self.check_phases_in_progress(delta)
    }

    fn check_unique(&self, change: &Change) -> Result<(), Violation> {
        let task = &*change.after;
        let before = change.before.as_deref();
        let renamed = before.is_some_and(|before| before.subject != task.subject);
        let arrives = comes_alive(change)
            || before
                .is_some_and(|old| (old.phase, old.parent, old.list) != (task.phase, task.parent, task.list));
        // A file may repeat itself.
        let is_at_stake = !self.is_from_file && (renamed || (arrives && !self.is_linked(task.id)));
        let is_in_flat_list = task.parent.is_none() && self.phase(task.phase).name.is_empty();
        if !is_at_stake || !task.is_live() || is_in_flat_list {
            return Ok(());
        }
        match self.twin_of(task) {
            Some(twin) => Err(Violation::Duplicate { task: task.id, twin: self.mention(twin) }),
            None => Ok(()),
        }
    }

    fn check_dependencies(&mut self, delta: &Delta) -> Result<(), Violation> {
        let mut new_edges = Vec::new();
        for change in &delta.changes {
            let task = &*change.after;
            let added = match &change.before {
                Some(before) => task.blocked_by.without(&before.blocked_by),
                None => task.blocked_by.clone(),
            };
            for blocker in added.iter().filter_map(|id| self.task(id)) {
                if blocker.id == task.id {
                    return Err(Violation::BlocksItself(self.mention(task)));
                }
                if !blocker.is_live() && !self.is_from_file {
                    return Err(Violation::DeletedBlocker { task: task.id, blocker: self.mention(blocker) });
                }
            }
            if task.is_live() {
                // A task that is brought back brings all its edges with it.
                let blockers = if comes_alive(change) { &task.blocked_by } else { &added };
                new_edges.extend(blockers.iter().map(|blocker| Edge { task: task.id, blocker }));
            }
        }
        match self.plan.dependencies.cycle_through(&new_edges) {
            Some(cycle) => Err(Violation::Cycle(cycle.iter().map(|&id| self.mention(&self[id])).collect())),
            None => Ok(()),
        }
    }

    fn check_subtasks(&self, delta: &Delta) -> Result<(), Violation> {
        if self.is_from_file || self.contents.subtasks.is_empty() {
            return Ok(());
        }
        for change in &delta.changes {
            let task = &*change.after;
            let is_relinked = change.before.as_ref().is_none_or(|old| old.blocked_by != task.blocked_by);
            let has_new_parent = change.before.as_ref().is_some_and(|old| old.parent != task.parent);
            let is_set_aside = has_new_parent
                && self.author == Author::Model
                && self.ancestors(task).any(|above| above.optional);
            if change.is_rearranged() {
                for member in [task].into_iter().chain(self.descendants(task.id)) {
                    if is_set_aside && !member.optional && self.followed_file_of(member.id).is_some() {
                        return Err(Violation::UnderOptional(self.mention(member)));
                    }
                    self.check_blockers_are_no_kin(member)?;
                }
            } else if is_relinked {
                self.check_blockers_are_no_kin(task)?;
            }
        }
        let early = delta.given(Status::Completed).find(|task| self.has_open_subtasks(task.id));
        let Some(task) = early.filter(|_| self.author != Author::Person) else { return Ok(()) };
        let open = self.descendants(task.id).filter(|subtask| self.is_open_work(subtask.id));
        Err(Violation::OpenSubtasks {
            task: self.mention(task),
            open: open.map(|task| self.mention(task)).collect(),
        })
    }

    /// A parent waits for its sub-tasks and holds them, so a dependency between them could never be met.
    fn check_blockers_are_no_kin(&self, task: &Task) -> Result<(), Violation> {
        let refuse = |task, blocker| {
            Err(Violation::BlockedByKin { task: self.mention(task), blocker: self.mention(blocker) })
        };
        if !task.is_live() {
            return Ok(());
        }
        for above in self.parents(task) {
            if task.blocked_by.contains(above.id) {
                return refuse(task, above);
            }
            if above.blocked_by.contains(task.id) {
                return refuse(above, task);
            }
        }
        match self.blockers(task).find(|blocker| blocker.is_live() && self.is_under(blocker, task.id)) {
            Some(below) => refuse(task, below),
            None => Ok(()),
        }
    }

    /// The person may work in several phases. A call may then keep to as many, but not spread further.
    fn check_phases_in_progress(&self, delta: &Delta) -> Result<(), Violation> {
        let allowed = self.start.phases_in_progress.max(1);
        if self.author == Author::Person
            || self.is_from_file
            || self.standings.whole.phases_in_progress <= allowed
        {
            return Ok(());
        }
        let moved = delta.changes.iter().filter(|change| change.moved).map(|change| &*change.after);
        let mut arrivals = delta.given(Status::InProgress).chain(moved);
        let Some(started) = arrivals.find(|task| task.status == Status::InProgress) else { return Ok(()) };
        let elsewhere = self.listed(Standing::InProgress, None).filter(|task| task.phase != started.phase);
        // What is in progress outside a run is someone else's work.
        let counts = |task: &&Task| self.run.is_none_or(|run| run.contains(&task.id) || self.is_new(task.id));
        let others: Vec<Mention> = elsewhere.filter(counts).map(|task| self.mention(task)).collect();
        if others.is_empty() {
            return Ok(());
        }
        Err(Violation::TwoPhases { started: self.mention(started), others })
    }
}

fn comes_alive(change: &Change) -> bool {
    change.after.is_live() && !change.before.as_deref().is_some_and(Task::is_live)
}
