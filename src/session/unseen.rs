//! Edits made since the model's last request. A call that is already under way cannot know of them.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::plan::{Change, Delta, Patch, Status, TaskId};
use crate::refusal::Refusal;
use crate::reply::notes::notices;

#[derive(Default)]
pub struct Unseen {
    all: Vec<Rc<str>>,
    /// The fields that each edit set, with its notice.
    edits: BTreeMap<TaskId, Vec<(Patch, Rc<str>)>>,
    /// Whether the ids that the model knows are those of another plan.
    replaced: bool,
}

impl Unseen {
    pub fn add(&mut self, notice: &str, delta: &Delta) {
        let notice: Rc<str> = notice.into();
        self.replaced |= delta.replaced.is_some();
        for change in &delta.changes {
            self.edits.entry(change.after.id).or_default().push((change.patch(), notice.clone()));
        }
        self.all.push(notice);
    }

    /// Refuses a change by the model that would overturn one of them.
    pub fn guard(&self, delta: &Delta) -> Result<(), Refusal> {
        if self.replaced || (delta.replaced.is_some() && !self.all.is_empty()) {
            return Err(refusal(&self.all));
        }
        delta
            .edited()
            .find_map(|change| self.overturned_by(change))
            .map_or(Ok(()), |notice| Err(refusal([notice])))
    }

    /// Gives the edit as the reason where it is why the call failed.
    pub fn explain(&self, refused: Refusal) -> Refusal {
        let edited = |id| self.edits.get(id).into_iter().flatten().map(|(_, notice)| notice);
        let reasons: Vec<_> = match &refused {
            Refusal::Malformed { .. } | Refusal::NotSaved(_) | Refusal::Unseen(_) => Vec::new(),
            _ if self.replaced => self.all.iter().collect(),
            Refusal::Deleted(task) | Refusal::Completed { task, .. } => edited(&task.id).collect(),
            Refusal::LeftOut { tasks, .. } => tasks.iter().flat_map(|task| edited(&task.id)).collect(),
            _ => Vec::new(),
        };
        if reasons.is_empty() { refused } else { refusal(reasons) }
    }

    fn overturned_by(&self, change: &Change) -> Option<&Rc<str>> {
        let mut patch = Patch { list: None, active_form: None, ..change.patch() };
        // Finishing what the person started carries their edit on.
        if change.before.as_ref().is_some_and(|task| task.status == Status::InProgress) {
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
