//! Edits that the model did not make and has not seen. It is told of them once, and cannot overturn them meanwhile.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::call::Call;
use crate::memo::{NetEdits, tell_edits};
use crate::plan::{Author, Change, Delta, Patch, PhaseId, Place, Plan, Status, Task, TaskId};
use crate::refusal::Refusal;
use crate::text::{Text, fold};

#[derive(Default)]
pub struct Unseen {
    /// All since the model's last request. Every call of its answer was written without them.
    since_request: Edits,
    /// Those of them that no refusal has told.
    untold: Edits,
}

/// How the plan that the model knows differs from the real one.
#[derive(Default)]
struct Edits {
    authors: BTreeSet<Author>,
    /// The era that the model knows, once the plan has been replaced.
    known_era: Option<u32>,
    rearranged_phases: bool,
    /// The list's check as the model knows it, once that has changed.
    known_list_check: Option<Text>,
    /// Each edited task as the model knows it. `None` for one that it has not heard of.
    known: BTreeMap<TaskId, Option<Rc<Task>>>,
    known_places: BTreeMap<TaskId, Place>,
}

impl Unseen {
    pub fn record(&mut self, plan: &Plan, delta: &Delta) {
        self.since_request.record(plan, delta, delta.author);
        self.untold.record(plan, delta, delta.author);
    }

    /// For a change that the model set off through another tool, and so is free to build on.
    pub fn record_untold(&mut self, plan: &Plan, delta: &Delta, author: Author) {
        self.untold.record(plan, delta, author);
    }

    /// The model knows what it changed itself.
    pub fn learn(&mut self, delta: &Delta) {
        self.since_request.learn(delta);
        self.untold.learn(delta);
    }

    /// Takes up the edits that were made on the way from `known` to `plan` and not told before Pi last quit.
    pub fn recall(&mut self, known: &Plan, plan: &Plan, authors: BTreeSet<Author>) {
        let known_list_check = Some(known.list_check().clone());
        self.untold = Edits { authors, known_era: Some(known.era()), known_list_check, ..Edits::default() };
        for task in plan.tasks().filter(|_| known.era() == plan.era()) {
            self.untold.known.insert(task.id, known.task(task.id).cloned().map(Rc::new));
        }
    }

    /// Returns whether they included what a refusal cannot tell in full.
    pub fn told_by_refusal(&mut self) -> bool {
        let told = std::mem::take(&mut self.untold);
        told.known_era.is_some() || told.rearranged_phases
    }

    /// The edits that are yet to be told, and whether there were any at all since the last request.
    pub fn take(&mut self, plan: &Plan) -> (NetEdits, bool) {
        let Self { since_request, untold } = std::mem::take(self);
        (untold.net(plan), !since_request.authors.is_empty() || !untold.authors.is_empty())
    }

    pub fn conflicts(&self, plan: &Plan) -> Conflicts {
        if self.since_request.authors.is_empty() {
            return Conflicts::default();
        }
        let net = self.since_request.net(plan);
        let mut gone = BTreeSet::new();
        for Change { before, after, .. } in &net.changes {
            if let Some(before) = before.as_ref().filter(|old| {
                old.subject != after.subject || (old.status != after.status && !after.status.is_open())
            }) {
                gone.insert(fold(&before.subject));
            }
        }
        let told = tell_edits(plan, &net);
        let moved = net.changes.iter().filter(|change| change.moved && !change.is_new());
        let rearranged = moved.map(|change| change.after.phase).collect();
        let changes = net.changes.into_iter().map(|change| (change.after.id, change)).collect();
        let first_new_id =
            self.since_request.known.iter().find(|(_, known)| known.is_none()).map(|(&id, _)| id);
        Conflicts {
            told,
            first_new_id,
            next_id: plan.next_id(),
            replaced: net.replaced,
            changes,
            gone,
            rearranged,
        }
    }
}

impl Edits {
    fn record(&mut self, plan: &Plan, delta: &Delta, author: Author) {
        self.authors.insert(author);
        // That the check ends with its list is no edit.
        if let Some(old) =
            delta.list_check_before.as_ref().filter(|_| !delta.finished && author != Author::Tool)
        {
            self.known_list_check.get_or_insert_with(|| old.clone());
        }
        if let Some(old) = &delta.replaced {
            self.known_era.get_or_insert(old.era());
        }
        if delta.replaced.is_some() || self.known_era.is_some_and(|era| era != plan.era()) {
            return;
        }
        self.rearranged_phases |= delta.headings_before.is_some();
        for change in &delta.changes {
            self.known.entry(change.after.id).or_insert_with(|| change.before.clone());
        }
        for step in &delta.moves {
            self.known_places.entry(step.id).or_insert(step.from);
        }
    }

