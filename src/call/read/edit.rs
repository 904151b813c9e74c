//! How an edit is read: the tasks that it points to, and their fields.

use super::Result;
use super::budget::Budget;
use super::object::Object;
use super::raw::Raw;
use super::spelling::Key;
use super::value::{Note, Read, Subject, whole_number};
use crate::call::{Edit, Fault, Fields, Links};
use crate::json::stringify;
use crate::limits::MAX_TASKS;
use crate::plan::{Status, TaskId};
use crate::text::{Line, Text};

/// The keys that give a task by its name.
pub const NAME: &[Key] = &[Key::Subject, Key::Task];

/// A task that a field points to: by id, or by name and perhaps phase.
#[derive(Clone, Default, PartialEq)]
pub struct Target {
    pub id: Option<TaskId>,
    pub name: Line,
    pub phase: Line,
}

impl Target {
    /// The task that `id`, one of `names`, and `phase` point to. `by_id` is what stood under `id`.
    fn take(object: &mut Object, by_id: Self, names: &[Key]) -> Result<Option<Self>> {
        let name = object.optional(names)?.unwrap_or(by_id.name);
        if by_id.id.is_none() && name.is_empty() {
            return Ok(None);
        }
        Ok(Some(Self { id: by_id.id, name, phase: object.take(Key::Phase)? }))
    }

    pub fn take_one(object: &mut Object, names: &[Key]) -> Result<Option<Self>> {
        let by_id = object.take(Key::Id)?;
        Self::take(object, by_id, names)
    }

    /// As `take_one`, but `id` may list many.
    pub fn take_many(object: &mut Object, names: &[Key]) -> Result<Vec<Self>> {
        let Targets(mut listed) = object.take(Key::Id)?;
        if listed.len() > 1 {
            let phase: Line = object.take(Key::Phase)?;
            return Ok(listed.into_iter().map(|target| Self { phase: phase.clone(), ..target }).collect());
        }
        Ok(Vec::from_iter(Self::take(object, listed.pop().unwrap_or_default(), names)?))
    }

    /// The id, where nothing else was said.
    pub fn plain_id(&self) -> Option<TaskId> {
        self.id.filter(|_| self.name.is_empty() && self.phase.is_empty())
    }

    pub fn edit(self, fields: Fields) -> Edit {
        Edit { id: self.id, task: self.name, subject: Line::default(), phase: self.phase, fields }
    }
}

/// An id where it looks like one, else a name.
impl Read for Target {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        budget.spend_on_references(1)?;
        if raw.is_object() {
            return Ok(Object::read_whole(raw, budget, |object| Self::take_one(object, NAME))?.flatten());
        }
        let is_numeric = |text: &str| text.trim().trim_start_matches('#').parse().is_ok_and(f64::is_finite);
        match raw.as_text() {
            Some(text) if whole_number(&text).is_none() && !is_numeric(&text) => {
                Ok(Line::read(raw, budget)?.map(|name| Self { name, ..Self::default() }))
            }
            _ => Ok(TaskId::read(raw, budget)?.map(|id| Self { id: Some(id), ..Self::default() })),
        }
    }
}

/// The task at the other end of a link. `"1.2"` and `"0"` are no ids, but may be the labels of a `todos` list.
#[derive(PartialEq)]
enum Link {
    Id(TaskId),
    Name(Line),
}

impl Read for Link {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        if raw.as_text().is_some_and(|text| whole_number(&text).and_then(TaskId::new).is_none()) {
            budget.spend_on_references(1)?;
            return Ok(Line::read(raw, budget)?.map(Self::Name));
        }
        Ok(Target::read(raw, budget)?.map(|target| target.id.map_or(Self::Name(target.name), Self::Id)))
    }
}

/// Tasks that a field points to: as any list is read, or as ids in one string, `"1, 2"`.
#[derive(PartialEq)]
pub struct Targets<T = Target>(pub Vec<T>);

impl<T> Default for Targets<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Read> Read for Targets<T> {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        let targets = match raw.as_text().and_then(|text| ids_in_text(&text)) {
            Some(ids) => raw.replaced(&stringify(&ids), |ids| Vec::read(ids, budget))?,
            None => Vec::read(raw, budget)?,
        };
        Ok(targets.map(Self))
    }
}

