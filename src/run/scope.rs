//! Which tasks a run is for, and which of them it owes.

use std::collections::BTreeSet;

use super::options::Options;
use crate::change::{leading_tasks, names_tasks};
use crate::plan::{
    Author, Change, Delta, Patch, PhaseId, Plan, Standing, Status, Task, TaskId, heading_starting,
};
use crate::text::{Line, listing, nearest, quoted};

/// What the person asked to have done.
pub enum Scope {
    Whole,
    /// The phases under the heading that `words` start, and those that were so at first and have been renamed.
    Phases {
        words: Line,
        heading: String,
        phases: BTreeSet<PhaseId>,
    },
    Tasks(Vec<TaskId>),
}

impl Scope {
    /// A lone number is no scope but a limit, and goes into `options`. `Err` says why nothing can be run.
    pub fn read(options: &mut Options, plan: &Plan) -> Result<Self, String> {
        let what = options.what.trim_matches(['"', '\'']).to_owned();
        if let Ok(limit) = what.parse::<usize>() {
            if let Some(task) = plan.labelled(&what).first() {
                return Err(format!(
                    "{what} could be a number of tasks, an id or a label. Write --max-tasks {what} for the number, #{what} for the id, or {what}. for the label, which means {}.",
                    task.id
                ));
            }
            if limit == 0 {
                return Err("A run has to be allowed at least one task.".into());
            }
            (options.max_tasks, options.what) = (Some(limit), String::new());
            options.flags.insert(0, format!("--max-tasks {limit}"));
            return Ok(Self::Whole);
        }
        if options.what.is_empty() {
            return Ok(Self::Whole);
        }
        let words = Line::new(&what);
        options.what = words.to_string();
        if !what.split([' ', ',']).filter(|word| !word.is_empty()).all(names_tasks) {
            return Self::phases(words, plan);
        }
        // `2.` may be the number of a heading.
        match Self::tasks(&what, plan) {
            Err(reason) if plan.labelled(what.trim_end_matches('.')).is_empty() => {
                Self::phases(words, plan).map_err(|_| reason)
            }
            scope => scope,
        }
    }

    fn tasks(what: &str, plan: &Plan) -> Result<Self, String> {
        let (mut ids, _) = leading_tasks(what, plan)?;
        if let Some(id) = ids.iter().find(|&&id| plan.task(id).is_none()) {
            return Err(format!("There is no task {id}."));
        }
        ids.retain(|&id| plan[id].is_live());
        if ids.is_empty() {
            Err(format!("{} names no task that the plan still has.", quoted(what)))
        } else {
            Ok(Self::Tasks(ids))
        }
    }

    fn phases(words: Line, plan: &Plan) -> Result<Self, String> {
        let mut phases = plan.phases_meant(&words);
        phases.retain(|phase| plan.overall_in(phase).live() > 0);
        let headings: BTreeSet<&str> =
            phases.iter().filter_map(|phase| heading_starting(&phase.name, &words)).collect();
        if headings.len() > 1 {
            return Err(format!(
                "{} could mean {}. Give more of the heading.",
                quoted(&words),
                listing(headings, 5, quoted)
            ));
        }
        let Some(&heading) = headings.first() else {
            let names =
                plan.phases().filter(|phase| !phase.name.is_empty() && plan.overall_in(phase).live() > 0);
            let near =
                listing(nearest(&words, names.map(|phase| (&*phase.name, &*phase.name)), 0.0), 5, quoted);
            let hint = if near.is_empty() {
                "The plan has no phases.".into()
            } else {
                format!("The nearest are {near}.")
            };
            return Err(format!("No phase with tasks starts with {}. {hint}", quoted(&words)));
        };
        Ok(Self::Phases {
            words,
            heading: heading.into(),
            phases: phases.iter().map(|phase| phase.id).collect(),
        })
    }

