//! The command line of `pi-todo`.

use lexopt::{Arg, ValueExt};

pub const HELP: &str = "\
Usage: pi-todo [OPTIONS] [FILE]

Prints the todo plan in FILE, which is a Markdown task file or a Pi session.
With no FILE it reads the session in $PI_SESSION_FILE, or else the newest
session of the current folder that has a plan. It never writes or runs anything.

Options:
  --json             The plan and its progress as JSON
  --markdown         The plan as a Markdown checklist
  --line             One line for a status bar, from the newest session alone
  --finished         Exit with 0 only if no work is open, and otherwise say why
  --session-dir DIR  Where the sessions are, if not where Pi keeps them
  -h, --help         Print this help
  -V, --version      Print the version

Exits with 1 where there is no plan or --finished fails, and with 2 on a wrong
argument.";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Line,
}

#[derive(Default)]
pub struct Options {
    pub format: Format,
    /// Whether the exit code is to say if the work is finished.
    pub finished: bool,
    pub file: Option<String>,
    pub session_dir: Option<String>,
}

pub enum Request {
    Help,
    Version,
    Print(Options),
}

pub fn read(args: &[String]) -> Result<Request, lexopt::Error> {
    let mut options = Options::default();
    let mut parser = lexopt::Parser::from_args(args);
    while let Some(arg) = parser.next()? {
        match arg {
            Arg::Short('h') | Arg::Long("help") => return Ok(Request::Help),
            Arg::Short('V' | 'v') | Arg::Long("version") => return Ok(Request::Version),
            Arg::Long("json") => options.choose(Format::Json)?,
            Arg::Long("markdown") => options.choose(Format::Markdown)?,
            Arg::Long("line") => options.choose(Format::Line)?,
            Arg::Long("finished") => options.finished = true,
            Arg::Long("session-dir") => options.session_dir = Some(parser.value()?.string()?),
            Arg::Value(file) if options.file.is_none() => options.file = Some(file.string()?),
            _ => return Err(arg.unexpected()),
        }
    }
    // A script with an unset variable must not get the answer for some session instead.
    if options.finished && options.file.as_deref() == Some("") {
        return Err("the name of the file is empty".into());
    }
    Ok(Request::Print(options))
}

impl Options {
    fn choose(&mut self, format: Format) -> Result<(), lexopt::Error> {
        if self.format != Format::Text && self.format != format {
            return Err("give only one of --json, --markdown and --line".into());
        }
        self.format = format;
        Ok(())
    }
}
