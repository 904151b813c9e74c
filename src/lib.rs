//! The core of pi-todo-native. `docs/architecture.md` is the map.

pub mod api;
pub mod archive;
pub mod call;
pub mod change;
pub mod checklist;
pub mod cli;
pub mod files;
pub mod journal;
pub mod json;
pub mod ledger;
pub mod limits;
mod marks;
pub mod memo;
#[cfg(all(feature = "node", not(test)))]
mod node;
pub mod plan;
pub mod refusal;
pub mod reply;
pub mod session;
pub mod settings;
mod summary;
pub mod text;
pub mod time;
pub mod view;
