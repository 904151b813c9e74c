//! How new tasks are read: in phases, and as the items of `todos`.

use std::borrow::Cow;

use serde_json::Value;

use super::budget::Budget;
use super::edit::{NAME, take_fields};
use super::object::Object;
use super::raw::{Raw, Shape};
use super::spelling::{self, Key};
use super::value::{Read, Subject, whole_number};
use super::{Result, listed_text};
use crate::call::{Edit, Fault, Malformed, NewPhase, Todo};
use crate::limits::bounded_line;
use crate::plan::Status;
use crate::text::Line;

const ZERO_LABEL: &str = "0";

/// A task to be made: its subject, and the id that the caller expects and its other fields if it has any.
#[derive(PartialEq)]
pub struct NewTask {
    subject: Line,
    details: Option<Box<Edit>>,
    subtasks: Vec<Self>,
}

impl NewTask {
    pub fn new(subject: Line, mut details: Edit, subtasks: Vec<Self>) -> Self {
        // Every task starts so.
        details.fields.status = details.fields.status.filter(|&status| status != Status::Pending);
        Self {
            subject,
            details: if details == Edit::default() { None } else { Some(details.into()) },
            subtasks,
        }
    }
}

impl Read for NewTask {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        budget.spend_on_task()?;
        if !is_task_object(raw, budget) {
            return Ok(Subject::read(raw, budget)?.map(|Subject(subject)| Self {
                subject,
                details: None,
                subtasks: Vec::new(),
            }));
        }
        Object::read_whole(raw, budget, |object| {
            let subject = take_subject(object)?.ok_or(Fault::Lacks("a subject"))?;
            Ok(Self::new(subject, take_details(object)?, object.take(Key::Subtasks)?))
        })
    }
}

/// A string is a subject, unless it holds an object that has one.
fn is_task_object(raw: Raw, budget: &Budget) -> bool {
    let mut has_subject = |inner: Raw| Ok(inner.is_object() && Object::open(inner, budget)?.has(NAME));
    raw.is_object() || raw.decoded(&mut has_subject).unwrap_or(false)
}

/// Some tools call a task's only text its description.
fn take_subject(object: &mut Object) -> Result<Option<Line>> {
    let keys = if object.has(NAME) { NAME } else { &[Key::Description] };
    Ok(object.optional(keys)?.map(|Subject(subject)| subject))
}

fn take_details(object: &mut Object) -> Result<Edit> {
    Ok(Edit { id: object.optional(&[Key::Id])?, fields: take_fields(object)?, ..Edit::default() })
}

/// An item of a phase's `details`. An empty one still stands for its task.
#[derive(PartialEq)]
struct Details(Edit);

impl Read for Details {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        Ok(Some(Self(Object::read_whole(raw, budget, take_details)?.unwrap_or_default())))
    }
}

/// An item of a phase's `depths`, where 0 is no placeholder.
#[derive(PartialEq)]
struct Depth(usize);

impl Read for Depth {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        Ok(Some(Self(usize::read(raw, budget)?.unwrap_or(0))))
    }
}

impl NewPhase {
    pub(super) fn with_tasks(name: Line, new_tasks: Vec<NewTask>) -> Self {
        let mut phase = Self { name, ..Self::default() };
        let mut details = Vec::new();
        phase.append(new_tasks, 0, &mut details);
        if details.iter().any(Option::is_some) {
            phase.details = details.into_iter().map(|details| *details.unwrap_or_default()).collect();
        }
        if phase.depths.iter().all(|&depth| depth == 0) {
            phase.depths.clear();
        }
        phase
    }

    fn append(&mut self, new_tasks: Vec<NewTask>, depth: usize, details: &mut Vec<Option<Box<Edit>>>) {
        for task in new_tasks {
            self.tasks.push(task.subject);
            self.depths.push(depth);
            details.push(task.details);
            self.append(task.subtasks, depth + 1, details);
        }
    }
}

