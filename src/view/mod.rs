//! All that is drawn for the person.

mod card;
mod line;
pub mod panel;
pub mod row;
mod style;
mod task;
pub mod widget;

pub use card::Card;
pub use style::{Look, Palette};
