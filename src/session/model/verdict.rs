//! What a shell tool's result says of a check. A pass needs evidence that the command exited with 0.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::shell::marked_exit_code;
use crate::text::Text;

pub const CHECK_TIMEOUT: Duration = Duration::from_secs(600);
const MAX_OUTPUT_BYTES: usize = 2_000;
/// How Pi's shell tools end the output of a command that failed.
const EXIT_LINE: &str = "Command exited with code ";

/// What the shell tool returned, after other extensions have had their say.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CheckOutcome {
    pub is_error: bool,
    /// Absent where the command did not run to its end, or an extension has replaced the tool or its output.
    pub exit_code: Option<i64>,
    pub text: String,
    pub aborted: bool,
    pub terminate: bool,
}

/// What was seen of a check while it ran.
#[derive(Default)]
pub struct Observed {
    /// What the script prints with its exit code, where the tool is not Pi's own.
    pub marker: Option<String>,
    /// Whether the tool ran at all, and the exit code that it gave then.
    pub ran: bool,
    pub exit_code: Option<i64>,
    pub took: Duration,
}

impl CheckOutcome {
    /// What went wrong, in words that follow "the check". `None` if it passed.
    pub fn failure(&self, observed: &Observed) -> Option<String> {
        let in_text = || self.text.trim_end().rsplit_once(EXIT_LINE)?.1.parse().ok();
        let reported = self.exit_code.or(observed.exit_code).or_else(in_text);
        let exit_code = match &observed.marker {
            Some(marker) => marked_exit_code(&self.text, marker).or(reported.filter(|&code| code != 0)),
            // Pi's own tools return no error only for exit code 0.
            None => reported.or((!self.is_error).then_some(0)),
        };
        let words = match exit_code {
            _ if self.aborted => "was interrupted",
            Some(0) if !self.is_error => return None,
            Some(0) => "exited with 0, but another extension made an error of its result",
            Some(code) => return Some(format!("failed with exit code {code}")),
            None if observed.took >= CHECK_TIMEOUT => "did not end within 10 minutes",
            None if !self.is_error => {
                "returned without an exit code, as a command does that was moved to the background"
            }
            None if observed.ran => "failed",
            None if self.text.starts_with("Tool bash not found") => {
                "could not run, because the bash tool is off"
            }
            None => "was blocked",
        };
        Some(words.into())
    }

    /// The last lines, each marked as quoted so that none can pass for the tool's own words.
    pub fn end_of_output(&self, observed: &Observed) -> String {
        let output =
            self.text.rsplit_once(&format!("\n\n{EXIT_LINE}")).map_or(&*self.text, |(output, _)| output);
        let output = Text::new(tail(output, 4 * MAX_OUTPUT_BYTES));
        let is_marker = |line: &str| observed.marker.as_ref().is_some_and(|marker| line.contains(marker));
        let mut quoted = String::new();
        for line in output.lines().rev().filter(|line| !line.is_empty() && !is_marker(line)) {
            let Some(bytes_left) = MAX_OUTPUT_BYTES.checked_sub(quoted.len() + "> \n".len()) else { break };
            if line.len() > bytes_left && !quoted.is_empty() {
                break;
            }
            quoted.insert_str(0, &format!("> {}\n", tail(line, bytes_left)));
        }
        quoted
    }
}

fn tail(text: &str, max_bytes: usize) -> &str {
    let start = (text.len().saturating_sub(max_bytes)..).find(|&at| text.is_char_boundary(at));
    &text[start.unwrap_or(text.len())..]
}