fn ids_in_text(text: &str) -> Option<Vec<TaskId>> {
    let words = text.split([',', ' ', '\n', '[', ']']).filter(|word| !word.is_empty()).take(MAX_TASKS + 1);
    let ids: Vec<TaskId> = words.map(|word| TaskId::new(whole_number(word)?)).collect::<Option<_>>()?;
    if ids.is_empty() { None } else { Some(ids) }
}

/// All that can be said about a task but its subject.
pub fn take_fields(object: &mut Object) -> Result<Fields> {
    let mut status = object.optional(&[Key::Status])?;
    let is_ticked = object.peek(Key::Done).any(|raw| !raw.is_list());
    if status.is_none() && is_ticked && object.take(Key::Done)? {
        status = Some(Status::Completed);
    }
    let mut fields = Fields {
        status,
        description: object.optional(&[Key::Description, Key::Details])?.unwrap_or_default(),
        active_form: object.optional(&[Key::ActiveForm, Key::WorkingOn])?.unwrap_or_default(),
        note: take_note(object)?,
        check: object.take(Key::Check)?,
        by_id: Links::default(),
        by_name: object.take(Key::ByName)?,
        owner: object.take(Key::Owner)?,
        metadata: object.take(Key::Metadata)?,
    };
    for key in DEPENDENCY_KEYS {
        let Targets(links) = object.take(key)?;
        for link in links {
            match link {
                Link::Id(id) => dependency_list(&mut fields.by_id, key).push(id),
                Link::Name(name) => dependency_list(&mut fields.by_name, key).push(name),
            }
        }
    }
    take_place(object, &mut fields)?;
    Ok(fields)
}

pub fn take_note(object: &mut Object) -> Result<Text> {
    let Note(note) = object.take(Key::Note)?;
    Ok(note)
}

pub fn take_place(object: &mut Object, fields: &mut Fields) -> Result<()> {
    if object.has(&[Key::ByName]) {
        let Links { parent, before, after, .. } = object.take(Key::ByName)?;
        (fields.by_name.parent, fields.by_name.before, fields.by_name.after) = (parent, before, after);
    }
    for key in PLACE_KEYS {
        match object.optional(&[key])? {
            Some(Link::Id(id)) => *place_link(&mut fields.by_id, key) = Some(id),
            Some(Link::Name(name)) => *place_link(&mut fields.by_name, key) = Some(name),
            None => {}
        }
    }
    Ok(())
}

pub const PLACE_KEYS: [Key; 3] = [Key::Parent, Key::Before, Key::After];

fn place_link<T>(links: &mut Links<T>, key: Key) -> &mut Option<T> {
    match key {
        Key::Parent => &mut links.parent,
        Key::Before => &mut links.before,
        _ => &mut links.after,
    }
}

pub const DEPENDENCY_KEYS: [Key; 6] =
    [Key::BlockedBy, Key::AddBlockedBy, Key::RemoveBlockedBy, Key::Blocks, Key::AddBlocks, Key::RemoveBlocks];

fn dependency_list<T>(links: &mut Links<T>, key: Key) -> &mut Vec<T> {
    match key {
        Key::AddBlockedBy => &mut links.add_blocked_by,
        Key::RemoveBlockedBy => &mut links.remove_blocked_by,
        Key::Blocks => &mut links.blocks,
        Key::AddBlocks => &mut links.add_blocks,
        Key::RemoveBlocks => &mut links.remove_blocks,
        _ => &mut links.blocked_by,
    }
}

impl Read for Links<Line> {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        Object::read_whole(raw, budget, |object| {
            let mut links = Self::default();
            for key in PLACE_KEYS {
                *place_link(&mut links, key) = object.optional(&[key])?;
            }
            for key in DEPENDENCY_KEYS {
                let names: Vec<Line> = object.take(key)?;
                budget.spend_on_references(names.len())?;
                *dependency_list(&mut links, key) = names;
            }
            Ok(links)
        })
    }
}

/// An item of `transitions`. Its `subject` is kept apart, because the action decides whether that renames.
impl Read for Edit {
    fn read(raw: Raw, budget: &Budget) -> Result<Option<Self>> {
        Object::read_whole(raw, budget, |object| {
            let names: &[Key] =
                if object.has(&[Key::Id, Key::Task]) { &[Key::Task] } else { &[Key::Subject] };
            let target = Target::take_one(object, names)?.ok_or(Fault::Lacks("an id or a task"))?;
            let Subject(subject) = object.take(Key::Subject)?;
            Ok(Self { subject, ..target.edit(take_fields(object)?) })
        })
    }
}
