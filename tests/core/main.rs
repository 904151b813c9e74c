//! The core through its public interface, with no Node.

mod agent;
mod checks;
mod commands;
mod editor;
mod export;
mod following;
mod import;
mod journal;
mod layers;
mod lazy_models;
mod memos;
mod moves;
mod panel;
mod promises;
mod properties;
mod reader;
mod replies;
mod rules;
mod runs;
mod settings;
mod subtasks;
mod support;
mod todos;
mod widget;