    pub fn covers(&self, task: &Task, plan: &Plan) -> bool {
        match self {
            Self::Whole => true,
            Self::Phases { words, heading, phases } => {
                phases.contains(&task.phase)
                    || heading_starting(&plan.phase(task.phase).name, words) == Some(heading)
            }
            Self::Tasks(ids) => {
                [task].into_iter().chain(plan.ancestors(task)).any(|task| ids.binary_search(&task.id).is_ok())
            }
        }
    }

    /// The optional tasks that would keep a task that the person has named from being worked on.
    pub fn optional_but_named(&self, plan: &Plan) -> BTreeSet<TaskId> {
        let Self::Tasks(ids) = self else { return BTreeSet::new() };
        let named = ids.iter().map(|&id| &plan[id]).filter(|task| task.status.is_open());
        named
            .flat_map(|task| [task].into_iter().chain(plan.ancestors(task)))
            .filter(|task| task.optional)
            .map(|task| task.id)
            .collect()
    }
}

/// The tasks of a run.
pub struct Members {
    scope: Scope,
    /// All that the model may work on, and those that are finished.
    pub all: BTreeSet<TaskId>,
    /// Those that must be completed for the run to succeed. Only someone other than the model can let one off.
    owed: BTreeSet<TaskId>,
    /// Those that the person or a file has set waiting.
    pub held: BTreeSet<TaskId>,
}

impl Members {
    pub fn of(scope: Scope, plan: &Plan) -> Self {
        let mut members = Self { scope, all: BTreeSet::new(), owed: BTreeSet::new(), held: BTreeSet::new() };
        for task in plan.tasks() {
            members.note_holder(task);
            let was_shed = was_shed_by_model(task, plan);
            let is_current = task.status.is_open() || (task.is_live() && task.list == plan.list().number);
            if (is_current || was_shed) && members.scope.covers(task, plan) {
                members.admit(task, plan);
                members.owed.extend(was_shed.then_some(task.id));
            }
        }
        members
    }

    pub fn follow(&mut self, plan: &Plan, delta: &Delta) {
        let replacements = self.in_place_of_members(plan, delta);
        for change in &delta.changes {
            let task = &*change.after;
            let is_models_own = change.is_new() && delta.author == Author::Model && !delta.is_from_file;
            let is_under_member =
                task.parent.is_some_and(|parent| self.all.contains(&parent)) && change.is_new();
            let joins = is_models_own
                || is_under_member
                || replacements.contains(&task.id)
                || self.scope.covers(task, plan);
            let is_reopened_member = self.all.contains(&task.id) && plan.is_open_work(task.id);
            if (joins && task.is_live() && !self.all.contains(&task.id)) || is_reopened_member {
                self.admit(task, plan);
            }
            if delta.author != Author::Model {
                self.take_decision(task, &change.patch(), plan);
            } else if task.added_by != Author::Model && is_dropping(change, plan) {
                // This counts even outside the scope, since no later session will see a line that has gone.
                self.owed.insert(task.id);
            }
        }
        if let Some(links) = delta.links_before.as_ref().filter(|_| delta.author == Author::Person) {
            // The person agrees to a cancellation by taking its line out.
            let has_lost_line = |id| {
                links.iter().any(|link| link.holds(id)) && !plan.links().iter().any(|link| link.holds(id))
            };
            self.owed.retain(|&id| !(plan[id].status.is_dropped() && has_lost_line(id)));
        }
    }

