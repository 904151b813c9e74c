//! The signs by which an item is known again after its file has been edited.

use super::Item;
use crate::plan::Source;
use crate::text::without_number;

/// How an item reads and where it stands, now or when it was last seen. The numbers are those of a [`Source`].
pub struct Spot<'a> {
    text: &'a str,
    under: u64,
    under_words: u64,
    after: u64,
}

impl<'a> From<&'a Item> for Spot<'a> {
    fn from(item: &'a Item) -> Self {
        Self { text: &item.text, under: item.under, under_words: item.under_words, after: item.after }
    }
}

impl<'a> From<&'a Source> for Spot<'a> {
    fn from(seen: &'a Source) -> Self {
        Self { text: &seen.text, under: seen.under, under_words: seen.under_words, after: seen.after }
    }
}

/// How far from its old place an item is looked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// Under the same heading and parent.
    InPlace,
    /// Under the same but for their numbers.
    RenumberedPlace,
    Anywhere,
}

/// What must be the same for an item to be taken for an old one.
#[derive(Clone, Copy)]
pub struct Signs {
    pub reach: Reach,
    /// Whether its own number counts.
    pub number: bool,
    /// Whether the item before it counts.
    pub neighbour: bool,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Key<'a> {
    words: &'a str,
    under: u64,
    after: u64,
}

impl Signs {
    pub fn of<'a>(self, spot: impl Into<Spot<'a>>) -> Key<'a> {
        let spot = spot.into();
        let under = match self.reach {
            Reach::RenumberedPlace if spot.under_words != 0 => spot.under_words,
            Reach::InPlace | Reach::RenumberedPlace => spot.under,
            Reach::Anywhere => 0,
        };
        Key {
            words: if self.number { spot.text } else { without_number(spot.text) },
            under,
            after: if self.neighbour { spot.after } else { 0 },
        }
    }
}
