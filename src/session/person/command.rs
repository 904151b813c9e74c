//! `/todos`: from the line that was typed to what it does.

use super::verbs::{self, Subcommand, Verb, split_word};
use super::{Answer, CommandError};
use crate::call::{Action, Call, Edit, Fields, Links, NO_CHECK};
use crate::change::{leading_tasks, names_tasks, task_by_id};
use crate::limits::{MAX_NOTE_CHARS, MAX_TEXT_CHARS, bounded_text};
use crate::plan::{Plan, Status, TaskId};
use crate::refusal::Refusal;
use crate::run::{Options, Scope};
use crate::session::{Host, Level, Mode, Session};
use crate::summary::describe;
use crate::text::Text;
use crate::view::{Canvas, Palette, outline, task_in_full};

impl Session {
    pub fn command(&mut self, line: &str, is_tool_active: bool, host: &impl Host) -> Answer {
        self.sync(host);
        let outcome = self.dispatch(line.trim(), is_tool_active, host);
        self.conclude(outcome)
    }

    pub(super) fn conclude(&mut self, outcome: Result<Answer, CommandError>) -> Answer {
        outcome.unwrap_or_else(|CommandError(reason)| {
            self.effects.tell(Level::Error, reason);
            self.fail_job();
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
            Verb::SetStatus(Status::Waiting) => {
                self.edit_by_call(&wait_call(rest, usage(), self.plan())?, host)?
            }
            Verb::SetStatus(status) => {
                self.edit_by_call(&status_call(subcommand, status, rest, self.plan())?, host)?
            }
            Verb::Move => self.edit_by_call(&move_call(rest, self.plan())?.ok_or_else(usage)?, host)?,
            Verb::Check => self.check(rest, usage(), host)?,
            Verb::Clear => self.edit_by_call(&Call::of(Action::Clear), host)?,
            Verb::Undo => self.undo(host)?,
            Verb::Show => self.shown_task(one_task(rest, self.plan())?.ok_or_else(usage)?)?,
            Verb::Run => return self.run_command(rest, is_tool_active, host),
            Verb::Stop if !self.is_run_on() => "No run is on.".into(),
            Verb::Stop => {
                self.stop_run(host);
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

    fn check(
        &mut self,
        arguments: &str,
        usage: CommandError,
        host: &impl Host,
    ) -> Result<String, CommandError> {
        match (split_word(arguments), leading_tasks(arguments, self.plan())?) {
            (("all", command), _) if !command.is_empty() => {
                self.set_list_check(check_fields(command)?.check, host)
            }
            (_, (ids, command)) if !ids.is_empty() && !command.is_empty() => {
                self.edit_by_call(&same_for_each(ids, &check_fields(command)?), host)
            }
            _ => Err(usage),
        }
    }

    fn set_list_check(&mut self, given: Text, host: &impl Host) -> Result<String, CommandError> {
        let command = if Fields::removes_check(&given) { Text::default() } else { given };
        if command.is_empty() && self.plan().list_check().is_empty() {
            return Ok(format!("The list has no check. /todos check ID {NO_CHECK} removes a task's own."));
        }
        Refusal::unless_able_to_fail(&command)?;
        let delta = self.edit(
            |draft| {
                draft.set_list_check(command);
                Ok(())
            },
            host,
        )?;
        let text = describe(self.plan(), &delta);
        Ok(self.keep_for_undo(delta, text))
    }

    pub(super) fn run_command(
        &mut self,
        arguments: &str,
        is_tool_active: bool,
        host: &impl Host,
    ) -> Result<Answer, CommandError> {
        if self.is_run_on() {
            return Err("A run is already on. /todos stop ends it.".into());
        }
        if self.person.has_failed {
            return Err("The run was not started, because an earlier /todos command failed.".into());
        }
        let mut options = Options::read(arguments)?;
        if self.plan().tasks().next().is_none() {
            return Err("There is no plan to run. /todos import reads one from a file.".into());
        }
        let scope = Scope::read(&mut options, self.plan())?;
        if !is_tool_active {
            return Err("The todo tool is switched off, so the model could not follow the plan.".into());
        }
        let message = self.start_run(options, scope, host)?;
        // An unattended job may need its closing message even if there was nothing to do.
        if !self.is_run_on() && self.host_info.mode.has_someone_to_ask() {
            return Ok(Answer::Done);
        }
        if self.is_run_on() && message.is_none() {
            self.effects.tell(Level::Info, "The run is on. It takes over when the agent next stops.".into());
        }
        Ok(Answer::Run { message })
    }
}

fn same_for_each(ids: Vec<TaskId>, fields: &Fields) -> Call {
    Call::transition(ids.into_iter().map(|id| Edit::of(id, fields.clone())).collect())
}

/// `None` unless all of `text` names tasks.
fn tasks(text: &str, plan: &Plan) -> Result<Option<Vec<TaskId>>, CommandError> {
    let (ids, rest) = leading_tasks(text, plan)?;
    Ok(Some(ids).filter(|ids| !ids.is_empty() && rest.is_empty()))
}

fn one_task(text: &str, plan: &Plan) -> Result<Option<TaskId>, CommandError> {
    Ok(tasks(text, plan)?.filter(|ids| ids.len() == 1).map(|ids| ids[0]))
}

fn status_call(
    subcommand: &Subcommand,
    status: Status,
    arguments: &str,
    plan: &Plan,
) -> Result<Call, CommandError> {
    let ids = tasks(arguments, plan)?.ok_or_else(|| {
        format!("/todos {0} takes ids or labels, such as: /todos {0} 2 5-7 T010", subcommand.name)
    })?;
    Ok(same_for_each(ids, &Fields::status(status)))
}

/// A colon may end the ids, and must where the reason could start with a number.
fn wait_call(arguments: &str, usage: CommandError, plan: &Plan) -> Result<Call, CommandError> {
    if let Some((named, reason)) = arguments.split_once(':')
        && named.split([' ', ',']).all(|word| word.is_empty() || names_tasks(word))
        && let Some(ids) = tasks(named, plan)?
    {
        return Ok(same_for_each(ids, &waiting_fields(reason)?));
    }
    let (ids, reason) = leading_tasks(arguments, plan)?;
    if ids.is_empty() {
        return Err(usage);
    }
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

fn move_call(arguments: &str, plan: &Plan) -> Result<Option<Call>, CommandError> {
    let words: Vec<&str> = arguments.split_whitespace().collect();
    let [task, side, anchor] = words[..] else { return Ok(None) };
    let (Some(id), anchor @ Some(_)) = (one_task(task, plan)?, one_task(anchor, plan)?) else {
        return Ok(None);
    };
    let by_id = match side.to_lowercase().as_str() {
        "before" => Links { before: anchor, ..Links::default() },
        "after" => Links { after: anchor, ..Links::default() },
        "under" => Links { parent: anchor, ..Links::default() },
        _ => return Ok(None),
    };
    Ok(Some(same_for_each(vec![id], &Fields { by_id, ..Fields::default() })))
}
