//! Export: takes what has changed in the plan into a file. What has changed in the file stays news for an import.

use std::collections::HashMap;
use std::rc::Rc;

use super::additions::Additions;
use super::merge::as_seen;
use super::pairing::{Origin, origins};
use crate::checklist::{self, Checklist, ChecklistError, Dialect, Item, Mark, checklist_text, spliced};
use crate::plan::{Author, Link, Plan, SeenItem, Status, Task, TaskId, field_digest};

pub struct Update {
    pub text: String,
    pub link: Link,
    /// How many of the file's items the plan lacks.
    pub unknown: usize,
    pub marked: usize,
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

/// The whole plan as a new file. It is read back, so that nothing is written that an import would refuse.
pub fn whole_file(plan: &Plan, base: &Link, dialect: Dialect) -> Result<Update, ChecklistError> {
    let text = checklist_text(plan, dialect);
    let tasks: Vec<Option<TaskId>> = plan.live_tasks().map(|task| Some(task.id)).collect();
    let items = read_back(&text, dialect, &tasks)?.into_iter().map(Rc::new).collect();
    let link = Link::new(base.file.clone(), base.is_followed, items);
    Ok(Update { text, link, unknown: 0, marked: 0, added: tasks.len(), left: Vec::new() })
}

/// Sets marks and adds the tasks that the file lacks. Every other byte stays.
pub fn update(text: &str, checklist: &Checklist, base: &Link, plan: &Plan) -> Result<Update, ChecklistError> {
    let marks = MarksInUse::of(checklist, text);
    let origins = origins(checklist, base, plan, |_, _| true);
    let mut positions: HashMap<TaskId, usize> = HashMap::new();
    let (mut splices, mut left, mut marked) = (Vec::new(), Vec::new(), Vec::new());
    for (at, (item, origin)) in checklist.items.iter().zip(&origins).enumerate() {
        let Some(task) = origin.task().map(|id| &plan[id]) else { continue };
        positions.insert(task.id, at);
        match new_mark(item, *origin, task, &marks) {
            Ok(Some(mark)) => {
                splices.extend(item.status_splices(mark));
                marked.push(task.id);
            }
            Ok(None) => {}
            Err(reason) => left.push((reason, task.id)),
        }
        if task.is_live() && is_edited_in_plan(task, item, *origin) {
            left.push((Left::EditedInPlan, task.id));
        }
    }

    let mut missing: Vec<&Task> = Vec::new();
    for task in plan.list_tasks().into_iter().filter(|task| !positions.contains_key(&task.id)) {
        if base.position(task.id).is_some() {
            left.push((Left::GoneFromFile, task.id));
        } else if plan.is_linked(task.id) {
            left.push((Left::OfOtherFile, task.id));
        } else {
            missing.push(task);
        }
    }
    left.extend(
        missing
            .iter()
            .chain(&positions.keys().map(|&id| &plan[id]).collect::<Vec<_>>())
            .filter(|task| is_left_open(task, &positions, checklist))
            .map(|task| (Left::SetAsideByModel, task.id)),
    );
    left.sort();

    let additions = Additions::plan(text, checklist, &positions, &missing, plan, |task| marks.of_task(task));
    let mut tasks: Vec<(usize, bool, Option<TaskId>)> =
        additions.tasks().map(|(offset, id)| (offset, false, Some(id))).collect();
    for (item, origin) in checklist.items.iter().zip(&origins) {
        // An unproven task must not become the item's, or the next export would tick it.
        let task = origin.task().filter(|&id| left.binary_search(&(Left::Unproven, id)).is_err());
        tasks.push((item.extent.bullet.start, true, task));
    }
    tasks.sort_by_key(|&(offset, was_there, _)| (offset, was_there));
    let tasks: Vec<Option<TaskId>> = tasks.into_iter().map(|(.., task)| task).collect();

    splices.extend(additions.into_splices());
    let text = spliced(text, splices);
    marked.sort();
    let link = new_base(base, read_back(&text, checklist.dialect, &tasks)?, &positions, &marked);
    Ok(Update {
        text,
        link,
        unknown: origins.len() - positions.len(),
        marked: marked.len(),
        added: missing.len(),
        left,
    })
}

/// The marks that a file has for open tasks beside the empty box.
struct MarksInUse<'a> {
    in_progress: Option<Mark<'a>>,
    waiting: Option<Mark<'a>>,
}

