//! Export: takes what has changed in the plan into a file. What has changed in the file stays news for an import.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::additions::{Addition, additions};
use super::merge::as_seen;
use super::pairing::{Origin, origins};
use super::placing::spots;
use crate::checklist::{self, Checklist, ChecklistError, Dialect, Item, Mark, checklist_text, spliced};
use crate::plan::{Author, Link, Plan, SeenItem, Status, Task, TaskId, field_digest};

#[derive(Default)]
pub struct Update {
    pub text: String,
    pub link: Link,
    /// How many of the file's items the plan lacks.
    pub unknown: usize,
    pub marked: HashSet<TaskId>,
    pub added: usize,
    pub left: Vec<(Left, TaskId)>,
}

/// A way in which the file differs from a task, and is left so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Left {
    SetAsideByModel,
    Deleted,
    ChangedInFile,
    EditedInPlan,
    GoneFromFile,
    OfOtherFile,
    Unproven,
}

/// The whole plan as a new file.
pub fn whole_file(plan: &Plan, base: &Link, dialect: Dialect) -> Result<Update, ChecklistError> {
    let text = checklist_text(plan, dialect);
    let tasks: Vec<Option<TaskId>> = plan.live_tasks().map(|task| Some(task.id)).collect();
    let items = read_back(&text, dialect, &tasks)?.into_iter().map(Rc::new).collect();
    let link = Link::new(base.file.clone(), base.is_followed, items);
    Ok(Update { text, link, added: tasks.len(), ..Update::default() })
}

/// Sets marks and adds the tasks that the file lacks. Every other byte stays.
pub fn update(text: &str, checklist: &Checklist, base: &Link, plan: &Plan) -> Result<Update, ChecklistError> {
    let [in_progress, waiting] =
        [Status::InProgress, Status::Waiting].map(|status| checklist.mark_in_use(status, text));
    let mark_of = |task: &Task| match task.status {
        _ if is_set_aside_by_model(task) => Mark::EMPTY,
        Status::Completed => Mark::TICKED,
        Status::Cancelled => Mark::STRUCK,
        Status::InProgress => in_progress,
        Status::Waiting => waiting,
        Status::Pending | Status::Deleted => Mark::EMPTY,
    };

    let (mut update, mut splices) = (Update::default(), Vec::new());
    let mut positions: HashMap<TaskId, usize> = HashMap::new();
    // The task of each item, by where the item stands in the old text.
    let mut tasks: Vec<(usize, Option<TaskId>)> = Vec::new();
    for (at, origin) in origins(checklist, base, plan, |_, _| true).into_iter().enumerate() {
        let (item, mut known) = (&checklist.items[at], origin.task());
        if let Some(task) = known.map(|id| &plan[id]) {
            positions.insert(task.id, at);
            if is_unproven(task, item, origin) {
                update.left.push((Left::Unproven, task.id));
                // If it became the item's task, the next export would tick it.
                known = None;
            } else if update.compare(task, item, origin, mark_of(task)) {
                splices.extend(item.status_splices(mark_of(task)));
            }
        }
        tasks.push((item.extent.bullet.start, known));
    }
    update.unknown = tasks.len() - positions.len();

    let missing = update.tasks_to_add(&positions, base, plan);
    let added = additions(text, checklist, spots(text, checklist, &positions, &missing, plan), mark_of);
    update.added = added.len();
    // The sort is stable, so a task that is added where an item starts comes before it.
    tasks.splice(..0, added.iter().map(|addition| (addition.splice.range.start, Some(addition.task))));
    tasks.sort_by_key(|&(offset, _)| offset);
    splices.extend(added.into_iter().map(|Addition { splice, .. }| splice));
    update.text = spliced(text, splices);

    let tasks: Vec<Option<TaskId>> = tasks.into_iter().map(|(_, task)| task).collect();
    let seen_now = read_back(&update.text, checklist.dialect, &tasks)?;
    let is_agreed = |now: &SeenItem| update.marked.contains(&now.task) || now.status == plan[now.task].status;
    update.link = new_base(base, seen_now, &positions, is_agreed);
    update.left.sort();
    Ok(update)
}

