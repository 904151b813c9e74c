//! The core through its public interface, with no Node.

mod commands;
mod journal;
mod markdown;
mod properties;
mod reader;
mod replies;
mod rules;
mod settings;
mod support;
mod widget;
