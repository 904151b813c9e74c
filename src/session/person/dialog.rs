//! Questions to the person. A command that asks one is kept here until the reply comes.

use super::question::Question;
use super::{Answer, CommandError};
use crate::session::{Host, Session};
use crate::view::Terminal;

const MORE: &str = "More…";
/// A list of options takes the place of these.
const ROWS_OF_YES_AND_NO: usize = 2;

pub struct Dialog {
    /// The branch that it was opened on.
    opening: u32,
    question: Question,
    choices: Choices,
}

/// The options of a question that has any.
#[derive(Default)]
struct Choices {
    title: String,
    options: Vec<String>,
    /// The index of the first that is on screen, and those from it on as they are shown.
    first: usize,
    shown: Vec<String>,
}

impl Session {
    /// Says how much a dialog can show.
    pub fn set_terminal(&mut self, terminal: Terminal) {
        self.person.terminal = Some(terminal);
    }

    pub(super) fn ask(&mut self, question: Question) -> u32 {
        self.keep_dialog(question, Choices::default())
    }

    pub(super) fn ask_to_choose(
        &mut self,
        question: Question,
        title: String,
        options: Vec<String>,
    ) -> Answer {
        self.show_choices(question, Choices { title, options, first: 0, shown: Vec::new() })
    }

    /// Pi's list does not scroll, so options that do not fit the terminal come a page at a time.
    fn show_choices(&mut self, question: Question, mut choices: Choices) -> Answer {
        choices.shown = choices.options.clone();
        if let Some(terminal) = self.person.terminal {
            let rows = terminal.rows_under(&choices.title) + ROWS_OF_YES_AND_NO;
            let has_pages = choices.options.len() > rows;
            let page = choices.options[choices.first..].iter().take(rows - usize::from(has_pages));
            choices.shown = page.map(|option| terminal.one_row(option)).collect();
            if has_pages {
                choices.shown.push(MORE.into());
            }
        }
        let (title, options) = (choices.title.clone(), choices.shown.clone());
        Answer::Select { ticket: self.keep_dialog(question, choices), title, options }
    }

    fn keep_dialog(&mut self, question: Question, choices: Choices) -> u32 {
        self.person.last_ticket += 1;
        let dialog = Dialog { opening: self.openings, question, choices };
        self.person.dialogs.insert(self.person.last_ticket, dialog);
        self.person.last_ticket
    }

    /// `reply` is the editor's text, the option that was chosen, or anything for a yes. `None` is a no.
    pub fn answer(&mut self, ticket: u32, reply: Option<&str>, host: &impl Host) -> Answer {
        let Some(Dialog { opening, question, choices }) = self.person.dialogs.remove(&ticket) else {
            return Answer::Done;
        };
        let is_stale = opening != self.openings;
        if !self.person.is_closed {
            self.sync(host);
        }
        if reply == Some(MORE) && choices.shown.last().is_some_and(|last| last == MORE) {
            let after_page = choices.first + choices.shown.len() - 1;
            let first = if after_page < choices.options.len() { after_page } else { 0 };
            return self.show_choices(question, Choices { first, ..choices });
        }
        let on_page = choices.shown.iter().position(|option| Some(option.as_str()) == reply);
        let choice = on_page.map(|at| choices.first + at);
        let outcome = match (question, choice) {
            (Question::Editor(editor), _) => self.take_edited_text(editor, reply, is_stale, host),
            _ if is_stale => Err(CommandError::from(
                "The session changed while the question was open, so nothing was done.",
            )),
            (Question::Checks(question), _) => self.take_reply_on_checks(question, reply.is_some(), host),
            (Question::Export(path), Some(choice)) => {
                self.export_as_chosen(&path, &choices.options[choice], host)
            }
            (Question::Carry(plans), Some(choice)) => self.carry_from(&plans[choice], "", host),
            (Question::Restore(mut plans), Some(choice)) => self.bring_back(plans.swap_remove(choice), host),
            (_, None) => self.say("Nothing was changed.".into()),
        };
        self.conclude(outcome)
    }
}
