//! Check commands as a shell reads them: which cannot fail, and what is run so that a failure shows.

/// These succeed whatever is piped into them.
const FILTERS: [&str; 4] = ["tail", "head", "tee", "cat"];
/// These run the command that follows them.
const PREFIXES: [&str; 3] = ["sudo", "env", "command"];
/// The words that start a compound command, those that end one, and those after which a command may start.
const OPENERS: [&str; 6] = ["if", "for", "while", "until", "case", "select"];
const CLOSERS: [&str; 3] = ["fi", "done", "esac"];
const JOINERS: [&str; 6] = ["then", "else", "elif", "do", "!", "{"];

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
        let script = if command.contains('\n') { stopping_at_failure(command) } else { command.to_owned() };
        match marker {
            Some(marker) => format!("(\n{script}\n); s=$?; printf '\\n{marker}:%s\\n' $s; exit $s"),
            None => script,
        }
    }
}

/// `set -e` alone would pass over a failed `a && b`, so the status is also tested after each whole command.
fn stopping_at_failure(command: &str) -> String {
    let (mut script, mut unfinished) = (String::new(), String::new());
    let mut has_long_command = false;
    for line in command.lines() {
        has_long_command |= !unfinished.is_empty();
        unfinished.extend([line, "\n"]);
        if is_whole(&unfinished) {
            script.extend([&std::mem::take(&mut unfinished), "(exit $?) || exit\n"]);
        }
    }
    [if has_long_command { "set -e\n" } else { "" }, &script, &unfinished].concat()
}

fn powershell_script(command: &str, marker: Option<&str>) -> String {
    let print =
        |code: u8| marker.map(|marker| format!("Write-Output ('{marker}:' + {code}); ")).unwrap_or_default();
    let stop_on_failure = format!("if (-not $?) {{ {}exit 1 }}\n", print(1));
    if !command.contains('\n') && marker.is_none() {
        command.to_owned()
    } else if command.lines().all(|line| is_whole(line) && !line.ends_with(['`', ','])) {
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
    let code = without_quotes(command).0.replace("\\\n", " ").replace("|\n", "| ").replace("|&", "|");
    if code.contains("pipefail") || command.contains("PIPESTATUS") {
        return None;
    }
    code.lines().find_map(|line| {
        let (before, last) = line.trim_end_matches([' ', ';', ')', '}']).rsplit_once('|')?;
        let program = last
            .split(|c: char| c.is_whitespace() || c == '>' || c == ')')
            .find(|word| !word.is_empty() && !word.contains('=') && !PREFIXES.contains(word))?
            .rsplit('/')
            .next()?;
        let is_last_command = !before.ends_with('|') && !last.contains("&&") && !last.contains(';');
        let is_substituted = ["$(", "<("]
            .iter()
            .any(|start| before.rsplit_once(start).is_some_and(|(_, inside)| !inside.contains(')')));
        FILTERS.into_iter().find(|filter| *filter == program && is_last_command && !is_substituted)
    })
}

/// Whether these lines are a whole command, so that something can be run after them.
fn is_whole(lines: &str) -> bool {
    let (code, has_open_quote) = without_quotes(lines);
    if code.replace("<<<", "").contains("<<") {
        return ends_here_document(lines);
    }
    let goes_on =
        code.trim_end().ends_with(['\\', '|', '&']) || code.matches('(').count() > code.matches(')').count();
    !has_open_quote && !goes_on && !has_open_block(&code)
}

/// Only a here-document that starts in a command's first line is followed to its end.
fn ends_here_document(lines: &str) -> bool {
    let Some((first, body)) = lines.split_once('\n') else { return false };
    let Some((before, after)) = first.split_once("<<") else { return false };
    let end =
        after.trim_start_matches('-').split_whitespace().next().map(|word| word.trim_matches(['\'', '"']));
    is_whole(before) && end.is_some() && body.lines().next_back() == end
}

fn has_open_block(code: &str) -> bool {
    let words = || code.split([' ', '\t', '\n', ';', ')']);
    let (mut opened, mut closed) =
        (words().filter(|&word| word == "{").count(), words().filter(|&word| word == "}").count());
    // A keyword counts only where a command starts, so `echo done` closes nothing.
    for command in code.split(['\n', ';', '&', '|', '(', ')']) {
        for word in command.split_whitespace().filter(|word| !JOINERS.contains(word)) {
            closed += usize::from(CLOSERS.contains(&word));
            if !OPENERS.contains(&word) {
                break;
            }
            opened += 1;
        }
    }
    opened > closed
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
