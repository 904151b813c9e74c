//! What the keys and the mouse do in the `/todos` panel.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::command::{check_fields, waiting_fields};
use super::edits::subject;
use super::{Answer, CommandError, nudge, run_words, search};
use crate::call::{Action, Call, Edit, Fields, NO_CHECK};
use crate::plan::{Status, Task, TaskId};
use crate::session::{Host, Session, Viewport};
use crate::text::{Line, clip, quoted};
use crate::view::outline::{self, Row};
use crate::view::panel::{self, Content, KeyHint, Layout};

const STATUS_KEYS: [(&str, Status); 5] = [
    ("s", Status::InProgress),
    ("d", Status::Completed),
    ("c", Status::Cancelled),
    ("o", Status::Pending),
    ("x", Status::Deleted),
];

/// The keys after those for moving about, the most needed first, since a short terminal shows only some.
const EDIT_KEYS: [(&str, &str); 15] = [
    ("/", "search"),
    ("s", "start"),
    ("d", "done"),
    ("w", "wait"),
    ("c", "cancel"),
    ("o", "reopen"),
    ("x", "delete"),
    ("a", "add"),
    ("r", "rename"),
    ("t", "set check"),
    ("u", "undo"),
    ("J/K", "move down/up"),
    (">/<", "nest/unnest"),
    ("R", "run task"),
    ("P", "run phase"),
];

#[derive(Default)]
pub struct Panel {
    selected: Option<TaskId>,
    /// The era in which the ids here hold.
    era: u32,
    zoom: Option<usize>,
    prompt: Option<Prompt>,
    message: Option<Result<String, String>>,
    /// What was last searched for.
    query: Line,
    layout: Layout,
}

/// What the input line is for.
#[derive(Clone, Copy)]
enum Prompt {
    Add {
        after: Option<TaskId>,
    },
    Rename(TaskId),
    Wait(TaskId),
    Check(TaskId),
    /// Backing out returns to the task that was selected.
    Search {
        from: TaskId,
    },
    Run,
}

impl Prompt {
    fn label(self) -> String {
        match self {
            Self::Add { after: Some(id) } => format!("New task, after {id}"),
            Self::Add { after: None } => "New task".into(),
            Self::Rename(id) => format!("Rename {id}"),
            Self::Wait(id) => format!("What does {id} wait for?"),
            Self::Check(id) => format!("Which shell command proves {id} done? Leave it empty for no check."),
            Self::Search { .. } => "Search for words, a label, an #id or a phase".into(),
            Self::Run => "Run this? You can add limits, such as --max-time 2h.".into(),
        }
    }

    /// What confirming does.
    fn verb(self) -> &'static str {
        match self {
            Self::Search { .. } => "select",
            Self::Run => "start the run",
            _ => "save",
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum PanelInput {
    /// A key's name, or the name of one of Pi's list bindings.
    Key { key: String },
    /// Negative is up.
    Wheel { lines: i32 },
    /// `line` counts from the panel's heading.
    Click { line: i32, count: u32 },
    /// What the input line holds while the person is still typing.
    Typing { text: String },
    /// The text of the input line. It is absent if the person backed out.
    Text { text: Option<String> },
}

/// What Pi is to do after an input.
#[derive(Debug, PartialEq, Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum PanelAction {
    Stay,
    Close,
    /// Show an input line that holds this text.
    Ask {
        text: String,
    },
    /// Close the panel, and carry out `/todos` with this line.
    Command {
        line: String,
    },
}

impl Session {
    pub(super) fn open_panel(&mut self) -> Answer {
        self.person.panel = Panel::default();
        let of_run = self.runs.current().and_then(|run| run.next_task(self.plan()));
        self.select(of_run.or_else(|| self.plan().most_pressing()).map(|task| task.id));
        Answer::Panel
    }

    pub fn panel_input(&mut self, input: PanelInput, host: &impl Host) -> PanelAction {
        if self.person.is_closed {
            return PanelAction::Close;
        }
        self.sync(host);
        self.effects.redraw = true;
        match input {
            PanelInput::Key { key } => return self.press(&as_typed(key), host),
            PanelInput::Text { text } => return self.take_typed(text, host),
            PanelInput::Typing { text } => {
                if let Some(Prompt::Search { from }) = self.person.panel.prompt {
                    self.search(&text, from);
                }
            }
            PanelInput::Wheel { lines } => self.travel(lines as isize),
            PanelInput::Click { line, count } => {
                let lines = &self.person.panel.layout.lines;
                if let Some(&Some(id)) = usize::try_from(line - 1).ok().and_then(|line| lines.get(line)) {
                    self.select(Some(id));
                    self.person.panel.zoom = (count > 1).then_some(0);
                }
            }
        }
        PanelAction::Stay
    }