    fn learn(&mut self, delta: &Delta) {
        if delta.replaced.is_some() {
            *self = Self::default();
        }
        for change in &delta.changes {
            if let Some(Some(known)) = self.known.get_mut(&change.after.id) {
                change.patch().apply(Rc::make_mut(known));
            }
        }
    }

    fn net(&self, plan: &Plan) -> NetEdits {
        let replaced = self.known_era.is_some_and(|era| era != plan.era());
        let mut changes = Vec::new();
        for (&id, known) in self.known.iter().filter(|_| !replaced) {
            let Some(task) = plan.task(id).filter(|task| task.is_live() || known.is_some()) else { continue };
            let moved = self.known_places.get(&id).is_some_and(|&place| place != plan.place_of(id));
            let change = Change { before: known.clone(), after: Rc::new(task.clone()), moved };
            if change.is_visible() {
                changes.push(change);
            }
        }
        NetEdits {
            authors: self.authors.clone(),
            replaced,
            rearranged_phases: self.rearranged_phases,
            changed_list_check: self
                .known_list_check
                .as_ref()
                .is_some_and(|known| known != plan.list_check()),
            changes,
        }
    }
}

/// The unseen edits, as a call is measured against them.
#[derive(Default)]
pub struct Conflicts {
    /// All of them in words. `None` if there are none, or they cancel out.
    told: Option<String>,
    /// The first id that they have taken, and the first that is free.
    first_new_id: Option<TaskId>,
    next_id: u64,
    replaced: bool,
    changes: BTreeMap<TaskId, Change>,
    /// The folded subjects that were closed or renamed away.
    gone: BTreeSet<String>,
    /// The phases within which, or into which, a task was moved.
    rearranged: BTreeSet<PhaseId>,
}

impl Conflicts {
    /// Refuses a call that counts on the ids of its own new tasks, when those ids have been taken.
    pub fn guard_ids(&self, call: &Call) -> Result<(), Refusal> {
        if self.first_new_id.is_none_or(|first| call.ids().iter().all(|&id| id < first)) {
            return Ok(());
        }
        Err(Refusal::Unseen(
            self.told.clone().unwrap_or_else(|| format!("New ids now count on from {}.", self.next_id)),
        ))
    }

    /// Refuses a change by the model that would overturn one of them.
    pub fn guard(&self, delta: &Delta) -> Result<(), Refusal> {
        let Some(told) = &self.told else { return Ok(()) };
        if self.replaced
            || delta.replaced.is_some()
            || delta.changes.iter().any(|change| self.is_overturned_by(change))
        {
            return Err(Refusal::Unseen(told.clone()));
        }
        Ok(())
    }

    /// Gives the edits as the reason where they are why the call failed.
    pub fn explain(self, refusal: Refusal) -> Refusal {
        let is_edited = |id: &TaskId| self.changes.contains_key(id);
        let is_the_reason = match &refusal {
            Refusal::Malformed(_) | Refusal::NotSaved(_) | Refusal::Unseen(_) => false,
            _ if self.replaced => true,
            Refusal::Deleted(task)
            | Refusal::Completed(task)
            | Refusal::CheckLocked(task)
            | Refusal::WrongName { task, .. }
            | Refusal::WrongPhase { task, .. }
            | Refusal::BadPlace { anchor: task, .. } => is_edited(&task.id),
            Refusal::UnknownName { name, .. } => self.gone.contains(&fold(name)),
            Refusal::Rule(violation) => violation.tasks().iter().any(is_edited),
            Refusal::LeftOut(tasks) => tasks.iter().any(|task| is_edited(&task.id)),
            _ => false,
        };
        match self.told {
            Some(told) if is_the_reason => Refusal::Unseen(told),
            _ => refusal,
        }
    }

    fn is_overturned_by(&self, change: &Change) -> bool {
        let Some(before) = &change.before else { return self.gone.contains(&fold(&change.after.subject)) };
        // Moving its neighbour undoes a move too.
        if change.moved && self.rearranged.contains(&change.after.phase) {
            return true;
        }
        let Some(edit) = self.changes.get(&change.after.id) else { return false };
        let mut patch = Patch { active_form: None, ..change.patch().without_bookkeeping() };
        // Finishing what the person started carries their edit on.
        if before.status == Status::InProgress && patch.status == Some(Status::Completed) {
            patch.status = None;
        }
        patch.status.is_some_and(Status::is_dropped)
            || (edit.moved && change.moved)
            || edit.patch().overlaps(&patch)
    }
}
