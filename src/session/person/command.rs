//! `/todos`: from the line that was typed to what it does.

use super::verbs::{self, Subcommand, Verb, split_word};
use super::{Answer, CommandError};
use crate::call::{Action, Call, Edit, Fields, Links};
use crate::change::task_by_id;
use crate::limits::{MAX_NOTE_CHARS, MAX_TEXT_CHARS, bounded_text};
use crate::plan::{Status, TaskId};
use crate::session::run::{Ending, why_stuck};
use crate::session::{Host, Level, Mode, Session};
use crate::view::{Canvas, Palette, outline, task_in_full};

impl Session {
    pub fn command(&mut self, line: &str, is_tool_active: bool, host: &impl Host) -> Answer {
        let outcome = self.dispatch(line.trim(), is_tool_active, host);
        self.conclude(outcome)
    }

    pub(super) fn conclude(&mut self, outcome: Result<Answer, CommandError>) -> Answer {
        outcome.unwrap_or_else(|CommandError(reason)| {
            self.effects.tell(Level::Error, reason);
            self.effects.failed |= !self.host_info.mode.has_someone_to_ask();
            Answer::Done
        })
    }

    /// Ends a command by telling the person `text`.
    pub(super) fn say(&mut self, text: String) -> Result<Answer, CommandError> {
        self.effects.tell(Level::Info, text);
        Ok(Answer::Done)
    }

    fn dispatch(
        &mut self,
        line: &str,
        is_tool_active: bool,
        host: &impl Host,
    ) -> Result<Answer, CommandError> {
        match line {
            "" | "list" | "show" | "view" if self.host_info.mode == Mode::Tui => {
                return Ok(self.open_panel());
            }
            "" | "list" | "show" | "view" => return self.say(self.printed()),
            "help" => return self.say(verbs::help()),
            _ => {}
        }
        let (word, rest) = split_word(line);
        let subcommand = Subcommand::named(word).ok_or_else(|| CommandError(verbs::unknown(word)))?;
        let usage = || CommandError(format!("Usage: /todos {}", subcommand.usage()));
        if !subcommand.takes(rest) {
            return Err(usage());
        }
        let done = match subcommand.verb {
            Verb::Add => self.add(rest, None, host)?,
            Verb::SetStatus(Status::Waiting) => self.edit_by_call(&wait_call(rest, usage())?, host)?,
            Verb::SetStatus(status) => self.edit_by_call(&status_call(subcommand, status, rest)?, host)?,
            Verb::Move => self.edit_by_call(&move_call(rest).ok_or_else(usage)?, host)?,
            Verb::Check => self.edit_by_call(&self.check_call(rest, usage())?, host)?,
            Verb::Clear => self.edit_by_call(&Call::of(Action::Clear), host)?,
            Verb::Undo => self.undo(host)?,
            Verb::Show => self.shown_task(TaskId::parse(rest).ok_or_else(usage)?)?,
            Verb::Run if rest.is_empty() => return self.run_command(None, is_tool_active),
            Verb::Run => {
                let limit = rest.parse().ok().filter(|&limit| limit > 0).ok_or_else(usage)?;
                return self.run_command(Some(limit), is_tool_active);
            }
            Verb::Stop if self.run.is_none() => "No run is on.".into(),
            Verb::Stop => {
                self.end_run(Ending::PersonStopped);
                return Ok(Answer::Done);
            }
            Verb::Edit => return self.open_editor(),
            Verb::Import => return self.import(rest, host),
            Verb::Export => return self.export(rest, host),
            Verb::Carry => return self.carry(host),
            Verb::Restore => return self.restore(host),
        };
        self.say(done)
    }

    fn printed(&self) -> String {
        if self.plan().overall().live() == 0 {
            return "No tasks yet. /todos add TEXT adds one, and /todos import reads a file.".into();
        }
        outline::draw(self.plan(), Canvas::unbounded(&Palette::default()))
    }

    fn shown_task(&mut self, id: TaskId) -> Result<String, CommandError> {
        let plan = self.ledger.reader();
        Ok(task_in_full(&plan, Canvas::unbounded(&Palette::default()), task_by_id(&plan, id)?))
    }

