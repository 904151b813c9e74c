//! Session files and task files, read without Pi: for `pi-todo`, for `/todos carry`, and to get past a damaged line.

mod clones;
mod folder;
mod head;
mod lines;
mod session_file;
mod survey;
mod task_files;
mod unsaved;
mod walk;

pub use folder::{Found, sessions_newest_first};
pub use session_file::SessionFile;
pub use survey::{Asker, Survey, Unfinished, unfinished_plans};
pub use task_files::{FollowedFile, catch_up, plan_of, read_checklist};
pub use unsaved::UnsavedPlans;
pub use walk::Walk;
