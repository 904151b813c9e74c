//! Check commands as a shell reads them: which cannot fail, and what is run so that a failure shows.

/// These succeed whatever is piped into them.
const FILTERS: [&str; 4] = ["tail", "head", "tee", "cat"];
/// A line with one of these as a word is part of a larger command.
const KEYWORDS: [&str; 14] =
    ["if", "then", "else", "fi", "for", "while", "until", "do", "done", "case", "esac", "function", "{", "}"];

/// The tool that runs a check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shell {
    Bash,
    Powershell,
}

impl Shell {
    pub fn tool(self) -> &'static str {
        if self == Self::Powershell { "powershell" } else { "bash" }
    }

    /// What the tool is to run for `command`. With a `marker`, the script ends by printing that and the exit code.
    pub fn script(self, command: &str, marker: Option<&str>) -> String {
        if self == Self::Powershell {
            return powershell_script(command, marker);
        }
        let script = if !command.contains('\n') {
            command.to_owned()
        } else if command.lines().all(stands_alone) {
            // `set -e` would pass over a failed `a && b`.
            command.lines().flat_map(|line| [line, "\n", "(exit $?) || exit\n"]).collect()
        } else {
            format!("set -e\n{command}")
        };
        match marker {
            Some(marker) => format!("(\n{script}\n); s=$?; printf '\\n{marker}:%s\\n' $s; exit $s"),
            None => script,
        }
    }
}

fn powershell_script(command: &str, marker: Option<&str>) -> String {
    let print =
        |code: u8| marker.map(|marker| format!("Write-Output ('{marker}:' + {code}); ")).unwrap_or_default();
    let stop_on_failure = format!("if (-not $?) {{ {}exit 1 }}\n", print(1));
    if !command.contains('\n') && marker.is_none() {
        command.to_owned()
    } else if command.lines().all(|line| stands_alone(line) && !line.ends_with(['`', ','])) {
        command.lines().flat_map(|line| [line, "\n", &stop_on_failure]).collect::<String>() + &print(0)
    } else {
        format!(
            "$ErrorActionPreference = 'Stop'; $PSNativeCommandUseErrorActionPreference = $true\n{command}\n{stop_on_failure}{}",
            print(0)
        )
    }
}

/// The exit code that a script printed after `marker`.
pub fn marked_exit_code(output: &str, marker: &str) -> Option<i64> {
    output.lines().rev().find_map(|line| line.trim().strip_prefix(marker)?.strip_prefix(':')?.parse().ok())
}

/// The filter that a line of `command` ends by piping into, if that keeps the line from ever failing.
pub fn hiding_filter(command: &str) -> Option<&'static str> {
    if command.contains("pipefail") || command.contains("PIPESTATUS") {
        return None;
    }
    let code = without_quotes(command).0.replace("\\\n", " ").replace("|\n", "| ").replace("|&", "|");
    code.lines().find_map(|line| {
        let (before, last) = line.trim_end_matches([' ', ';', ')', '}']).rsplit_once('|')?;
        let program = last
            .split(|c: char| c.is_whitespace() || c == '>')
            .find(|word| !word.is_empty())?
            .rsplit('/')
            .next()?;
        let is_last_command = !before.ends_with('|') && !last.contains("&&") && !last.contains(';');
        let is_substituted = ["$(", "<("]
            .iter()
            .any(|start| before.rsplit_once(start).is_some_and(|(_, inside)| !inside.contains(')')));
        FILTERS.into_iter().find(|filter| *filter == program && is_last_command && !is_substituted)
    })
}

/// Whether the line is a whole command, so that something can be run after it.
fn stands_alone(line: &str) -> bool {
    let (code, has_open_quote) = without_quotes(line);
    let goes_on =
        code.trim_end().ends_with(['\\', '|', '&']) || code.matches('(').count() != code.matches(')').count();
    let is_part = code.contains("<<") || code.split([' ', '\t', ';']).any(|word| KEYWORDS.contains(&word));
    !has_open_quote && !goes_on && !is_part
}

/// `text` without what is quoted, escaped or a comment, and whether a quote is left open.
fn without_quotes(text: &str) -> (String, bool) {
    let mut code = String::new();
    let mut closer: Option<char> = None;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (closer, c) {
            (None | Some('"'), '\\') if chars.next_if(|&next| next != '\n').is_some() => {}
            (Some('\n'), '\n') => {
                closer = None;
                code.push(c);
            }
            (Some(end), _) => closer = Some(end).filter(|&end| end != c),
            (None, '"' | '\'' | '`') => {
                closer = Some(c);
                code.push('_');
            }
            (None, '#') if code.is_empty() || code.ends_with(char::is_whitespace) => closer = Some('\n'),
            (None, _) => code.push(c),
        }
    }
    (code, closer.is_some_and(|end| end != '\n'))
}
