//! Text: how it is cleaned, compared, shortened and quoted.

mod clean;
mod names;
mod numbering;
mod words;

pub use clean::{Line, Text};
pub use names::{fold, nearest};
pub use numbering::{as_label, label_of, without_number};
pub use words::{as_data, clip, count, grouped, listing, quoted};
