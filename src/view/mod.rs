//! All that is drawn for the person. Each view returns its lines joined by `\n`, none wider than its canvas.

mod canvas;
mod details;
pub mod outline;
mod pages;
pub mod panel;
mod pieces;
pub mod record;
pub mod row;
mod selection;
mod spans;
pub mod widget;
mod width;

pub use canvas::{Canvas, Palette, Tone};
pub use details::task_in_full;
pub use pages::{Terminal, pages};
