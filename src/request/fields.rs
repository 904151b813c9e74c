//! An object whose fields are taken one by one. What is left at the end had no use, and is refused by name.

use super::Action;
use super::limits::Budget;
use super::raw::{Raw, Shape};
use super::read::Read;
use super::spelling::{self, Key};
use crate::plan::Line;
use crate::refusal::{Fault, Refusal};

struct Field<'a> {
    key: Option<Key>,
    name: String,
    value: Raw<'a>,
}

impl Field<'_> {
    fn blame(&self, refusal: Refusal) -> Refusal {
        refusal.within(&Line::new(&self.name).chars().take(60).collect::<String>())
    }
}

pub struct Fields<'a> {
    left: Vec<Field<'a>>,
    budget: &'a Budget,
}

impl<'a> Fields<'a> {
    pub fn of(raw: Raw<'a>, budget: &'a Budget) -> Result<Self, Refusal> {
        let Shape::Object(fields) = raw.shape()? else { return Err(raw.expected("an object")) };
        let left = fields.into_iter().map(|(name, value)| Field { key: spelling::key(&name), name, value });
        Ok(Self { left: left.collect(), budget })
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// The values under `key`, whatever they hold.
    pub fn peek(&self, key: Key) -> impl Iterator<Item = Raw<'a>> {
        self.left.iter().filter(move |field| field.key == Some(key)).map(|field| field.value)
    }

    /// Whether any of `keys` has real content.
    pub fn has(&self, keys: &[Key]) -> bool {
        keys.iter().any(|&key| self.peek(key).any(|value| !value.is_placeholder()))
    }

    pub fn take<T: Read>(&mut self, key: Key) -> Result<Option<T>, Refusal> {
        self.take_any(&[key])
    }

    pub fn list<T: Read>(&mut self, key: Key) -> Result<Vec<T>, Refusal> {
        self.take(key).map(Option::unwrap_or_default)
    }

    /// The one value that `keys`, in any of their spellings, hold between them.
    pub fn take_any<T: Read>(&mut self, keys: &[Key]) -> Result<Option<T>, Refusal> {
        let mut found: Option<T> = None;
        for field in self.remove(keys) {
            let within = |refusal: Refusal| field.blame(refusal);
            let Some(value) = T::read(field.value, self.budget).map_err(within)? else { continue };
            if found.is_some_and(|earlier| earlier != value) {
                return Err(within(Fault::GivenTwice.into()));
            }
            found = Some(value);
        }
        Ok(found)
    }

    pub fn ignore(&mut self, keys: &[Key]) {
        self.remove(keys);
    }

    pub fn finish(self, action: Option<Action>) -> Result<(), Refusal> {
        match self.left.iter().find(|field| !field.value.is_filler(field.key)) {
            Some(field) => Err(field.blame(Fault::Unused(action).into())),
            None => Ok(()),
        }
    }

    fn remove(&mut self, keys: &[Key]) -> Vec<Field<'a>> {
        self.left.extract_if(.., |field| field.key.is_some_and(|key| keys.contains(&key))).collect()
    }
}