impl Update {
    /// Takes note of how a task and its item differ. True if the item is to get `mark`.
    fn compare(&mut self, task: &Task, item: &Item, origin: Origin, mark: Mark) -> bool {
        let (is_line_unchanged, is_edited_in_plan) = match origin {
            Origin::Seen(_, before) => (
                before.status == item.status && before.subject == item.subject,
                before.subject != task.subject || before.description != field_digest(&task.description),
            ),
            _ => (
                item.status == Status::Pending,
                !task.description.is_empty() && task.description != item.description,
            ),
        };
        if is_edited_in_plan && task.is_live() {
            self.left.push((Left::EditedInPlan, task.id));
        }
        if is_set_aside_by_model(task) && item.status.is_open() {
            self.left.push((Left::SetAsideByModel, task.id));
        }
        let are_both_closed = !item.status.is_open() && task.status.is_dropped();
        if are_both_closed || item.status == task.status || (task.is_live() && item.shows(mark)) {
            return false;
        }
        if task.is_live() && is_line_unchanged {
            return self.marked.insert(task.id);
        }
        self.left.push((if task.is_live() { Left::ChangedInFile } else { Left::Deleted }, task.id));
        false
    }

    /// The tasks of the current list that have never been in a file. The others that it lacks are noted.
    fn tasks_to_add<'a>(
        &mut self,
        positions: &HashMap<TaskId, usize>,
        base: &Link,
        plan: &'a Plan,
    ) -> Vec<&'a Task> {
        let mut missing = Vec::new();
        for task in plan.list_tasks().into_iter().filter(|task| !positions.contains_key(&task.id)) {
            if base.position(task.id).is_some() {
                self.left.push((Left::GoneFromFile, task.id));
            } else if plan.is_linked(task.id) {
                self.left.push((Left::OfOtherFile, task.id));
            } else {
                self.left.extend(is_set_aside_by_model(task).then_some((Left::SetAsideByModel, task.id)));
                missing.push(task);
            }
        }
        missing
    }
}

/// A mark in the file is the person's word, so the model's giving up must not become one.
fn is_set_aside_by_model(task: &Task) -> bool {
    match task.status {
        Status::Cancelled => task.closed_by == Author::Model,
        Status::Waiting => matches!(task.waiting_by, Author::Model | Author::Tool),
        _ => false,
    }
}

/// Whether the model completed a namesake of an open item without that item's check.
fn is_unproven(task: &Task, item: &Item, origin: Origin) -> bool {
    let is_namesake = matches!(origin, Origin::Adopted(_)) && item.status.is_open();
    let is_done_by_model = task.status == Status::Completed && task.closed_by == Author::Model;
    let has_passed = item.check.is_empty() || (task.checked && task.check == item.check);
    is_namesake && is_done_by_model && !has_passed
}

/// The items of `text` that have a task, so that nothing is written that an import would refuse or misread.
fn read_back(
    text: &str,
    dialect: Dialect,
    tasks: &[Option<TaskId>],
) -> Result<Vec<SeenItem>, ChecklistError> {
    let checklist = checklist::read(text, dialect)?;
    if checklist.items.len() != tasks.len() {
        return Err(ChecklistError::of_whole("It would not read back as the same tasks."));
    }
    Ok(as_seen(&checklist, |at| tasks[at]))
}

/// The old base with the items that have gained a task, and with each status on which the file and the plan now agree.
fn new_base(
    base: &Link,
    seen_now: Vec<SeenItem>,
    positions: &HashMap<TaskId, usize>,
    is_agreed: impl Fn(&SeenItem) -> bool,
) -> Link {
    let (mut items, mut statuses, mut copied) = (Vec::new(), Vec::new(), 0);
    for now in seen_now {
        statuses.extend(is_agreed(&now).then_some((now.task, now.status)));
        match base.position(now.task) {
            Some(at) if at >= copied && base.holds(now.task) => {
                items.extend_from_slice(&base.items()[copied..=at]);
                copied = at + 1;
            }
            Some(_) => {}
            // The file had this item already, and the plan has yet to take its details.
            None if positions.contains_key(&now.task) => {
                items.push(Rc::new(SeenItem { phase: now.phase, ..SeenItem::bare(now.task, now.subject) }));
            }
            None => items.push(Rc::new(now)),
        }
    }
    items.extend_from_slice(&base.items()[copied..]);
    let mut link = Link::new(base.file.clone(), base.is_followed, items);
    for (task, status) in statuses {
        link.set_status(task, status);
    }
    link
}
