//! How the parts of a call are read: the tasks that it points to, new tasks, phases and edits.

use super::fields::Fields;
use super::limits::{Budget, bounded_line};
use super::raw::{Raw, Shape};
use super::read::{Read, parse_id, whole_number};
use super::spelling::Key;
use super::{Edit, Group, NewTask, Target, Values};
use crate::json::stringify;
use crate::plan::{Line, MAX_TASKS, Status, TaskId};
use crate::refusal::{Fault, Refusal};

/// The keys that give a task by its name.
pub const NAME: &[Key] = &[Key::Task, Key::Subject];

/// An id where it looks like one, else a name.
impl Read for Target {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        budget.spend_on_references(1)?;
        if raw.is_object() {
            return object(raw, budget, |fields| target(fields, NAME)).map(Option::flatten);
        }
        let is_numeric = |text: &str| text.trim_start_matches('#').parse::<f64>().is_ok_and(f64::is_finite);
        match raw.shape()? {
            Shape::String(text) if whole_number(&text).is_none() && !is_numeric(text.trim()) => {
                Ok(bounded_line(&text)?.non_empty().map(|name| Self { name: Some(name), ..Self::default() }))
            }
            _ => Ok(TaskId::read(raw, budget)?.map(Self::from)),
        }
    }
}

/// Tasks that a field points to: as any list is read, or as ids in one string, `"1, 2"`.
#[derive(PartialEq)]
pub struct Targets(pub Vec<Target>);

impl Read for Targets {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        if raw.json().starts_with('"')
            && let Shape::String(text) = raw.shape()?
            && let words = text.split([',', ' ', '[', ']']).filter(|word| !word.is_empty())
            && let Some(ids) = words.take(MAX_TASKS + 1).map(parse_id).collect::<Option<Vec<_>>>()
            && (1..=MAX_TASKS).contains(&ids.len())
        {
            return Raw::parse(&stringify(&ids), |ids| Self::read(ids, budget));
        }
        Ok(Vec::read(raw, budget)?.map(Self))
    }
}

impl Read for NewTask {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        read_task(raw, budget, &[])
    }
}

/// An item of `todos`, whose `id` and `priority` belong to another tool.
#[derive(PartialEq)]
pub struct Todo(pub NewTask);

impl Read for Todo {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        Ok(read_task(raw, budget, &[Key::Id, Key::Priority])?.map(Self))
    }
}

fn read_task(raw: Raw, budget: &Budget, ignored: &[Key]) -> Result<Option<NewTask>, Refusal> {
    budget.spend_on_task()?;
    // A string is a subject, unless it holds an object that has one.
    let mut has_subject = |inner: Raw| Ok(Fields::of(inner, budget)?.has(NAME));
    if !raw.is_object() && !raw.decoded(&mut has_subject).unwrap_or(false) {
        return Ok(Line::read(raw, budget)?.map(|subject| NewTask { subject, ..NewTask::default() }));
    }
    object(raw, budget, |fields| {
        fields.ignore(ignored);
        // Some tools call a task's only text its description.
        let named = fields.has(NAME);
        let task = new_task(fields, if named { NAME } else { &[Key::Description] })?;
        Ok(NewTask { id: fields.take(Key::Id)?, ..task.ok_or(Fault::Lacks("a subject"))? })
    })
}

impl Read for Group {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        object(raw, budget, |fields| {
            let name = fields.take_any(&[Key::Subject, Key::Phase])?.unwrap_or_default();
            Ok(Self {
                phase: Some(name),
                tasks: fields.take_any(&[Key::Tasks, Key::Todos])?.unwrap_or_default(),
            })
        })
    }
}

/// An item of `transitions`. Its `subject` is kept apart, because the action decides whether that renames.
impl Read for Edit {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        object(raw, budget, |fields| {
            let by_subject = !fields.has(&[Key::Id, Key::Task]);
            let names: &[Key] = if by_subject { &[Key::Subject] } else { &[Key::Task] };
            let target = target(fields, names)?.ok_or(Fault::Lacks("an id or a task"))?;
            Ok(Self { target, values: Values { subject: fields.take(Key::Subject)?, ..values(fields)? } })
        })
    }
}

fn object<T>(
    raw: Raw,
    budget: &Budget,
    read: impl Fn(&mut Fields) -> Result<T, Refusal>,
) -> Result<Option<T>, Refusal> {
    if raw.is_placeholder() {
        return Ok(None);
    }
    raw.decoded(&mut |raw| {
        let mut fields = Fields::of(raw, budget)?;
        let value = read(&mut fields)?;
        fields.finish(None).map(|()| Some(value))
    })
}

/// The task that `id`, one of `names`, and `phase` point to.
pub fn target(fields: &mut Fields, names: &[Key]) -> Result<Option<Target>, Refusal> {
    let by_id = fields.take(Key::Id)?.unwrap_or_default();
    refine(by_id, fields, names)
}

/// As [`target`], but `id` may list many.
pub fn one_or_many(fields: &mut Fields, names: &[Key]) -> Result<Vec<Target>, Refusal> {
    let mut listed = targets(fields, Key::Id)?;
    if listed.len() > 1 {
        return Ok(listed);
    }
    Ok(Vec::from_iter(refine(listed.pop().unwrap_or_default(), fields, names)?))
}

fn refine(by_id: Target, fields: &mut Fields, names: &[Key]) -> Result<Option<Target>, Refusal> {
    let name = fields.take_any(names)?.or(by_id.name);
    let given = by_id.id.is_some() || name.is_some();
    Ok(if given { Some(Target { id: by_id.id, name, phase: fields.take(Key::Phase)? }) } else { None })
}

pub fn targets(fields: &mut Fields, key: Key) -> Result<Vec<Target>, Refusal> {
    Ok(fields.take(key)?.map_or_else(Vec::new, |Targets(targets)| targets))
}

pub fn new_task(fields: &mut Fields, names: &[Key]) -> Result<Option<NewTask>, Refusal> {
    let Some(subject) = fields.take_any(names)? else { return Ok(None) };
    Ok(Some(NewTask { subject, id: None, values: values(fields)? }))
}

/// All that can be said about a task but its subject.
pub fn values(fields: &mut Fields) -> Result<Values, Refusal> {
    let status = match fields.take(Key::Status)? {
        None => fields.take(Key::Done)?.map(|_: bool| Status::Completed),
        status => status,
    };
    Ok(Values {
        subject: None,
        status,
        description: fields.take(Key::Description)?,
        active_form: fields.take_any(&[Key::ActiveForm, Key::WorkingOn])?,
        blocked_by: targets(fields, Key::BlockedBy)?,
        add_blocked_by: targets(fields, Key::AddBlockedBy)?,
        remove_blocked_by: targets(fields, Key::RemoveBlockedBy)?,
        owner: fields.take(Key::Owner)?,
        metadata: fields.take(Key::Metadata)?,
    })
}
