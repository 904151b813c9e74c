//! `pi-todo`, which prints the plan of a session or a task file without Pi.

mod arguments;
mod locate;
mod source;

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::checklist::checklist_text;
use crate::reply::{PlanData, Progress};
use crate::view::{Canvas, Palette, Tone, outline, widget};
use arguments::{Format, Request};
use source::Source;

/// What the command was started with.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Invocation {
    pub args: Vec<String>,
    pub cwd: PathBuf,
    pub home: PathBuf,
    pub session_file_variable: Option<String>,
    pub session_dir_variable: Option<String>,
    pub agent_dir_variable: Option<String>,
    /// Whether the output goes to a terminal that takes colour.
    pub has_colour: bool,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: u8,
}

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;

impl Printed {
    fn of(text: &str) -> Self {
        Self { stdout: format!("{}\n", text.trim_end()), ..Self::default() }
    }

    fn warn(&mut self, text: &str) {
        self.stderr += &format!("pi-todo: {text}\n");
    }

    fn fail(mut self, exit_code: u8, reason: &str) -> Self {
        self.warn(reason);
        Self { exit_code, ..self }
    }
}

pub fn run(invocation: &Invocation) -> Printed {
    let options = match arguments::read(&invocation.args) {
        Ok(Request::Help) => return Printed::of(arguments::HELP),
        Ok(Request::Version) => return Printed::of(env!("CARGO_PKG_VERSION")),
        Ok(Request::Print(options)) => options,
        Err(error) => return Printed::default().fail(BAD_USAGE, &format!("{error}. See pi-todo --help.")),
    };
    let source = match locate::find_plan(&options, invocation) {
        Ok(source) => source,
        Err(reason) => return Printed::default().fail(FAILED, &reason),
    };

    let palette = if invocation.has_colour { terminal_colours() } else { Palette::default() };
    let mut printed = match options.format {
        Format::Text if options.finished => Printed::default(),
        format => Printed::of(&formatted(&source, format, &palette)),
    };
    for warning in &source.warnings {
        printed.warn(warning);
    }
    if options.finished
        && let Err(reason) = source.expect_finished()
    {
        return printed.fail(FAILED, &reason);
    }
    printed
}

fn formatted(Source { plan, dialect, .. }: &Source, format: Format, palette: &Palette) -> String {
    #[derive(Serialize)]
    struct WithProgress<'a> {
        #[serde(flatten)]
        plan: PlanData<'a>,
        progress: Progress,
    }
    const STATUS_BAR_WIDTH: usize = 80;
    match format {
        Format::Text => outline::draw(plan, Canvas::unbounded(palette)),
        Format::Line => {
            widget::draw_status(plan, Canvas { width: STATUS_BAR_WIDTH, ..Canvas::unbounded(palette) })
        }
        Format::Markdown => checklist_text(plan, *dialect),
        Format::Json => {
            serde_json::to_string_pretty(&WithProgress { plan: plan.into(), progress: plan.into() })
                .unwrap_or_default()
        }
    }
}

fn terminal_colours() -> Palette {
    let codes = [
        (Tone::Title, "1"),
        (Tone::Accent, "36"),
        (Tone::Dim, "2"),
        (Tone::Success, "32"),
        (Tone::Warning, "33"),
        (Tone::Struck, "2;9"),
    ];
    BTreeMap::from(codes.map(|(tone, code)| (tone, (format!("\x1b[{code}m"), "\x1b[0m".to_owned())))).into()
}
