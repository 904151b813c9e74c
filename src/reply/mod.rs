//! All text for the model.

mod change;
mod data;
mod guidance;
mod names;
pub mod notes;
mod read;
mod refusal;

pub use change::{changed, still_blocked, summary};
pub use data::{Data, PlanData, output_schema};
pub use guidance::{DESCRIPTION, GUIDELINES, SNIPPET};
pub use names::{clip, count, holding_ids, listing};
pub use read::{Page, get, view};
pub use refusal::Audience;