    /// `confirm` and `cancel` are the keys that Pi has bound to those.
    pub fn panel(&mut self, viewport: Viewport, confirm: &str, cancel: &str) -> String {
        let Panel { zoom, prompt, message, layout, .. } = &self.person.panel;
        let selected = self.selected();
        let keys = match (prompt, zoom, selected) {
            (Some(prompt), ..) => vec![(confirm, prompt.verb()), (cancel, "back")],
            (_, Some(_), Some(_)) => vec![("↑↓", "scroll"), (cancel, "back")],
            (.., None) => vec![("a", "add"), ("u", "undo"), (cancel, "close")],
            _ => [("↑↓", "select"), (cancel, "close"), (confirm, "details")]
                .into_iter()
                .chain(EDIT_KEYS)
                .collect(),
        };
        let label = prompt.map(Prompt::label);
        let content = Content {
            selected,
            height: viewport.height.unwrap_or(usize::MAX),
            scroll: layout.scroll,
            zoom: *zoom,
            message: message.as_ref(),
            prompt: label.as_deref(),
            keys: &keys.into_iter().map(|(key, meaning)| KeyHint { key, meaning }).collect::<Vec<_>>(),
        };
        let (lines, layout) = panel::draw(self.plan(), self.canvas(viewport), &content);
        self.person.panel.layout = layout;
        lines
    }

    fn press(&mut self, key: &str, host: &impl Host) -> PanelAction {
        self.person.panel.message = None;
        let selected = self.selected().cloned();
        let page = self.person.panel.layout.lines.len().max(10) as isize;
        match (key, selected) {
            ("cancel" | "q", _) if self.person.panel.zoom.is_none() => return PanelAction::Close,
            ("cancel" | "q", _) => self.person.panel.zoom = None,
            ("confirm", Some(_)) => self.person.panel.zoom = self.person.panel.zoom.xor(Some(0)),
            ("up" | "k", _) => self.travel(-1),
            ("down" | "j", _) => self.travel(1),
            ("pageUp", _) => self.travel(-page),
            ("pageDown", _) => self.travel(page),
            ("home", _) => self.travel(isize::MIN),
            ("end", _) => self.travel(isize::MAX),
            ("a", task) => return self.prompt(Prompt::Add { after: task.map(|task| task.id) }, ""),
            ("r", Some(task)) => return self.prompt(Prompt::Rename(task.id), &task.subject),
            ("w", Some(task)) => return self.prompt(Prompt::Wait(task.id), ""),
            // The input holds one line, and would run the lines of a longer command together.
            ("t", Some(task)) if task.check.text().contains('\n') => {
                self.show_outcome(Err("This check has several lines. Use /todos edit to change it.".into()));
            }
            ("t", Some(task)) => return self.prompt(Prompt::Check(task.id), &task.check.text()),
            ("/", Some(task)) => return self.prompt(Prompt::Search { from: task.id }, ""),
            ("n", Some(_)) => self.go_to_match(1),
            ("N", Some(_)) => self.go_to_match(-1),
            ("R", Some(task)) => {
                return self.prompt(Prompt::Run, &run_words::for_task(self.plan(), &task));
            }
            ("P", Some(task)) => {
                let words = run_words::for_phase(self.plan(), self.plan().phase(task.phase));
                return self.prompt(Prompt::Run, &words);
            }
            ("u", _) => {
                let outcome = self.undo(host);
                self.show_outcome(outcome);
            }
            (_, Some(task)) => {
                if let Some(edit) = self.edit_for_key(key, &task) {
                    self.select(Some(task.id));
                    let outcome = edit
                        .map_err(CommandError)
                        .and_then(|edit| self.edit_by_call(&Call::transition(vec![edit]), host));
                    self.show_outcome(outcome);
                }
            }
            (_, None) => {}
        }
        PanelAction::Stay
    }

    /// `None` for a key that edits nothing.
    fn edit_for_key(&self, key: &str, task: &Task) -> Option<Result<Edit, String>> {
        Some(match key {
            "K" | "shift+up" => nudge::up(self.plan(), task),
            "J" | "shift+down" => nudge::down(self.plan(), task),
            ">" | "tab" => nudge::nest(self.plan(), task),
            "<" | "shift+tab" => nudge::unnest(self.plan(), task),
            _ => {
                let &(_, status) = STATUS_KEYS.iter().find(|(name, _)| *name == key)?;
                Ok(Edit::of(task.id, Fields::status(status)))
            }
        })
    }

    /// Selects the first match of `text`, or else `from`.
    fn search(&mut self, text: &str, from: TaskId) {
        let panel = &mut self.person.panel;
        (panel.query, panel.selected, panel.zoom, panel.message) = (Line::new(text), Some(from), None, None);
        if !panel.query.is_empty() {
            self.select_match(&search::matches(self.plan(), &self.person.panel.query), 0);
        }
    }

    /// Selects the next match, or with -1 the one before. After the last comes the first.
    fn go_to_match(&mut self, step: isize) {
        if self.person.panel.query.is_empty() {
            return self.show_outcome(Err("Press / to search first.".into()));
        }
        let (plan, selected) = (self.plan(), self.selected().map(|task| task.id));
        let matches = search::matches(plan, &self.person.panel.query);
        let at = match matches.iter().position(|&id| Some(id) == selected) {
            Some(at) => at as isize + step,
            None => {
                let is_above =
                    |&&id: &&TaskId| Some(plan.position(id)) < selected.map(|id| plan.position(id));
                matches.iter().filter(is_above).count() as isize + step.min(0)
            }
        };
        self.select_match(&matches, at.rem_euclid(matches.len().max(1) as isize) as usize);
    }

