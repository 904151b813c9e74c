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

/// `set -e` would pass over a failed `a && b`, so the status is tested after each line. Blocks are left to `set -e`.
fn stopping_at_failure(command: &str) -> String {
    if command.contains("set +e") {
        return command.to_owned();
    }
    let (mut script, mut unfinished) = (String::new(), String::new());
    let (mut is_block, mut has_long_command) = (false, false);
    for line in command.lines() {
        has_long_command |= !unfinished.is_empty();
        unfinished.extend([line, "\n"]);
        is_block |= has_open_block(&without_quotes(line).0);
        if is_whole(&unfinished) {
            let test = if std::mem::take(&mut is_block) { "" } else { "(exit $?) || exit\n" };
            script.extend([&std::mem::take(&mut unfinished), test]);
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

/// The filter that `command` ends by piping into, if that keeps it from failing.
pub fn hiding_filter(command: &str) -> Option<&'static str> {
    let code = without_quotes(command).0.replace("\\\n", " ").replace("|\n", "| ").replace("|&", "|");
    if code.contains("pipefail") || command.contains("PIPESTATUS") {
        return None;
    }
    let line = code.trim_end().lines().next_back()?;
    let (before, last) = line.trim_end_matches([' ', ';', ')', '}']).rsplit_once('|')?;
    let mut words = last.split(|c: char| c.is_whitespace() || c == '>' || c == ')');
    let program = words.find(|word| !word.is_empty() && !word.contains('=') && !PREFIXES.contains(word))?;
    let program = program.rsplit('/').next()?;
    let is_last_command = !before.ends_with('|') && !last.contains("&&") && !last.contains(';');
    FILTERS.into_iter().find(|filter| *filter == program && is_last_command && !ends_in_substitution(before))
}

/// Whether a `$(` or a `<(` is still open at the end of `code`.
fn ends_in_substitution(code: &str) -> bool {
    let mut open = Vec::new();
    for (at, bracket) in code.match_indices(['(', ')']) {
        if bracket == "(" {
            open.push(code[..at].ends_with(['$', '<']));
        } else {
            open.pop();
        }
    }
    open.contains(&true)
}

/// Whether these lines are a whole command, so that something can be run after them.
fn is_whole(lines: &str) -> bool {
    let (code, has_open_quote) = without_quotes(lines);
    if code.replace("<<<", "").contains("<<") && !code.contains("((") {
        return ends_here_document(lines);
    }
    let is_function_head = code.trim_end().ends_with("()") && !code.contains('=');
    let goes_on = is_function_head || code.matches('(').count() > code.matches(')').count();
    !has_open_quote && !goes_on && !ends_in_operator(&code) && !has_open_block(&code)
}

fn ends_in_operator(code: &str) -> bool {
    code.trim_end().ends_with(['\\', '|', '&'])
}

/// Only a here-document that starts in a command's first line is followed to its end.
fn ends_here_document(lines: &str) -> bool {
    let Some((first, body)) = lines.split_once('\n') else { return false };
    let Some((before, after)) = first.split_once("<<") else { return false };
    let end =
        after.trim_start_matches('-').split_whitespace().next().map(|word| word.trim_matches(['\'', '"']));
    let last = body.lines().next_back().map(|line| line.trim_start_matches('\t'));
    is_whole(before) && !ends_in_operator(after) && end.is_some() && last == end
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