    fn check_call(&self, arguments: &str, usage: CommandError) -> Result<Call, CommandError> {
        let (ids, command) = match (split_word(arguments), verbs::leading_ids(arguments)) {
            (("all", command), _) => (self.plan().open_tasks().map(|task| task.id).collect(), command),
            (_, Some(ids_and_command)) => ids_and_command,
            (_, None) => return Err(usage),
        };
        if ids.is_empty() {
            return Err("No task is open.".into());
        }
        if command.is_empty() {
            return Err(usage);
        }
        Ok(same_for_each(ids, &check_fields(command)?))
    }

    fn run_command(&mut self, limit: Option<usize>, is_tool_active: bool) -> Result<Answer, CommandError> {
        let plan = self.plan();
        if self.run.is_some() {
            return Err("A run is already on. /todos stop ends it.".into());
        }
        if plan.overall().live() == 0 {
            return Err("There is no plan to run. /todos import reads one from a file.".into());
        }
        if plan.progress().open() == 0 {
            return self.say("Nothing to run: no task is open.".into());
        }
        if plan.next_task().is_none() {
            return Err(CommandError(format!("Nothing can run: {}.", why_stuck(plan))));
        }
        if !is_tool_active {
            return Err("The todo tool is switched off, so the model could not follow the plan.".into());
        }
        match self.start_run(limit) {
            Some(message) => Ok(Answer::Run { message }),
            None => self.say("The run is on. It takes over when the agent next stops.".into()),
        }
    }
}

fn same_for_each(ids: Vec<TaskId>, fields: &Fields) -> Call {
    Call::transition(ids.into_iter().map(|id| Edit::of(id, fields.clone())).collect())
}

fn status_call(subcommand: &Subcommand, status: Status, arguments: &str) -> Result<Call, CommandError> {
    match verbs::ids(arguments) {
        Some(ids) => Ok(same_for_each(ids, &Fields::status(status))),
        None => {
            Err(CommandError(format!("/todos {0} takes ids, such as: /todos {0} 2 5-7", subcommand.name)))
        }
    }
}

/// A colon may end the ids, and must where the reason could start with a number.
fn wait_call(arguments: &str, usage: CommandError) -> Result<Call, CommandError> {
    if let Some((ids, reason)) = arguments.split_once(':')
        && let Some(ids) = verbs::ids(ids)
    {
        return Ok(same_for_each(ids, &waiting_fields(reason)?));
    }
    let (ids, reason) = verbs::leading_ids(arguments).ok_or(usage)?;
    if ids.len() > 1 && !reason.is_empty() {
        return Err("Put a colon between the ids and the reason, such as: /todos wait 2: 3 days".into());
    }
    Ok(same_for_each(ids, &waiting_fields(reason)?))
}

pub(super) fn waiting_fields(reason: &str) -> Result<Fields, CommandError> {
    let note = bounded_text(reason.trim(), MAX_NOTE_CHARS)
        .map_err(|limit| CommandError(format!("The reason {limit}.")))?;
    Ok(Fields { note, ..Fields::status(Status::Waiting) })
}

/// Backticks or quotes around a whole command are not meant for the shell, unless they hold a program's path.
fn unquoted(command: &str) -> &str {
    for quote in ['`', '"', '\''] {
        let Some(inside) = command.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote)) else {
            continue;
        };
        let is_path = quote != '`' && split_word(inside).0.contains(['/', '\\']);
        if !inside.contains(quote) && !is_path {
            return inside;
        }
    }
    command
}

pub(super) fn check_fields(command: &str) -> Result<Fields, CommandError> {
    let check = bounded_text(unquoted(command), MAX_TEXT_CHARS)
        .map_err(|limit| CommandError(format!("The command {limit}.")))?;
    Ok(Fields { check, ..Fields::default() })
}

fn move_call(arguments: &str) -> Option<Call> {
    let words: Vec<&str> = arguments.split_whitespace().collect();
    let [id, side, anchor] = words[..] else { return None };
    let anchor = Some(TaskId::parse(anchor)?);
    let by_id = match side.to_lowercase().as_str() {
        "before" => Links { before: anchor, ..Links::default() },
        "after" => Links { after: anchor, ..Links::default() },
        _ => return None,
    };
    Some(same_for_each(vec![TaskId::parse(id)?], &Fields { by_id, ..Fields::default() }))
}
