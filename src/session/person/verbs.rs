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
    subcommand("add", " TEXT", "Add a task", Verb::Add),
    subcommand("start", " ID…", "Mark tasks as in progress", Verb::SetStatus(Status::InProgress)),
    subcommand("done", " ID…", "Mark tasks as completed", Verb::SetStatus(Status::Completed)),
    subcommand("wait", " ID…[: REASON]", "Mark tasks as waiting", Verb::SetStatus(Status::Waiting)),
    subcommand("cancel", " ID…", "Cancel tasks", Verb::SetStatus(Status::Cancelled)),
    subcommand("reopen", " ID…", "Set tasks back to pending", Verb::SetStatus(Status::Pending)),
    subcommand("delete", " ID…", "Delete tasks", Verb::SetStatus(Status::Deleted)),
    subcommand("move", " ID before|after|under ID", "Put a task next to another, or under it", Verb::Move),
    subcommand("show", " ID", "Show all of one task", Verb::Show),
    subcommand("edit", "", "Edit the whole plan as text", Verb::Edit),
    subcommand("check", " ID…|all COMMAND|off", "Set the command that proves tasks done", Verb::Check),
    subcommand(
        "run",
        " [PHASE|ID…|N] [--max-time 2h] [--max-cost 5] [--fresh]",
        "Keep the agent going until that work is done",
        Verb::Run,
    ),
    subcommand("stop", "", "End the run", Verb::Stop),
    subcommand(
        "import",
        " [--checks|--no-checks] [--copy] [FILE]",
        "Follow a Markdown task file, and tick its boxes",
        Verb::Import,
    ),
    subcommand("export", " [FILE]", "Write the plan to a new checklist, or add to one", Verb::Export),
    subcommand("carry", "", "Bring in an unfinished plan from another session", Verb::Carry),
    subcommand("clear", "", "Drop the whole plan", Verb::Clear),
    subcommand("undo", "", "Take back your last edit", Verb::Undo),
    subcommand("restore", "", "Bring back a plan that was replaced", Verb::Restore),
];

impl Subcommand {
    pub fn named(word: &str) -> Option<&'static Self> {
        SUBCOMMANDS.iter().find(|subcommand| subcommand.name.eq_ignore_ascii_case(word))
    }

    pub fn usage(&self) -> String {
        format!("{}{}", self.name, self.arguments)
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
    SUBCOMMANDS.map(|subcommand| format!("/todos {}: {}", subcommand.usage(), subcommand.meaning)).join("\n")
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
    format!("/todos has no \"{word}\".{hint} It takes: {all}. /todos help says what each does.")
}

/// The first word, and the rest.
pub fn split_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}
