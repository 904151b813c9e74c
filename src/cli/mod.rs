//! `pi-todo`, which prints the plan of a session without Pi.

mod arguments;
mod locate;

use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::checklist::{Dialect, checklist_text};
use crate::plan::Plan;
use crate::reply::{PlanData, Progress};
use crate::view::{Canvas, Palette, Tone, outline, widget};
use arguments::{Format, Request};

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

const NO_PLAN: u8 = 1;
const BAD_USAGE: u8 = 2;

pub fn run(invocation: &Invocation) -> Printed {
    let failure = |exit_code, reason: String| Printed {
        stderr: format!("pi-todo: {reason}\n"),
        exit_code,
        ..Printed::default()
    };
    let success = |text: &str| Printed { stdout: format!("{}\n", text.trim_end()), ..Printed::default() };
    let options = match arguments::read(&invocation.args) {
        Ok(Request::Help) => return success(arguments::HELP),
        Ok(Request::Version) => return success(env!("CARGO_PKG_VERSION")),
        Ok(Request::Print(options)) => options,
        Err(error) => return failure(BAD_USAGE, format!("{error}. See pi-todo --help.")),
    };
    match locate::find_plan(&options, invocation) {
        Ok(restored) => {
            let palette = if invocation.has_colour { terminal_colours() } else { Palette::default() };
            let stderr = restored.flaws.iter().map(|flaw| format!("pi-todo: {}\n", flaw.text())).collect();
            Printed { stderr, ..success(&formatted(&restored.plan, options.format, &palette)) }
        }
        Err(reason) => failure(NO_PLAN, reason),
    }
}

fn formatted(plan: &Plan, format: Format, palette: &Palette) -> String {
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
        Format::Markdown => checklist_text(plan, Dialect::Common),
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