    fn select_match(&mut self, matches: &[TaskId], at: usize) {
        let query = quoted(&clip(&self.person.panel.query, 30));
        let Some(&id) = matches.get(at) else {
            return self.show_outcome(Err(format!("No task matches {query}.").into()));
        };
        self.select(Some(id));
        let is_typing = self.person.panel.prompt.is_some();
        let keys = if matches.len() > 1 && !is_typing {
            " Press n for the next, or N for the one before."
        } else {
            ""
        };
        self.show_outcome(Ok(format!("Match {} of {} for {query}.{keys}", at + 1, matches.len())));
    }

    fn take_typed(&mut self, text: Option<String>, host: &impl Host) -> PanelAction {
        let Some(prompt) = self.person.panel.prompt.take() else { return PanelAction::Stay };
        let text = match (text, prompt) {
            (Some(text), _) => text,
            (None, Prompt::Search { .. }) => String::new(),
            (None, _) => return PanelAction::Stay,
        };
        let is_same_plan = self.person.panel.era == self.plan().era();
        let outcome = match prompt {
            Prompt::Add { after } => self.add(&text, after.filter(|_| is_same_plan), host),
            Prompt::Search { from } => {
                self.search(&text, from);
                return PanelAction::Stay;
            }
            _ if !is_same_plan => Err("The plan was replaced while you typed.".into()),
            Prompt::Run => return PanelAction::Command { line: format!("run {text}") },
            Prompt::Rename(id) => subject(&text).and_then(|subject| {
                let own = Edit { subject, ..Edit::of(id, Fields::default()) };
                self.edit_by_call(&Call { own, ..Call::of(Action::Update) }, host)
            }),
            Prompt::Wait(id) => self.set_fields(id, waiting_fields(&text), host),
            Prompt::Check(id) => {
                self.set_fields(id, check_fields(if text.trim().is_empty() { NO_CHECK } else { &text }), host)
            }
        };
        let has_failed = outcome.is_err();
        self.show_outcome(outcome);
        if has_failed {
            // What was typed is kept, to be mended.
            self.person.panel.prompt = Some(prompt);
            return PanelAction::Ask { text };
        }
        if matches!(prompt, Prompt::Add { .. }) {
            self.select(TaskId::new(self.plan().next_id() - 1));
        }
        PanelAction::Stay
    }

    fn set_fields(
        &mut self,
        id: TaskId,
        fields: Result<Fields, CommandError>,
        host: &impl Host,
    ) -> Result<String, CommandError> {
        self.edit_by_call(&Call::transition(vec![Edit::of(id, fields?)]), host)
    }

    /// The chosen task or, where that has gone, the nearest one.
    fn selected(&self) -> Option<&Task> {
        let (plan, panel) = (self.plan(), &self.person.panel);
        match panel.selected.filter(|_| panel.era == plan.era()).and_then(|id| plan.task(id)) {
            Some(task) if task.is_live() => Some(task),
            Some(gone) => {
                let is_later = |task: &&Task| plan.position(task.id) > plan.position(gone.id);
                plan.live_tasks().find(is_later).or_else(|| plan.live_tasks().next_back())
            }
            None => plan.most_pressing().or_else(|| plan.live_tasks().next()),
        }
    }

    fn select(&mut self, id: Option<TaskId>) {
        self.person.panel.selected = id;
        self.person.panel.era = self.plan().era();
    }

    /// Moves the selection, or scrolls the details where they fill the panel.
    fn travel(&mut self, steps: isize) {
        if let Some(scroll) = self.person.panel.zoom {
            self.person.panel.zoom =
                Some(scroll.saturating_add_signed(steps).min(self.person.panel.layout.last_detail));
            return;
        }
        let Some(selected) = self.selected() else { return };
        let ids: Vec<TaskId> =
            outline::rows(self.plan()).iter().filter_map(Row::task).map(|task| task.id).collect();
        let at = ids.iter().position(|&id| id == selected.id).unwrap_or(0);
        self.select(Some(ids[at.saturating_add_signed(steps).min(ids.len() - 1)]));
    }

    fn prompt(&mut self, prompt: Prompt, text: &str) -> PanelAction {
        self.select(self.selected().map(|task| task.id));
        self.person.panel.prompt = Some(prompt);
        PanelAction::Ask { text: text.into() }
    }

    fn show_outcome(&mut self, outcome: Result<String, CommandError>) {
        self.person.panel.message = Some(outcome.map_err(|CommandError(reason)| reason));
    }
}

/// Some terminals report `J` as `shift+j`, and `>` as `shift+>`.
fn as_typed(key: String) -> String {
    match key.strip_prefix("shift+") {
        Some(character) if character.len() == 1 => character.to_uppercase(),
        _ => key,
    }
}
