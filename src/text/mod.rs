//! Text: how it is cleaned, compared, shortened and quoted.

mod clean;
mod names;
mod words;

pub use clean::{Line, Text};
pub use names::{fold, nearest};
pub use words::{as_data, clip, count, grouped, listing, quoted};
