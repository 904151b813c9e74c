//! Questions to the person. A command that asks one is kept here until the reply comes.

use std::path::PathBuf;

use super::editor::OpenEditor;
use super::import::ChecksQuestion;
use super::{Answer, CommandError};
use crate::archive::Unfinished;
use crate::plan::Plan;
use crate::session::{Host, Session};
use crate::view::Terminal;

pub struct Dialog {
    /// The branch that it was opened on.
    opening: u32,
    question: Question,
    options: Vec<String>,
}

pub enum Question {
    Checks(ChecksQuestion),
    /// What to do with a file that exists.
    Export(PathBuf),
    Carry(Vec<Unfinished>),
    Restore(Vec<Plan>),
    Editor(OpenEditor),
}

impl Session {
    /// Says how much a dialog can show.
    pub fn set_terminal(&mut self, terminal: Terminal) {
        self.person.terminal = Some(terminal);
    }

    pub(super) fn ask(&mut self, question: Question, options: Vec<String>) -> u32 {
        self.person.last_ticket += 1;
        self.person
            .dialogs
            .insert(self.person.last_ticket, Dialog { opening: self.openings, question, options });
        self.person.last_ticket
    }

    pub(super) fn ask_to_choose(
        &mut self,
        question: Question,
        title: String,
        options: Vec<String>,
    ) -> Answer {
        Answer::Select { ticket: self.ask(question, options.clone()), title, options }
    }

    /// `reply` is the editor's text, the option that was chosen, or anything for a yes. `None` is a no.
    pub fn answer(&mut self, ticket: u32, reply: Option<&str>, host: &impl Host) -> Answer {
        let Some(Dialog { opening, question, options }) = self.person.dialogs.remove(&ticket) else {
            return Answer::Done;
        };
        let is_stale = opening != self.openings;
        let choice = options.iter().position(|option| Some(option.as_str()) == reply);
        let outcome = match (question, choice) {
            (Question::Editor(editor), _) => self.take_edited_text(editor, reply, is_stale, host),
            _ if is_stale => Err(CommandError::from(
                "The session changed while the question was open, so nothing was done.",
            )),
            (Question::Checks(question), _) => self.take_reply_on_checks(question, reply.is_some(), host),
            (Question::Export(path), Some(choice)) => self.export_as_chosen(&path, &options[choice], host),
            (Question::Carry(plans), Some(choice)) => self.carry_from(&plans[choice], "", host),
            (Question::Restore(mut plans), Some(choice)) => self.bring_back(plans.swap_remove(choice), host),
            (_, None) => self.say("Nothing was changed.".into()),
        };
        self.conclude(outcome)
    }
}
