//! The plan and its rules. A [`Plan`] is read through `query`, and changed through a [`Draft`].

mod check;
mod cycles;
mod delta;
mod draft;
mod history;
mod index;
mod link;
mod metadata;
mod nesting;
mod order;
mod patch;
mod phase;
mod query;
mod rules;
mod slot;
mod store;
mod task;

pub use check::Check;
pub use delta::{Change, Delta, Move};
pub use draft::{Actor, Draft};
pub use history::{Carried, History, ListKey};
pub use index::{Standing, Tally};
pub use link::{Link, PhaseDigest, SeenItem, field_digest};
pub use metadata::Metadata;
pub use nesting::Destination;
pub use order::{Place, Position, in_order_already};
pub use patch::Patch;
pub use phase::{HEADING_GAP, Heading, Phase, PhaseId, heading_starting};
pub use rules::{Mention, Violation};
pub use store::{List, Plan};
pub use task::{Author, IdSet, Status, Task, TaskId};
