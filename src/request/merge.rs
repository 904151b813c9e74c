//! The whole list sent again as `todos`: which of its items are tasks that the plan already has.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::Group;
use super::offer::offer;
use crate::plan::{Draft, Line, Plan, Status, Task, TaskId, fold};
use crate::refusal::Refusal;

pub struct Merge {
    /// Ids by exact subject and by folded subject, in the order that repeats are matched.
    exact: BTreeMap<String, VecDeque<TaskId>>,
    folded: BTreeMap<String, VecDeque<TaskId>>,
    claimed: BTreeSet<TaskId>,
    open: Vec<TaskId>,
}

impl Merge {
    pub fn new(plan: &Plan, groups: &[Group]) -> Self {
        let open = plan.open_tasks().map(|task| task.id).collect();
        let mut merge =
            Self { exact: BTreeMap::new(), folded: BTreeMap::new(), claimed: BTreeSet::new(), open };
        let mut sent: BTreeMap<_, usize> = BTreeMap::new();
        for task in groups.iter().flat_map(|group| &group.tasks) {
            *sent.entry(fold(&task.subject)).or_default() += 1;
        }
        // Where the plan has more namesakes than were sent, the open ones are meant, then those of the current list.
        let mut tasks: Vec<_> = plan.live_tasks().collect();
        tasks.sort_by_key(|task| (!task.status.is_open(), task.list != plan.list.number));
        tasks.retain(|task| {
            sent.get_mut(&fold(&task.subject)).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
        });
        tasks.sort_by_key(|task| (task.phase, task.id));
        for task in tasks {
            merge.exact.entry(task.subject.to_string()).or_default().push_back(task.id);
            merge.folded.entry(fold(&task.subject)).or_default().push_back(task.id);
        }
        merge
    }

    /// The next task of this subject that no earlier item stood for.
    pub fn claim(&mut self, subject: &Line) -> Option<TaskId> {
        let mut next = |ids: Option<&mut VecDeque<TaskId>>| {
            let ids = ids?;
            std::iter::from_fn(|| ids.pop_front()).find(|&id| self.claimed.insert(id))
        };
        next(self.exact.get_mut(&**subject)).or_else(|| next(self.folded.get_mut(&fold(subject))))
    }

    /// Refuses if the list left out open work, and offers the call that cancels it.
    pub fn finish(self, draft: &mut Draft) -> Result<(), Refusal> {
        let left_out = self.open.iter().filter(|id| !self.claimed.contains(id));
        let left_out: Vec<Task> = left_out.filter_map(|&id| draft.task(id).cloned()).collect();
        if left_out.is_empty() {
            return Ok(());
        }
        let tasks = left_out.iter().map(|task| draft.mention(task)).collect();
        for task in left_out {
            draft.put(task.moved_to(Status::Cancelled));
        }
        Err(Refusal::LeftOut { tasks, offer: offer(draft) })
    }
}