impl<'a> MarksInUse<'a> {
    fn of(checklist: &Checklist, text: &'a str) -> Self {
        Self {
            in_progress: checklist.mark_in_use(Status::InProgress, text),
            waiting: checklist.mark_in_use(Status::Waiting, text),
        }
    }

    fn of_task(&self, task: &Task) -> Mark<'a> {
        match task.status {
            _ if is_set_aside_by_model(task) => Mark::EMPTY,
            Status::Completed => Mark::TICKED,
            Status::Cancelled => Mark::STRUCK,
            Status::InProgress => self.in_progress.unwrap_or(Mark::EMPTY),
            Status::Waiting => self.waiting.unwrap_or(Mark::EMPTY),
            Status::Pending | Status::Deleted => Mark::EMPTY,
        }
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

fn is_left_open(task: &Task, positions: &HashMap<TaskId, usize>, checklist: &Checklist) -> bool {
    is_set_aside_by_model(task)
        && positions.get(&task.id).is_none_or(|&at| checklist.items[at].status.is_open())
}

/// The mark to give the item, or why it is left although it differs.
fn new_mark<'a>(
    item: &Item,
    origin: Origin,
    task: &Task,
    marks: &MarksInUse<'a>,
) -> Result<Option<Mark<'a>>, Left> {
    let mark = if task.status.is_open() && !item.has_brackets() { Mark::EMPTY } else { marks.of_task(task) };
    let are_both_closed = !item.status.is_open() && task.status.is_dropped();
    if item.status == task.status || item.status == mark.status && task.is_live() || are_both_closed {
        return Ok(None);
    }
    let is_unchanged = match origin {
        Origin::Seen(_, before) => before.status == item.status && before.subject == item.subject,
        _ => item.status == Status::Pending,
    };
    let is_proven = task.closed_by != Author::Model
        || item.check.is_empty()
        || (task.checked && task.check == item.check);
    match origin {
        _ if !task.is_live() => Err(Left::Deleted),
        _ if !is_unchanged => Err(Left::ChangedInFile),
        Origin::Adopted(_) if task.status == Status::Completed && !is_proven => Err(Left::Unproven),
        _ => Ok(Some(mark)),
    }
}

/// Whether the task has words that its item lacks.
fn is_edited_in_plan(task: &Task, item: &Item, origin: Origin) -> bool {
    match origin {
        Origin::Seen(_, before) => {
            before.subject != task.subject || before.description != field_digest(&task.description)
        }
        _ => !task.description.is_empty() && task.description != item.description,
    }
}

/// How the items of `text` read that have a task. `tasks` has one entry for each item that is expected.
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

/// The old base with what the export has written. `positions` has the tasks that the file had before.
fn new_base(
    base: &Link,
    seen_now: Vec<SeenItem>,
    positions: &HashMap<TaskId, usize>,
    marked: &[TaskId],
) -> Link {
    let mut link = base.clone();
    // Each item that the base lacks, with the position of the old item that it follows.
    let mut items: Vec<(Option<usize>, Rc<SeenItem>)> = Vec::new();
    let mut previous = None;
    for now in seen_now {
        let is_marked = marked.binary_search(&now.task).is_ok();
        if let Some(at) = base.position(now.task) {
            previous = if base.items()[at].gone { previous } else { Some(at) };
            if is_marked {
                link.set_status(now.task, now.status);
            }
        } else if positions.contains_key(&now.task) {
            let status = if is_marked { now.status } else { Status::Pending };
            let bare = SeenItem::bare(now.task, now.subject);
            items.push((previous, Rc::new(SeenItem { status, phase: now.phase, ..bare })));
        } else {
            items.push((previous, Rc::new(now)));
        }
    }
    let mut all: Vec<_> = link.items().iter().zip(0..).map(|(item, at)| (Some(at), item.clone())).collect();
    all.append(&mut items);
    all.sort_by_key(|(position, _)| *position);
    Link::new(link.file, link.is_followed, all.into_iter().map(|(_, item)| item).collect())
}
