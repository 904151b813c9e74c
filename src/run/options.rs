//! The arguments of `/todos run`.

use std::time::Duration;

use lexopt::{Arg, ValueExt};

use crate::time::parse_duration;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// All the arguments as they were typed, for the command that goes on.
    pub typed: String,
    /// The phase or the tasks. Empty for the whole plan.
    pub what: String,
    pub max_tasks: Option<usize>,
    pub max_time: Option<Duration>,
    /// In dollars.
    pub max_cost: Option<f64>,
    pub fresh: bool,
}

impl Options {
    /// `Err` says what is wrong.
    pub fn read(typed: &str) -> Result<Self, String> {
        let mut options = Self { typed: typed.into(), ..Self::default() };
        let mut words = Vec::new();
        let mut parser = lexopt::Parser::from_args(typed.split_whitespace());
        while let Some(argument) = parser.next().map_err(|error| format!("/todos run: {error}."))? {
            match argument {
                Arg::Value(word) => words.push(word.string().unwrap_or_default()),
                Arg::Long("fresh") => options.fresh = true,
                Arg::Long("max-time") => {
                    let time = value(&mut parser, parse_duration).filter(|time| !time.is_zero());
                    options.max_time = Some(time.ok_or("--max-time takes a time such as 90s, 30m or 2h.")?);
                }
                Arg::Long("max-cost") => {
                    let dollars = value(&mut parser, |text| text.trim_start_matches('$').parse::<f64>().ok());
                    let dollars = dollars.filter(|dollars| dollars.is_finite() && *dollars > 0.0);
                    options.max_cost =
                        Some(dollars.ok_or("--max-cost takes an amount of dollars, such as 5 or 0.50.")?);
                }
                Arg::Long("max-tasks") => {
                    let tasks = value(&mut parser, |text| text.parse().ok()).filter(|&tasks| tasks > 0);
                    options.max_tasks = Some(tasks.ok_or("--max-tasks takes a number of tasks, such as 3.")?);
                }
                other => {
                    let takes = "It takes --max-time, --max-cost, --max-tasks and --fresh.";
                    return Err(format!("/todos run: {}. {takes}", other.unexpected()));
                }
            }
        }
        options.what = words.join(" ");
        Ok(options)
    }
}

fn value<T>(parser: &mut lexopt::Parser, read: impl Fn(&str) -> Option<T>) -> Option<T> {
    read(parser.value().ok()?.to_str()?)
}
