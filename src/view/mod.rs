//! All that is drawn for the person. Each view returns its lines joined by `\n`, none wider than its canvas.

mod canvas;
mod details;
mod focus;
mod heading;
mod options;
pub mod outline;
mod pages;
pub mod panel;
mod pieces;
mod recent;
pub mod record;
pub mod row;
mod selection;
mod spans;
pub mod widget;
mod width;

pub use canvas::{Canvas, Palette, Tone};
pub use details::task_in_full;
pub use pages::{Terminal, pages};
