//! One Pi session: its plan, and all that is remembered around it. Nothing here is shared between sessions.

mod command;
mod complete;
mod edits;
mod notes;
mod panel;
mod screen;
mod transfer;
mod undo;
mod unseen;

use std::collections::BTreeSet;
use std::mem;
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

pub use command::{Answer, Circumstances};
pub use notes::Turn;
pub use panel::PanelAction;
pub use screen::{RowState, Viewport};

use crate::journal::{self, Branch, ENTRY_TYPE, Flaw};
use crate::json::stringify;
use crate::ledger::{Keeper, Ledger, Outcome};
use crate::plan::{Delta, Draft, Plan};
use crate::refusal::Refusal;
use crate::reply::{self, Data, count};
use crate::request::{self, Action, Request};
use crate::settings::Settings;
use crate::view::Card;

/// The tasks that a tool row keeps for drawing itself.
const CARD_TASKS: usize = 40;

/// Pi's side of a session.
pub trait Host {
    fn append(&self, custom_type: &str, data: &str) -> Result<(), String>;
    fn with_branch(&self, read: &mut dyn FnMut(&dyn Branch));
}

#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    Model,
    Person,
    Extension,
}

/// What Pi has yet to be told.
#[derive(Default, Serialize)]
pub struct News {
    /// The plan's progress, if it has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed: Option<Value>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Session {
    ledger: Ledger,
    settings: Settings,
    notes: notes::Notes,
    unseen: unseen::Unseen,
    history: undo::History,
    screen: screen::Screen,
    panel: panel::Panel,
    reported: BTreeSet<Flaw>,
    news: News,
}

impl Session {
    pub fn plan(&self) -> &Plan {
        &self.ledger.plan
    }

    pub fn configure(&mut self, global: &Path, project: Option<&Path>) -> &Settings {
        let (settings, warnings) = Settings::load(global, project);
        self.settings = settings;
        self.news.warnings.extend(warnings);
        &self.settings
    }

    /// Takes up the plan of the active branch, and forgets what belonged to the last.
    pub fn open(&mut self, branch: &dyn Branch) {
        let journal::Restored { plan, journal, flaws } = journal::restore(branch);
        let changed = plan != self.ledger.plan;
        self.ledger = Ledger { plan, journal };
        (self.notes, self.unseen, self.history) = Default::default();
        self.screen.recent = None;
        self.news
            .warnings
            .extend(flaws.into_iter().filter(|&flaw| self.reported.insert(flaw)).map(Flaw::text));
        if changed {
            self.announce();
        }
    }

    pub fn take_news(&mut self) -> News {
        mem::take(&mut self.news)
    }

    /// Reads a call ahead of Pi's validation. Even one that is refused shows that the model has the plan in mind.
    pub fn prepare(&mut self, call: &str) -> Result<Action, Refusal> {
        self.notes.tool_was_called();
        Ok(request::read(call)?.0)
    }

    /// Runs a call, and gives its `text`, its row's `details` and its `data` as JSON.
    pub fn call(&mut self, call: &str, author: Author, host: &dyn Host) -> Result<String, Refusal> {
        let (action, request) = request::read(call)?;
        if let (Author::Model, Request::Write(write)) = (author, &request) {
            self.unseen.guard_ids(write)?;
        }
        let mut keeper = SessionKeeper { author, host, unseen: &self.unseen };
        let outcome = match self.ledger.run(request, &mut keeper) {
            Err(refusal) if author == Author::Model => return Err(self.unseen.explain(refusal)),
            outcome => outcome?,
        };

        #[derive(Serialize)]
        struct Reply<'a> {
            text: String,
            details: Card,
            data: Data<'a>,
        }
        let plan = self.plan();
        let tasks = outcome.tasks(plan);
        let mut details = Card::new(plan, tasks.iter().copied(), CARD_TASKS);
        if let (Action::Set, Outcome::Changed(Delta { replaced: Some(_), .. })) = (action, &outcome) {
            details = details.of_set(self.plan().era);
        }
        let data = Data::new(plan, &tasks, outcome.next_offset());
        let reply = stringify(&Reply { text: outcome.text(plan), details, data });

        if let Outcome::Changed(delta) = outcome {
            self.follow(author, &delta);
            self.history.note_foreign(&delta);
        }
        Ok(reply)
    }

    /// Makes a change for the person.
    fn edit<E: From<Refusal>>(
        &mut self,
        edit: impl FnOnce(&mut Draft) -> Result<(), E>,
        host: &dyn Host,
    ) -> Result<Delta, E> {
        let mut keeper = SessionKeeper { author: Author::Person, host, unseen: &self.unseen };
        let delta = self.ledger.change(edit, &mut keeper)?;
        self.follow(Author::Person, &delta);
        Ok(delta)
    }

    /// Brings all that is kept around the plan up to date with a change that has been saved.
    fn follow(&mut self, author: Author, delta: &Delta) {
        if delta.is_empty() {
            return;
        }
        let plan = &self.ledger.plan;
        if let Some(notice) = author.notice(plan, delta) {
            self.unseen.add(&notice, delta);
            self.notes.owe(notice);
        }
        if let Some(recent) = &mut self.screen.recent {
            recent.note(plan, delta);
        }
        let dropped = delta.replaced.as_ref().map_or(0, |old| old.overall().all.open());
        if dropped > 0 && author != Author::Person {
            let (who, tasks) = (author.name(), count(dropped, "open task"));
            self.news.warnings.push(format!("{who} dropped {tasks}. /todos restore brings that plan back."));
        }
        self.announce();
    }

    fn announce(&mut self) {
        let tally = self.plan().progress().all;
        let active = (self.plan().active())
            .map(|task| json!({ "id": task.id, "subject": task.subject, "activeForm": task.label() }));
        self.news.changed = Some(json!({ "done": tally.done(), "total": tally.total(), "active": active }));
    }
}

impl Author {
    fn name(self) -> &'static str {
        match self {
            Self::Model => "The model",
            Self::Person => "The user",
            Self::Extension => "Another extension",
        }
    }

    fn notice(self, plan: &Plan, delta: &Delta) -> Option<String> {
        (self != Self::Model).then(|| reply::notes::notice(self.name(), plan, delta))
    }
}

struct SessionKeeper<'a> {
    author: Author,
    host: &'a dyn Host,
    unseen: &'a unseen::Unseen,
}

impl Keeper for SessionKeeper<'_> {
    fn review(&self, plan: &Plan, delta: &Delta) -> Result<Option<String>, Refusal> {
        if self.author == Author::Model {
            self.unseen.guard(delta)?;
        }
        Ok(self.author.notice(plan, delta))
    }

    fn save(&mut self, data: String) -> Result<(), String> {
        self.host.append(ENTRY_TYPE, &data)
    }
}
