//! The core of pi-todo-native. `docs/architecture.md` is the map.

mod files;
pub mod journal;
mod json;
pub mod ledger;
pub mod markdown;
#[cfg(all(feature = "node", not(test)))]
mod node;
pub mod plan;
pub mod refusal;
pub mod reply;
pub mod request;
pub mod session;
pub mod settings;
pub mod view;
