//! An object whose fields are taken one by one. What is left at the end had no use, and is refused by name.

use std::borrow::Cow;

use super::Result;
use super::budget::Budget;
use super::raw::{Raw, Shape};
use super::spelling::{self, Key};
use super::value::Read;
use crate::call::{Action, Fault, Malformed};
use crate::text::{Line, clip};

/// More keys than any one object is asked for.
const MAX_ASKED: usize = 48;

struct Field<'a> {
    key: Option<Key>,
    name: Cow<'a, str>,
    value: Raw<'a>,
    has_content: bool,
}

impl Field<'_> {
    fn is_one_of(&self, keys: &[Key]) -> bool {
        self.key.is_some_and(|key| keys.contains(&key))
    }

    fn blame(&self, malformed: Malformed) -> Malformed {
        malformed.within(&self.shown_name())
    }

    fn shown_name(&self) -> String {
        clip(&Line::new(&self.name), 60).into_owned()
    }
}

pub struct Object<'a> {
    left: Vec<Field<'a>>,
    /// The keys that were looked for, so that a refusal can say what would have been taken.
    asked: Vec<Key>,
    pub budget: &'a Budget,
}

impl<'a> Object<'a> {
    pub fn open(raw: Raw<'a>, budget: &'a Budget) -> Result<Self> {
        let Shape::Object(fields) = raw.shape()? else { return Err(raw.expected("an object")) };
        let mut left = Vec::with_capacity(fields.len());
        for (name, value) in fields {
            left.push(Field { key: spelling::key(&name), name, value, has_content: !value.is_placeholder() });
        }
        Ok(Self { left, asked: Vec::with_capacity(MAX_ASKED), budget })
    }

    /// Reads an object in a list, which may be in a string. `None` for a placeholder.
    pub fn read_whole<T>(
        raw: Raw,
        budget: &Budget,
        read: impl Fn(&mut Object) -> Result<T>,
    ) -> Result<Option<T>> {
        if raw.is_placeholder() {
            return Ok(None);
        }
        raw.decoded(&mut |raw| {
            let mut object = Object::open(raw, budget)?;
            let value = read(&mut object)?;
            object.finish(None)?;
            Ok(Some(value))
        })
    }

    /// The values under `key`, whatever they hold.
    pub fn peek(&self, key: Key) -> impl Iterator<Item = Raw<'a>> {
        self.left.iter().filter(move |field| field.key == Some(key)).map(|field| field.value)
    }

    /// Whether any of `keys` has real content.
    pub fn has(&self, keys: &[Key]) -> bool {
        self.left.iter().any(|field| field.has_content && field.is_one_of(keys))
    }

    pub fn has_empty_list(&self, key: Key) -> bool {
        let mut is_empty_list = |raw: Raw| Ok(matches!(raw.shape()?, Shape::List(items) if items.is_empty()));
        self.peek(key).any(|raw| raw.decoded(&mut is_empty_list).unwrap_or(false))
    }

    /// The one value that `keys`, in any of their spellings, hold between them.
    pub fn optional<T: Read>(&mut self, keys: &[Key]) -> Result<Option<T>> {
        self.asked.extend(keys.first());
        let mut found: Option<(Field, T)> = None;
        while let Some(at) = self.left.iter().position(|field| field.is_one_of(keys)) {
            let field = self.left.remove(at);
            let value = T::read(field.value, self.budget).map_err(|malformed| field.blame(malformed))?;
            match (&found, value) {
                (None, Some(value)) => found = Some((field, value)),
                (Some((first, first_value)), Some(value)) if *first_value != value => {
                    return Err(field.blame(Fault::GivenTwice(first.shown_name()).into()));
                }
                _ => {}
            }
        }
        Ok(found.map(|(_, value)| value))
    }

    /// The value under `key`, or the empty one.
    pub fn take<T: Read + Default>(&mut self, key: Key) -> Result<T> {
        Ok(self.optional(&[key])?.unwrap_or_default())
    }

    pub fn ignore(&mut self, keys: &[Key]) {
        self.left.retain(|field| !field.is_one_of(keys));
    }

    /// Takes the fields under one key for fields under another.
    pub fn rekey(&mut self, from: Key, to: Key) {
        for field in self.left.iter_mut().filter(|field| field.key == Some(from)) {
            field.key = Some(to);
        }
    }

    pub fn asked(&self) -> Vec<String> {
        let mut names = Vec::new();
        for name in self.asked.iter().map(|key| key.name()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub fn finish(&self, action: Option<Action>) -> Result<()> {
        match self.left.iter().find(|field| !field.value.is_filler(field.key)) {
            Some(field) => Err(field.blame(Fault::Unused { action, takes: self.asked() }.into())),
            None => Ok(()),
        }
    }
}
