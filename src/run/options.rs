//! The arguments of `/todos run`.

use std::time::Duration;

use lexopt::{Arg, ValueExt};

use crate::time::parse_duration;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Each option with its value, for the command that goes on.
    pub flags: Vec<String>,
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
        let mut options = Self::default();
        let mut words = Vec::new();
        let mut parser = lexopt::Parser::from_args(typed.split_whitespace());
        while let Some(argument) = parser.next().map_err(|error| format!("/todos run: {error}."))? {
            match argument {
                Arg::Value(word) => words.push(word.string().unwrap_or_default()),
                Arg::Long("fresh") => {
                    options.fresh = true;
                    options.flags.push("--fresh".into());
                }
                Arg::Long("max-time") => {
                    let time = parse_duration(&options.value_of("--max-time", &mut parser))
                        .filter(|time| !time.is_zero());
                    options.max_time = Some(time.ok_or("--max-time takes a time such as 90s, 30m or 2h.")?);
                }
                Arg::Long("max-cost") => {
                    let dollars = options
                        .value_of("--max-cost", &mut parser)
                        .trim_start_matches('$')
                        .parse::<f64>()
                        .ok();
                    let dollars = dollars.filter(|dollars| dollars.is_finite() && *dollars > 0.0);
                    options.max_cost =
                        Some(dollars.ok_or("--max-cost takes an amount of dollars, such as 5 or 0.50.")?);
                }
                Arg::Long("max-tasks") => {
                    let tasks =
                        options.value_of("--max-tasks", &mut parser).parse().ok().filter(|&tasks| tasks > 0);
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

    /// The value that follows `flag`, which is empty if there is none.
    fn value_of(&mut self, flag: &str, parser: &mut lexopt::Parser) -> String {
        let value = parser.value().and_then(ValueExt::string).unwrap_or_default();
        self.flags.push(format!("{flag} {value}"));
        value
    }
}
