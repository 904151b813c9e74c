//! The command line of `pi-todo`.

use lexopt::{Arg, ValueExt};

pub const HELP: &str = "\
Usage: pi-todo [OPTIONS] [SESSION_FILE]

Prints the todo plan of a Pi session: of SESSION_FILE, else of $PI_SESSION_FILE,
else of the newest session of the current folder that has a plan.

Options:
  --json             The plan and its progress as JSON
  --markdown         The plan as a Markdown checklist
  --line             One line for a status bar, from the newest session alone
  --session-dir DIR  Where the sessions are, if not where Pi keeps them
  -h, --help         Print this help
  -V, --version      Print the version

Exits with 1 where there is no plan, and with 2 on a wrong argument.";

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
            Arg::Long("session-dir") => options.session_dir = Some(parser.value()?.string()?),
            Arg::Value(file) if options.file.is_none() => options.file = Some(file.string()?),
            _ => return Err(arg.unexpected()),
        }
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
