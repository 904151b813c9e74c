//! How each type is read from whatever a model wrote for it.

use std::cell::Cell;

use super::fields::Fields;
use super::raw::{Raw, Shape};
use super::spelling::{self, Key, Verb};
use super::{Edit, Group, NewTask, Target, Values};
use crate::json::stringify;
use crate::plan::{Line, MAX_TASKS, Metadata, Status, TaskId, Text};
use crate::refusal::{Fault, Refusal};

pub const MAX_CALL_BYTES: usize = 8 << 20;
const MAX_LINE_CHARS: usize = 1_000;
const MAX_TEXT_CHARS: usize = 20_000;
const MAX_METADATA_DEPTH: usize = 32;
const MAX_REFERENCES: usize = 200_000;

pub trait Read: Sized + PartialEq {
    /// `None` for a placeholder.
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal>;
}

/// Counts over the whole call, which bound its memory however it is nested.
#[derive(Default)]
pub struct Budget {
    tasks: Cell<usize>,
    references: Cell<usize>,
}

impl Budget {
    fn spend_on_task(&self) -> Result<(), Fault> {
        spend(&self.tasks, 1, MAX_TASKS, "tasks in one call")
    }

    fn spend_on_references(&self, count: usize) -> Result<(), Fault> {
        spend(&self.references, count, MAX_REFERENCES, "ids and names in one call")
    }

    /// Values that go to many tasks count as if they were written out for each.
    pub fn spend_on_copies(&self, values: &Values, copies: usize) -> Result<(), Fault> {
        let references =
            values.blocked_by.len() + values.add_blocked_by.len() + values.remove_blocked_by.len();
        self.spend_on_references(references * copies.saturating_sub(1))?;
        let bytes = values.description.as_ref().map_or(0, |text| text.len())
            + values.metadata.as_ref().map_or(0, |metadata| stringify(metadata).len());
        spend(&Cell::new(0), bytes * copies, MAX_CALL_BYTES, "bytes")
    }
}

fn spend(spent: &Cell<usize>, count: usize, limit: usize, unit: &'static str) -> Result<(), Fault> {
    spent.set(spent.get() + count);
    if spent.get() > limit { Err(Fault::OverLimit { limit, unit }) } else { Ok(()) }
}

fn within_limit(text: &str, limit: usize) -> Result<(), Fault> {
    let over = text.len() > limit && text.chars().nth(limit).is_some();
    if over { Err(Fault::OverLimit { limit, unit: "characters" }) } else { Ok(()) }
}

pub fn bounded_line(raw: &str) -> Result<Line, Fault> {
    let line = Line::new(raw);
    within_limit(&line, MAX_LINE_CHARS).map(|()| line)
}

pub fn bounded_text(raw: &str) -> Result<Text, Fault> {
    let text = Text::new(raw);
    within_limit(&text, MAX_TEXT_CHARS).map(|()| text)
}

/// `2` or `#2`.
pub fn parse_id(text: &str) -> Option<TaskId> {
    TaskId::new(whole_number(text)?)
}

fn whole_number(text: &str) -> Option<u64> {
    let digits = text.trim_matches(|c: char| c.is_whitespace() || "\"'".contains(c));
    let digits = digits.strip_prefix('#').unwrap_or(digits);
    digits.strip_suffix(".0").unwrap_or(digits).parse().ok()
}

/// The text of a string or a number, alone or as the only item of a list.
fn scalar(raw: Raw, kind: &'static str) -> Result<Option<String>, Refusal> {
    match raw.shape()? {
        Shape::String(text) => Ok((!text.trim().is_empty()).then_some(text)),
        _ if raw.is_placeholder() => Ok(None),
        Shape::Number(_) => Ok(Some(raw.json().to_owned())),
        Shape::List(items) if items.len() == 1 => scalar(items[0], kind),
        _ => Err(raw.expected(kind)),
    }
}

impl Read for Line {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        Ok(bounded_line(&scalar(raw, "text")?.unwrap_or_default())?.non_empty())
    }
}

impl Read for Text {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        Ok(bounded_text(&scalar(raw, "text")?.unwrap_or_default())?.non_empty())
    }
}

