//! The core of pi-todo-native. `docs/architecture.md` is the map.
//!
//! A module is public only if the tests, the fuzz targets or the generator of types need it.

mod align;
pub mod api;
mod archive;
pub mod call;
mod change;
mod checklist;
pub mod cli;
mod files;
pub mod journal;
pub mod json;
pub mod ledger;
mod limits;
mod marks;
mod memo;
#[cfg(all(feature = "node", not(test)))]
mod node;
pub mod plan;
pub mod refusal;
pub mod reply;
pub mod run;
pub mod session;
pub mod settings;
mod shell;
mod summary;
mod sync;
pub mod text;
pub mod time;
pub mod view;
