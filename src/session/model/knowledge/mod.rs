//! What the model knows of the plan, and so what it has to be told.
//!
//! `context` works out from the branch what the model has been sent. `unseen` has the edits made since.

mod context;
mod unseen;

pub use context::{ResultKey, given_whole};
pub use unseen::Conflicts;

use crate::journal::Memo;
use crate::memo::{self, tell_edits};
use crate::plan::{Author, Check, Delta, Plan, Task};
use crate::refusal::Refusal;
use crate::session::Host;
use crate::session::commit::Occasion;
use context::{Context, Unfinished};
use unseen::Unseen;

/// Past this many new tasks, the model gets the whole plan again.
const MAX_ADDED_WITHOUT_BRIEF: usize = 5;

#[derive(Default)]
pub struct Knowledge {
    context: Context,
    unseen: Unseen,
    /// Whether the plan has changed in a way that only the whole of it can tell.
    owes_brief: bool,
    /// Whether that was an import, of which the brief alone tells.
    owes_import: bool,
    /// What else the next memo is to say.
    remarks: Vec<String>,
    /// The check that the last brief gave as that of every task.
    shared_check: Check,
}

/// What the next request has to tell the model.
pub struct News {
    pub parts: Vec<String>,
    pub needs_brief: bool,
    /// Whether there were edits, even if there is nothing left to say of them.
    pub had_edits: bool,
}

impl Knowledge {
    pub(in crate::session) fn follow(&mut self, plan: &Plan, delta: &Delta, occasion: Occasion) {
        if delta.replaced.is_some() {
            self.context.forget_plan();
        }
        if occasion == Occasion::Import {
            (self.owes_brief, self.owes_import) = (true, true);
        }
        match occasion {
            Occasion::Call { author: Author::Model, is_unseen } => {
                self.unseen.learn(delta);
                if is_unseen {
                    self.unseen.record_untold(plan, delta, Author::Extension);
                }
                return;
            }
            // The model knows its own edit of a file, but not the ids that its new items got.
            Occasion::Sync(Author::Model) if delta.added().next().is_none() => self.unseen.learn(delta),
            _ if delta.is_visible() => self.unseen.record(plan, delta),
            _ => {}
        }
        self.owes_brief |= delta.added().count() > MAX_ADDED_WITHOUT_BRIEF;
        for change in delta.changes.iter().filter(|_| delta.author != Author::Model) {
            let patch = change.patch();
            if patch.subject.is_some() || patch.description.is_some() || patch.check.is_some() {
                self.context.whole.remove(&change.after.id);
            }
        }
    }

    /// Part of the plan was lost on opening, so what the model has been told may no longer be true.
    pub fn doubt(&mut self) {
        self.owes_brief = true;
    }

    pub fn tell(&mut self, remark: String) {
        self.remarks.push(remark);
    }

    pub fn conflicts(&self, plan: &Plan) -> Conflicts {
        self.unseen.conflicts(plan)
    }

    pub fn was_refused_with(&mut self, refusal: &Refusal) {
        if matches!(refusal, Refusal::Unseen(_)) {
            self.owes_brief |= self.unseen.told_by_refusal();
        }
    }

    /// Whether the model has to be given this task whole. If so, it is taken to get it now.
    pub fn claim_handover(&mut self, task: &Task) -> bool {
        let has_written_it = task.added_by == Author::Model && task.id.get() >= self.context.forgotten;
        !has_written_it && self.context.whole.insert(task.id)
    }

    /// The check that the model has been told, or is about to be, that all tasks have.
    pub fn shared_check(&self, plan: &Plan) -> Check {
        let told = if self.owes_brief || self.context.has_lost_sight {
            memo::shared_check(plan)
        } else {
            self.shared_check.clone()
        };
        told.commands().iter().chain([plan.list_check()]).cloned().collect()
    }

    /// For a branch that is known to hold nothing of this tool's.
    pub fn skip_to_end(&mut self, host: &impl Host) {
        self.context.skip_to_end(host);
    }

    /// Reads the entries that are new. `plan_before` gives the plan as it was a number of entries ago.
    pub fn catch_up(&mut self, plan: &Plan, host: &impl Host, plan_before: impl FnOnce(usize) -> Plan) {
        let Some(Unfinished { has_unreported_change, untold_entries, mut untold_authors }) =
            self.context.catch_up(plan, host)
        else {
            return;
        };
        // Where the model's own changes lie between the edits, only the whole plan says what is true.
        let is_mixed = untold_authors.remove(&Author::Model);
        self.owes_brief |= has_unreported_change || is_mixed;
        if untold_entries == 0 || is_mixed {
            return;
        }
        let known = plan_before(untold_entries);
        let order = |of: &Plan| -> Vec<_> {
            let old_tasks = of.tasks().filter(|task| known.task(task.id).is_some());
            old_tasks.map(|task| (task.id, of.phase(task.phase).name.clone())).collect()
        };
        self.owes_import |=
            plan.followed().any(|link| known.link(&link.file).is_none_or(|old| !old.is_followed));
        let added = plan.tasks().count() - order(plan).len();
        self.owes_brief |=
            self.owes_import || order(&known) != order(plan) || added > MAX_ADDED_WITHOUT_BRIEF;
        self.unseen.recall(&known, plan, untold_authors);
    }

    /// `has_results` says whether the request still holds these results, since other extensions may prune them.
    pub fn take_news(&mut self, plan: &Plan, has_results: impl FnOnce(&[ResultKey]) -> bool) -> News {
        if !self.context.has_lost_sight && !has_results(&self.context.results) {
            self.lose_sight(plan);
        }
        let (mut edits, had_edits) = self.unseen.take(plan);
        let needs_brief = std::mem::take(&mut self.owes_brief)
            || self.context.has_lost_sight
            || edits.replaced
            || edits.rearranged_phases;
        let is_import = std::mem::take(&mut self.owes_import);
        if needs_brief {
            edits.changes.retain(|change| !change.is_new() && !is_import);
            edits.rearranged_phases &= !is_import;
            edits.changed_list_check &= plan.list_check().is_empty() || plan.progress().open() == 0;
            self.shared_check = memo::shared_check(plan);
        }
        let parts = tell_edits(plan, &edits).into_iter().chain(self.remarks.drain(..)).collect();
        News { parts, needs_brief, had_edits }
    }

    /// The context no longer holds what the model wrote or was given.
    pub fn lose_sight(&mut self, plan: &Plan) {
        self.context.lose_sight(plan.next_id());
    }

    /// Whether there has been a fresh start that the model has yet to be told of.
    pub fn has_started_fresh(&self) -> bool {
        self.context.has_started_fresh
    }

    /// Fills in what a brief has to remember for a later session.
    pub fn stamp(&mut self, brief: &mut Memo) {
        brief.forgotten = Some(self.context.forgotten).filter(|&id| id > 0);
        brief.whole = Vec::from_iter(self.context.whole.iter().copied());
    }

    /// The memos that belong in every request.
    pub fn memos(&self) -> &[Memo] {
        &self.context.memos
    }
}