    /// The open work that is left, the most pressing first.
    pub fn open<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = &'a Task> {
        plan.open_tasks().filter(|task| self.all.contains(&task.id))
    }

    pub fn has_open_outside_scope(&self, plan: &Plan) -> bool {
        self.open(plan).any(|task| !self.scope.covers(task, plan))
    }

    /// The tasks that the model has cancelled, deleted or made optional.
    pub fn dropped<'a>(&self, plan: &'a Plan) -> Vec<&'a Task> {
        let owed = self.owed.iter().filter_map(|&id| plan.task(id));
        owed.filter(|task| task.status.is_dropped() || plan.standing(task.id) == Some(Standing::Optional))
            .collect()
    }

    fn admit(&mut self, task: &Task, plan: &Plan) {
        self.all.insert(task.id);
        if task.status.is_open() && !plan.is_optional(task) {
            self.owed.insert(task.id);
        }
    }

    fn note_holder(&mut self, task: &Task) {
        if task.status == Status::Waiting && matches!(task.waiting_by, Author::Person | Author::Extension) {
            self.held.insert(task.id);
        } else {
            self.held.remove(&task.id);
        }
    }

    /// Someone other than the model has changed `task`. What they drop or make optional is no longer owed.
    fn take_decision(&mut self, task: &Task, patch: &Patch, plan: &Plan) {
        if patch.status.is_some() || patch.waiting_by.is_some() {
            self.note_holder(task);
        }
        if task.status.is_dropped() && (patch.status.is_some() || patch.closed_by.is_some()) {
            self.owed.remove(&task.id);
        }
        if patch.optional.is_none() && patch.parent.is_none() {
            return;
        }
        let is_made_optional =
            patch.optional == Some(true) || plan.ancestors(task).any(|above| above.optional);
        for task in [task].into_iter().chain(plan.descendants(task.id)).filter(|task| task.status.is_open()) {
            if is_made_optional {
                self.owed.remove(&task.id);
            } else if self.all.contains(&task.id) {
                self.admit(task, plan);
            }
        }
    }

    /// The new items of a file that stand where a member stood, or between two members.
    fn in_place_of_members(&self, plan: &Plan, delta: &Delta) -> BTreeSet<TaskId> {
        let mut joining = BTreeSet::new();
        if !delta.is_from_file || matches!(self.scope, Scope::Whole) || delta.added().next().is_none() {
            return joining;
        }
        let added: BTreeSet<TaskId> = delta.added().map(|task| task.id).collect();
        let removed: BTreeSet<TaskId> = delta.given(Status::Deleted).map(|task| task.id).collect();
        let is_changed = |task: &Task| added.contains(&task.id) || removed.contains(&task.id);
        let tasks: Vec<&Task> = plan.tasks().filter(|task| task.is_live() || is_changed(task)).collect();
        // A phase that was rewritten whole may have a new heading too.
        let is_emptied = |task: &Task| plan.overall_in(plan.phase(task.phase)).live() == 0;
        let are_one_spot = |a: &&Task, b: &&Task| {
            is_changed(a) && is_changed(b) && (a.phase == b.phase || is_emptied(a) || is_emptied(b))
        };
        let runs: Vec<&[&Task]> = tasks.chunk_by(are_one_spot).collect();
        let has_member = |run: Option<&&[&Task]>| {
            run.is_some_and(|run| run.iter().any(|task| self.all.contains(&task.id)))
        };
        for (at, run) in runs.iter().enumerate() {
            if has_member(Some(run))
                || (has_member(runs.get(at.wrapping_sub(1))) && has_member(runs.get(at + 1)))
            {
                joining.extend(run.iter().map(|task| task.id).filter(|id| added.contains(id)));
            }
        }
        joining
    }
}

/// Whether required work was cancelled, deleted or made optional. Cancelling a completed task clears its tick.
fn is_dropping(Change { before, after, .. }: &Change, plan: &Plan) -> bool {
    match before.as_ref().filter(|before| !plan.is_optional(before)).map(|before| before.status) {
        Some(Status::Completed) => after.status == Status::Cancelled,
        Some(status) => status.is_open() && (after.status.is_dropped() || plan.is_optional(after)),
        None => false,
    }
}

/// Whether the model dropped the person's work before the run began. Running again must not make a success of that.
fn was_shed_by_model(task: &Task, plan: &Plan) -> bool {
    if !task.status.is_dropped() || task.closed_by != Author::Model || plan.is_optional(task) {
        return false;
    }
    match plan.followed().find_map(|link| link.item(task.id)) {
        Some(item) => !item.gone && item.status.is_open(),
        None => task.has_persons_check() && task.list == plan.list().number,
    }
}