impl Read for NewPhase {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        Object::read_whole(raw, budget, |object| {
            let name = object.optional(&[Key::Subject, Key::Phase])?.unwrap_or_default();
            let tasks = object.optional(&[Key::Tasks, Key::Todos, Key::List])?.unwrap_or_default();
            let mut phase = Self::with_tasks(name, tasks);
            if phase.details.is_empty() && object.has(&[Key::Details]) {
                let details: Vec<Details> = object.take(Key::Details)?;
                if details.len() != phase.tasks.len() {
                    return Err(Malformed::from(Fault::Lacks("one item for each task")).within("details"));
                }
                phase.details = details.into_iter().map(|Details(edit)| edit).collect();
            }
            if phase.depths.is_empty() && object.has(&[Key::Depth]) {
                let depths: Vec<Depth> = object.take(Key::Depth)?;
                phase.depths = depths.into_iter().map(|Depth(depth)| depth).collect();
            }
            Ok(phase)
        })
    }
}

/// Phases as any list is read, or as an object from each name to its tasks.
#[derive(Default, PartialEq)]
pub struct Phases(pub Vec<NewPhase>);

impl Read for Phases {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        let entries = if raw.is_object()
            && let Shape::Object(entries) = raw.shape()?
        {
            entries
        } else {
            Vec::new()
        };
        let is_phase = |(name, tasks): &(Cow<str>, Raw)| tasks.is_list() && spelling::key(name).is_none();
        if entries.is_empty() || !entries.iter().all(is_phase) {
            return Ok(Vec::read(raw, budget)?.map(Self));
        }
        let mut phases = Vec::new();
        for (name, tasks) in entries {
            phases.push(NewPhase::with_tasks(
                bounded_line(&name)?,
                Vec::read(tasks, budget)?.unwrap_or_default(),
            ));
        }
        Ok(Some(Self(phases)))
    }
}

/// An item of `todos` with the items that it holds.
#[derive(PartialEq)]
pub struct TodoTree(Todo, Vec<Self>);

impl TodoTree {
    pub fn flattened(trees: Vec<Self>) -> Vec<Todo> {
        let mut items = Vec::new();
        for Self(item, subtasks) in trees {
            let below = item.depth.saturating_add(1);
            items.push(item);
            items.extend(
                Self::flattened(subtasks)
                    .into_iter()
                    .map(|item| Todo { depth: item.depth.saturating_add(below), ..item }),
            );
        }
        items
    }
}

impl Read for TodoTree {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        budget.spend_on_task()?;
        if let Some(boxed) = raw.as_text().and_then(|text| listed_text::item(&text)).filter(Value::is_object)
        {
            return raw.replaced(&boxed.to_string(), |item| Self::read(item, budget));
        }
        if !is_task_object(raw, budget) {
            return Ok(Subject::read(raw, budget)?
                .map(|Subject(content)| Self(Todo { content, ..Todo::default() }, Vec::new())));
        }
        Object::read_whole(raw, budget, |object| {
            object.ignore(&[Key::Priority]);
            let is_zero = |raw: &Raw| raw.json() == ZERO_LABEL;
            let has_zero =
                |raw: Raw| matches!(raw.shape(), Ok(Shape::List(items)) if items.iter().any(is_zero));
            let waits_on_zero = object.peek(Key::BlockedBy).any(has_zero);
            let is_labelled_zero = object.peek(Key::Id).any(|raw| is_zero(&raw));
            let label: Line = object.take(Key::Id)?;
            // A number is spelled one way, so that `"#1"` and `1` are the same label.
            let id = whole_number(&label).map_or(label, |number| Line::new(&number.to_string()));
            let content = take_subject(object)?.unwrap_or_default();
            if id.is_empty() && content.is_empty() {
                return Err(Fault::Lacks("content").into());
            }
            let mut fields = take_fields(object)?;
            if waits_on_zero {
                fields.by_name.blocked_by.push(Line::new(ZERO_LABEL));
            }
            let id = if is_labelled_zero { Line::new(ZERO_LABEL) } else { id };
            Ok(Self(
                Todo { id, content, depth: object.take(Key::Depth)?, fields },
                object.take(Key::Subtasks)?,
            ))
        })
    }
}

/// A 0 is a placeholder, except in a list that counts from it.
pub fn settle_zero_label(items: &mut [Todo]) {
    let labelled = items.iter().filter(|item| !item.id.is_empty()).count();
    let zeros = items.iter().filter(|item| &*item.id == ZERO_LABEL).count();
    if zeros == 1 && labelled > 1 {
        return;
    }
    for item in items {
        if &*item.id == ZERO_LABEL && !item.content.is_empty() {
            item.id = Line::default();
        }
        if zeros > 0 {
            item.fields.by_name.blocked_by.retain(|name| &**name != ZERO_LABEL);
        }
    }
}
