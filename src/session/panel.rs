//! What the keys of the `/todos` panel do.

use serde::Serialize;

use super::command::Answer;
use super::edits::{Failure, subject};
use super::screen::Viewport;
use super::{Host, Session};
use crate::plan::{Status, Task, TaskId};
use crate::request::{Edit, Mode, Values, Write};
use crate::view::panel::{self, Frame};

const PAGE: usize = 10;

/// Key, meaning, and the status that it sets.
const STATUS_KEYS: [(&str, &str, Status); 5] = [
    ("s", "start", Status::InProgress),
    ("d", "done", Status::Completed),
    ("c", "cancel", Status::Cancelled),
    ("o", "reopen", Status::Pending),
    ("x", "delete", Status::Deleted),
];

#[derive(Default)]
pub struct Panel {
    /// With the era in which the id holds.
    selected: Option<(TaskId, u32)>,
    zoom: Option<usize>,
    prompt: Option<Prompt>,
    message: Option<Result<String, String>>,
    saved: bool,
}

#[derive(Clone, Copy)]
enum Prompt {
    Add,
    Rename(TaskId, u32),
}

/// What Pi is to do after a key.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase", tag = "kind", content = "text")]
pub enum PanelAction {
    Stay,
    Close,
    /// Show an input line that holds this text.
    Ask(String),
}

impl Session {
    pub(super) fn open_panel(&mut self, saved: bool) -> Answer {
        self.panel = Panel { saved, ..Panel::default() };
        let most_pressing = self.plan().open_tasks().next().map(|task| task.id);
        self.select(most_pressing);
        Answer::Panel
    }

    /// `key` is a key's name, or the name of one of Pi's list bindings.
    pub fn panel_key(&mut self, key: &str, viewport: Viewport, host: &dyn Host) -> PanelAction {
        self.panel.message = None;
        let selected = self.selected().cloned();
        let edited = match (key, &selected) {
            ("cancel" | "q", _) if self.panel.zoom.take().is_none() => return PanelAction::Close,
            ("confirm", Some(_)) => {
                self.panel.zoom = self.panel.zoom.xor(Some(0));
                None
            }
            ("a", _) => return self.ask(Prompt::Add, ""),
            ("r", Some(task)) => {
                return self.ask(Prompt::Rename(task.id, self.plan().era), &task.subject);
            }
            ("u", _) => Some(self.undo(host)),
            (_, Some(task)) => {
                self.travel(key, task, viewport);
                let status = STATUS_KEYS.iter().find(|(name, ..)| *name == key);
                status
                    .map(|&(.., status)| self.write(Write::edits(vec![Edit::status(task.id, status)]), host))
            }
            _ => None,
        };
        self.report(edited);
        PanelAction::Stay
    }

    /// The text of the input line, or `None` if the person backed out.
    pub fn panel_answer(&mut self, text: Option<&str>, host: &dyn Host) -> PanelAction {
        let answered = self.panel.prompt.take().zip(text);
        let edited = answered.map(|(prompt, text)| match prompt {
            Prompt::Add => {
                let phase = self.selected().map(|task| self.plan().phases()[task.phase].clone());
                let done = self.add(phase, text, host)?;
                self.select(TaskId::new(self.plan().last_id));
                Ok(done)
            }
            Prompt::Rename(id, era) if era == self.plan().era => {
                let values = Values { subject: Some(subject(text)?), ..Values::default() };
                self.write(
                    Write { mode: Mode::Update, ..Write::edits(vec![Edit { target: id.into(), values }]) },
                    host,
                )
            }
            Prompt::Rename(..) => Err(Failure("The plan was replaced while you typed.".into())),
        });
        // What was typed is kept, to be mended.
        let again = answered.filter(|_| matches!(edited, Some(Err(_))));
        self.report(edited);
        again.map_or(PanelAction::Stay, |(prompt, text)| self.ask(prompt, text))
    }

    /// `confirm` and `cancel` are the keys that Pi has bound to those.
    pub fn panel(&self, viewport: Viewport, confirm: &str, cancel: &str) -> Vec<String> {
        let Panel { zoom, prompt, message, .. } = &self.panel;
        let selected = self.selected();
        let mut keys = Vec::new();
        match (prompt, zoom, selected) {
            (Some(_), ..) => keys.extend([(confirm, "save"), (cancel, "back")]),
            (_, Some(_), Some(_)) => keys.extend([("↑↓", "scroll"), (cancel, "back")]),
            (.., None) => keys.extend([("a", "add"), ("u", "undo"), (cancel, "close")]),
            _ => {
                keys.extend([("↑↓", "move"), (cancel, "close"), (confirm, "details")]);
                keys.extend(STATUS_KEYS.map(|(key, meaning, _)| (key, meaning)));
                keys.extend([("r", "rename"), ("a", "add"), ("u", "undo")]);
            }
        }
        let label = prompt.map(|prompt| match prompt {
            Prompt::Add => "New task".to_owned(),
            Prompt::Rename(id, _) => format!("Rename {id}"),
        });
        let frame = Frame {
            selected,
            height: viewport.height.unwrap_or(usize::MAX),
            zoom: *zoom,
            message: message.as_ref().map(|message| match message {
                Ok(done) => (&**done, false),
                Err(reason) => (&**reason, true),
            }),
            prompt: label.as_deref(),
            keys: &keys,
        };
        panel::draw(self.plan(), self.look(viewport), &frame)
    }

    /// The chosen task or, where that has gone, the nearest one.
    fn selected(&self) -> Option<&Task> {
        let plan = self.plan();
        let chosen = self.panel.selected.filter(|&(_, era)| era == self.plan().era);
        match chosen.and_then(|(id, _)| plan.task(id)) {
            Some(task) if task.is_live() => Some(task),
            Some(task) => plan.live_after(task).next().or_else(|| plan.live_before(task).next()),
            None => plan.live_tasks().next(),
        }
    }

    fn select(&mut self, id: Option<TaskId>) {
        self.panel.selected = id.map(|id| (id, self.plan().era));
    }

    fn travel(&mut self, key: &str, from: &Task, viewport: Viewport) {
        let (down, steps) = match key {
            "up" | "k" => (false, 1),
            "down" | "j" => (true, 1),
            "pageUp" => (false, PAGE),
            "pageDown" => (true, PAGE),
            "home" => (false, usize::MAX),
            "end" => (true, usize::MAX),
            _ => return,
        };
        let plan = self.plan();
        if let Some(scroll) = self.panel.zoom {
            let last = panel::detail_count(plan, self.look(viewport), from).saturating_sub(1);
            self.panel.zoom = Some(if down {
                scroll.saturating_add(steps).min(last)
            } else {
                scroll.saturating_sub(steps)
            });
            return;
        }
        let to = if down {
            plan.live_after(from).take(steps).last()
        } else {
            plan.live_before(from).take(steps).last()
        };
        self.select(Some(to.unwrap_or(from).id));
    }

    fn ask(&mut self, prompt: Prompt, text: &str) -> PanelAction {
        self.panel.prompt = Some(prompt);
        PanelAction::Ask(text.into())
    }

    fn report(&mut self, edited: Option<Result<String, Failure>>) {
        self.panel.message = edited.map(|edited| match edited {
            Ok(done) => Ok(self.with_save_warning(done, self.panel.saved)),
            Err(Failure(reason)) => Err(reason),
        });
    }
}
