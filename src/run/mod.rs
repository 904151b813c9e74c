//! The rules of `/todos run`, as a state machine that is told what happened and when. It knows nothing of Pi.

mod machine;
mod options;
mod report;
mod scope;

pub use machine::{Ending, GiveUp, Next, Run, Stop, Turn};
pub use options::Options;
pub use report::{Report, Surroundings, closing_line};
pub use scope::Scope;
