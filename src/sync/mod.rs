//! Keeping a plan and a task file in step, by a three-way merge of the file as last seen, the file now, and the plan.
//!
//! `pairing` says which task each item is, and `merge` has the one rule for its fields. `to_plan` and `to_file` carry
//! changes one way each. `/todos edit` is the same merge, with the text that was shown as its base.

mod additions;
mod edited;
mod layout;
mod merge;
mod pairing;
mod placing;
mod ticks;
mod to_file;
mod to_plan;

pub use edited::EditedPlan;
pub use pairing::has_most_items_of;
pub use ticks::{owed_ticks, with_ticks, without_owed_unticks};
pub use to_file::{Left, Update, update, whole_file};
pub use to_plan::{Merged, read_task_file, to_plan};
