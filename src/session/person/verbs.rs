//! The subcommands of `/todos`.

use crate::plan::Status;
use crate::text::{Line, clip, listing, nearest};

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Add,
    SetStatus(Status),
    Move,
    Show,
    Edit,
    Check,
    Run,
    Stop,
    Import,
    Export,
    Carry,
    Clear,
    Undo,
    Restore,
}

pub struct Subcommand {
    pub name: &'static str,
    /// As usage shows them, after a space. Those in brackets may be left out.
    pub arguments: &'static str,
    pub meaning: &'static str,
    pub verb: Verb,
}

const fn subcommand(
    name: &'static str,
    arguments: &'static str,
    meaning: &'static str,
    verb: Verb,
) -> Subcommand {
    Subcommand { name, arguments, meaning, verb }
}

pub const SUBCOMMANDS: [Subcommand; 19] = [
    subcommand("add", " TEXT", "Add a task to the current phase", Verb::Add),
    subcommand("start", " ID…", "Mark tasks as in progress", Verb::SetStatus(Status::InProgress)),
    subcommand("done", " ID…", "Mark tasks as completed", Verb::SetStatus(Status::Completed)),
    subcommand("wait", " ID…[: REASON]", "Mark tasks as waiting", Verb::SetStatus(Status::Waiting)),
    subcommand(
        "cancel",
        " ID…",
        "Cancel tasks, but keep them in the list",
        Verb::SetStatus(Status::Cancelled),
    ),
    subcommand("reopen", " ID…", "Set tasks back to pending", Verb::SetStatus(Status::Pending)),
    subcommand("delete", " ID…", "Delete tasks", Verb::SetStatus(Status::Deleted)),
    subcommand("move", " ID before|after|under ID", "Put a task next to another, or under it", Verb::Move),
    subcommand("show", " ID", "Show everything about one task", Verb::Show),
    subcommand("edit", "", "Edit the whole plan as text", Verb::Edit),
    subcommand(
        "check",
        " ID…|all COMMAND|off",
        "Set a command that must pass before the model can complete tasks",
        Verb::Check,
    ),
    subcommand(
        "run",
        " [PHASE|ID…|N] [--max-time 2h] [--max-cost 5] [--fresh]",
        "Keep the agent working until the plan, a phase or some tasks are done",
        Verb::Run,
    ),
    subcommand("stop", "", "End the run", Verb::Stop),
    subcommand(
        "import",
        " [--checks|--no-checks] [--copy] [FILE]",
        "Follow a Markdown task file, and tick its boxes",
        Verb::Import,
    ),
    subcommand(
        "export",
        " [FILE]",
        "Add the plan's tasks to a Markdown file, or to the followed one",
        Verb::Export,
    ),
    subcommand("carry", "", "Bring in an unfinished plan from another session", Verb::Carry),
    subcommand("clear", "", "Remove all tasks from the plan, and leave its files alone", Verb::Clear),
    subcommand("undo", "", "Take back your last edit", Verb::Undo),
    subcommand("restore", "", "Bring back a plan that was cleared or replaced", Verb::Restore),
];

const HOW_TO_NAME: &str = "An ID is a task's number, such as #3, or its label from a file, such as T010. \
    A range is written #2-5 or T010-T020. PHASE is the first words of a heading, and N is how many tasks to complete.";

impl Subcommand {
    pub fn named(word: &str) -> Option<&'static Self> {
        SUBCOMMANDS.iter().find(|subcommand| subcommand.name.eq_ignore_ascii_case(word))
    }

    pub fn usage(&self) -> String {
        format!("{}{}", self.name, self.arguments)
    }

    /// Its usage without the options, since Pi's menu cuts a long label.
    pub fn short_usage(&self) -> String {
        self.usage().split_inclusive(']').map(|part| part.split(" [--").next().unwrap_or(part)).collect()
    }

    /// The options that its usage names.
    pub fn options(&self) -> impl Iterator<Item = &'static str> {
        self.arguments.split([' ', '[', ']', '|']).filter(|word| word.starts_with("--"))
    }

    pub fn takes(&self, arguments: &str) -> bool {
        if arguments.is_empty() {
            self.arguments.is_empty() || self.arguments.starts_with(" [")
        } else {
            !self.arguments.is_empty()
        }
    }
}

pub fn help() -> String {
    let lines =
        SUBCOMMANDS.map(|subcommand| format!("/todos {}: {}", subcommand.usage(), subcommand.meaning));
    format!("/todos: Show the whole plan\n{}\n{HOW_TO_NAME}", lines.join("\n"))
}

pub fn unknown(word: &str) -> String {
    let word = Line::new(&clip(word, 30));
    let names = || SUBCOMMANDS.iter().map(|subcommand| subcommand.name);
    let typo = names().find(|name| strsim::damerau_levenshtein(name, &word) <= 1);
    let hint = match typo.or_else(|| nearest(&word, names().map(|name| (name, name)), 0.5).first().copied()) {
        Some(name) => format!(" Did you mean /todos {name}?"),
        None => String::new(),
    };
    let all = listing(names(), usize::MAX, str::to_owned);
    format!("/todos has no \"{word}\".{hint} Its commands are {all}. /todos help says what each does.")
}

/// The first word, and the rest.
pub fn split_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}
