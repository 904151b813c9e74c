//! `/todos edit`: the plan in Pi's editor dialog. Text that cannot be applied comes back with the reason.

use super::question::{OpenEditor, Question};
use super::{Answer, CommandError};
use crate::checklist::{ChecklistError, editor_text, without_ids};
use crate::limits::{MAX_INPUT_BYTES, OverLimit};
use crate::session::{Host, Session};
use crate::summary::describe;
use crate::sync::EditedPlan;
use crate::text::{Line, clip, quoted};

impl Session {
    pub(super) fn open_editor(&mut self) -> Result<Answer, CommandError> {
        if !self.host_info.mode.has_someone_to_ask() {
            return Err("/todos edit needs Pi's terminal or an RPC client.".into());
        }
        let shown = editor_text(self.plan());
        let editor = OpenEditor { shown: shown.clone(), era: self.plan().era() };
        Ok(self.show_editor(editor, "Edit the plan".into(), shown))
    }

    pub(super) fn take_edited_text(
        &mut self,
        editor: OpenEditor,
        text: Option<&str>,
        is_stale: bool,
        host: &impl Host,
    ) -> Result<Answer, CommandError> {
        let Some(text) = text.filter(|text| text.trim() != editor.shown.trim()) else {
            return self.say("No change.".into());
        };
        if self.person.is_closed {
            let title =
                "The session was replaced, so this cannot be applied. Copy what you need, then cancel.";
            return Ok(self.show_editor(editor, title.into(), text.into()));
        }
        if is_stale || editor.era != self.plan().era() {
            let title =
                "The plan was replaced while you typed. Submit again to add these to it as new tasks.";
            let editor = OpenEditor { shown: String::new(), era: self.plan().era() };
            return Ok(self.show_editor(editor, title.into(), without_ids(text)));
        }
        match self.apply_text(&editor.shown, text, host) {
            Ok(done) => self.say(done),
            Err(ChecklistError { line, reason }) => {
                let line = line.and_then(|number| Some((number, text.lines().nth(number - 1)?)));
                let place = line.map(|(number, line)| {
                    format!(" Line {number}, {}:", quoted(&clip(&Line::new(line), 40)))
                });
                Ok(self.show_editor(
                    editor,
                    format!("Not applied.{} {reason}", place.unwrap_or_default()),
                    text.into(),
                ))
            }
        }
    }

    fn apply_text(&mut self, shown: &str, text: &str, host: &impl Host) -> Result<String, ChecklistError> {
        if text.len() > MAX_INPUT_BYTES.max(2 * shown.len()) {
            return Err(ChecklistError { line: None, reason: format!("The text {}.", OverLimit::Bytes) });
        }
        let edited = EditedPlan::read(shown, text, self.plan())?;
        let mut tasks = Vec::new();
        match self.edit(|draft| edited.apply(draft, &mut tasks), host) {
            Ok(delta) => {
                let done = describe(self.plan(), &delta);
                Ok(self.keep_for_undo(delta, done))
            }
            Err(refusal) => Err(edited.edited.blame(&refusal, &tasks)),
        }
    }

    fn show_editor(&mut self, editor: OpenEditor, title: String, text: String) -> Answer {
        Answer::Editor { ticket: self.ask(Question::Editor(editor)), title, text }
    }
}