impl Read for Status {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        let known = |word: String| spelling::status(&word).ok_or_else(|| Fault::UnknownStatus(raw.excerpt()));
        Ok(scalar(raw, "a status")?.map(known).transpose()?)
    }
}

impl Read for Verb {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        let known = |word: String| spelling::verb(&word).ok_or_else(|| Fault::UnknownAction(raw.excerpt()));
        Ok(scalar(raw, "an action")?.map(known).transpose()?)
    }
}

impl Read for bool {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        match raw.json().trim_matches(['"', ' ']).to_ascii_lowercase().as_str() {
            "true" | "yes" | "1" => Ok(Some(true)),
            "false" | "no" | "0" => Ok(None),
            _ if raw.is_placeholder() => Ok(None),
            _ => Err(raw.expected("true or false")),
        }
    }
}

impl Read for usize {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        const KIND: &str = "a whole number";
        let Some(text) = scalar(raw, KIND)? else { return Ok(None) };
        let number = whole_number(&text).and_then(|number| usize::try_from(number).ok());
        Ok(Some(number.ok_or_else(|| raw.expected(KIND))?).filter(|&number| number > 0))
    }
}

impl Read for TaskId {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        let wrong = || raw.expected("a task id such as 2");
        let number = usize::read(raw, budget).map_err(|_| wrong())?;
        number.map(|number| TaskId::new(number as u64).ok_or_else(wrong)).transpose()
    }
}

impl Read for Metadata {
    fn read(raw: Raw, _: &Budget) -> Result<Option<Self>, Refusal> {
        fn depth(value: &serde_json::Value) -> usize {
            let items = value.as_array().into_iter().flatten();
            let values = value.as_object().into_iter().flat_map(|keys| keys.values());
            items.chain(values).map(|inner| depth(inner) + 1).max().unwrap_or(0)
        }
        raw.decoded(&mut |raw| {
            if !raw.is_object() {
                return if raw.is_placeholder() { Ok(None) } else { Err(raw.expected("an object")) };
            }
            within_limit(raw.json(), MAX_TEXT_CHARS)?;
            let value =
                serde_json::from_str(raw.json()).ok().filter(|value| depth(value) <= MAX_METADATA_DEPTH);
            let value = value.ok_or(Fault::OverLimit { limit: MAX_METADATA_DEPTH, unit: "levels" })?;
            Ok(serde_json::from_value(value).ok().filter(|keys: &Self| !keys.is_empty()))
        })
    }
}

/// A list, one value where a list is due, or either in a string.
impl<T: Read> Read for Vec<T> {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        raw.decoded(&mut |raw| {
            let mut items = Vec::new();
            if raw.is_list()
                && let Shape::List(raws) = raw.shape()?
            {
                for (index, raw) in raws.into_iter().enumerate() {
                    let within = |refusal: Refusal| refusal.within(&format!("[{index}]"));
                    if raw.is_nested_list() {
                        items.extend(Self::read(raw, budget).map_err(within)?.unwrap_or_default());
                    } else {
                        items.extend(T::read(raw, budget).map_err(within)?);
                    }
                }
            } else if raw.is_bulleted() {
                return Err(raw.expected("a JSON list"));
            } else {
                items.extend(T::read(raw, budget)?);
            }
            Ok((!items.is_empty()).then_some(items))
        })
    }
}

/// An id where it looks like one, else a name.
impl Read for Target {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>, Refusal> {
        budget.spend_on_references(1)?;
        if raw.is_object() {
            return object(raw, budget, |fields| target(fields, &[Key::Task, Key::Subject]))
                .map(Option::flatten);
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
    let mut has_subject = |inner: Raw| Ok(Fields::of(inner, budget)?.has(&[Key::Subject, Key::Task]));
    if !raw.is_object() && !raw.decoded(&mut has_subject).unwrap_or(false) {
        return Ok(Line::read(raw, budget)?.map(|subject| NewTask { subject, ..NewTask::default() }));
    }
    object(raw, budget, |fields| {
        fields.ignore(ignored);
        // Some tools call a task's only text its description.
        let named = fields.has(&[Key::Subject, Key::Task]);
        let task = new_task(fields, if named { &[Key::Subject, Key::Task] } else { &[Key::Description] })?;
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
