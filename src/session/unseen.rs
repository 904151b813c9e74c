//! Edits made since the model's last request. A call that is already under way cannot know of them.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::plan::{Change, Delta, Patch, Status, TaskId, fold};
use crate::refusal::Refusal;
use crate::reply::notes::notices;
use crate::request::Write;

#[derive(Default)]
pub struct Unseen {
    all: Vec<Rc<str>>,
    /// The fields that each edit set, with its notice.
    edits: BTreeMap<TaskId, Vec<(Patch, Rc<str>)>>,
    /// The folded subjects that were deleted or renamed away.
    gone: BTreeMap<String, Rc<str>>,
    /// The first id that was handed out, with its notice.
    first_added: Option<(TaskId, Rc<str>)>,
    /// Whether the ids that the model knows are those of another plan.
    replaced: bool,
}

impl Unseen {
    pub fn add(&mut self, notice: &str, delta: &Delta) {
        let notice: Rc<str> = notice.into();
        self.replaced |= delta.replaced.is_some();
        for change in &delta.changes {
            self.edits.entry(change.after.id).or_default().push((change.patch(), notice.clone()));
            match &change.before {
                None => drop(self.first_added.get_or_insert((change.after.id, notice.clone()))),
                Some(old) if old.subject != change.after.subject || !change.after.is_live() => {
                    self.gone.insert(fold(&old.subject), notice.clone());
                }
                Some(_) => {}
            }
        }
        self.all.push(notice);
    }

    /// Refuses a call that counts on the ids of its own new tasks, when those ids have been taken.
    pub fn guard_ids(&self, write: &Write) -> Result<(), Refusal> {
        let taken = self.first_added.as_ref().filter(|(first, _)| write.ids().any(|id| id >= *first));
        taken.map_or(Ok(()), |(_, notice)| Err(refusal([notice])))
    }

    /// Refuses a change by the model that would overturn one of them.
    pub fn guard(&self, delta: &Delta) -> Result<(), Refusal> {
        if self.replaced || (delta.replaced.is_some() && !self.all.is_empty()) {
            return Err(refusal(&self.all));
        }
        delta
            .changes
            .iter()
            .find_map(|change| self.overturned_by(change))
            .map_or(Ok(()), |notice| Err(refusal([notice])))
    }

    /// Gives the edit as the reason where it is why the call failed.
    pub fn explain(&self, refused: Refusal) -> Refusal {
        let edited = |id| self.edits.get(&id).into_iter().flatten().map(|(_, notice)| notice);
        let reasons: Vec<_> = match &refused {
            Refusal::Malformed { .. } | Refusal::NotSaved(_) | Refusal::Unseen(_) => Vec::new(),
            _ if self.replaced => self.all.iter().collect(),
            Refusal::Deleted(task) | Refusal::Completed { task, .. } => edited(task.id).collect(),
            Refusal::UnknownName { name, .. } => Vec::from_iter(self.gone.get(&fold(name))),
            Refusal::Rule { violation, .. } => violation.tasks().iter().flat_map(|id| edited(*id)).collect(),
            Refusal::LeftOut { tasks, .. } => tasks.iter().flat_map(|task| edited(task.id)).collect(),
            _ => Vec::new(),
        };
        if reasons.is_empty() { refused } else { refusal(reasons) }
    }

    fn overturned_by(&self, change: &Change) -> Option<&Rc<str>> {
        let Some(before) = &change.before else {
            return self.gone.get(&fold(&change.after.subject));
        };
        let mut patch = Patch { list: None, active_form: None, ..change.patch() };
        // Finishing what the person started carries their edit on.
        if before.status == Status::InProgress {
            patch.status.take_if(|status| *status == Status::Completed);
        }
        let ends_it = matches!(patch.status, Some(Status::Deleted | Status::Cancelled));
        let edits = self.edits.get(&change.after.id)?;
        edits.iter().rev().find(|(edit, _)| ends_it || edit.overlaps(&patch)).map(|(_, notice)| notice)
    }
}

fn refusal<'a>(reasons: impl IntoIterator<Item = &'a Rc<str>>) -> Refusal {
    let mut reasons: Vec<_> = reasons.into_iter().collect();
    reasons.dedup();
    Refusal::Unseen(notices(&reasons.iter().map(ToString::to_string).collect::<Vec<_>>()))
}
