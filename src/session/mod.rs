//! One Pi session: its plan, and all that is remembered around it. Nothing here is shared between sessions.
//!
//! `model` is the side that the model sees, and `person` the side behind `/todos`. What both need is here.

mod effects;
mod host;
mod model;
mod person;
mod run;
mod screen;
mod unsaved;

use std::collections::BTreeSet;
use std::path::Path;

pub use effects::{Effects, Level, Notice};
pub use host::{Host, HostInfo, Mode};
pub use model::{Caller, CheckOutcome, MemoPlacement, Step, StepData};
pub use person::{Answer, Completion, PanelAction, PanelInput};
pub use run::{RunMessage, Stop};
pub use screen::{RowState, Viewport};

use crate::archive::SessionFile;
use crate::journal::{self, Flaw, PLAN_ENTRY};
use crate::ledger::Ledger;
use crate::plan::{Delta, Plan};
use crate::reply::Progress;
use crate::settings::Settings;

#[derive(Default)]
pub struct Session {
    ledger: Ledger,
    settings: Settings,
    host_info: HostInfo,
    model: model::ModelSide,
    person: person::PersonSide,
    screen: screen::Screen,
    run: Option<run::Run>,
    unsaved: unsaved::Unsaved,
    /// Counts the branches that have been opened. What was begun on one must not end on another.
    openings: u32,
    reported_flaws: BTreeSet<Flaw>,
    effects: Effects,
}

impl Session {
    pub fn plan(&self) -> &Plan {
        self.ledger.plan()
    }

    pub fn configure(&mut self, global: &Path, project: Option<&Path>) -> &Settings {
        let (settings, warnings) = Settings::load(global, project);
        self.settings = settings;
        for warning in warnings {
            self.effects.tell(Level::Warning, warning);
        }
        &self.settings
    }

    /// Takes up the plan of the active branch, and forgets what belonged to the last.
    pub fn open(&mut self, host_info: HostInfo, host: &impl Host) {
        self.end_run(run::Ending::LeftBranch);
        self.host_info = host_info;
        let file = self.host_info.session_file.as_deref().and_then(|path| SessionFile::open(path).ok());
        let lost_end = file.map(|mut file| file.lost_end()).unwrap_or_default();
        let restored = journal::restore(lost_end.into_iter().chain(self.host_info.stored_branch(host)));
        let flaws = restored.flaws.clone();
        let has_changed = restored.plan != *self.plan();
        self.ledger = restored.into();

        self.openings += 1;
        self.model.forget_branch();
        if !flaws.is_empty() {
            self.model.doubt_what_it_knows();
        }
        self.person.forget_branch();
        self.screen.forget_branch();
        self.unsaved = Default::default();
        for &flaw in flaws.difference(&self.reported_flaws) {
            self.effects.tell(Level::Warning, flaw.text());
        }
        self.reported_flaws.extend(&flaws);

        // Pi's own branch has lost the plan, so it is written to the part that Pi has.
        let is_too_new = flaws.iter().any(|flaw| flaw.is_too_new());
        if flaws.iter().any(|flaw| flaw.is_cut()) && !is_too_new {
            self.ledger.write_checkpoint(|data| host.append(PLAN_ENTRY, data));
        }
        self.effects.redraw_transcript = true;
        if has_changed {
            self.announce();
        }
    }

    /// The session is ending, or being replaced.
    pub fn close(&mut self) {
        self.end_run(run::Ending::LeftBranch);
        self.notice_if_saved();
        self.openings += 1;
        self.person.close();
    }

    /// What Pi has yet to be told, if anything.
    pub fn take_effects(&mut self) -> Option<Effects> {
        self.effects.take()
    }

    /// Brings all that is kept around the plan up to date with a change that has been saved.
    fn follow(&mut self, delta: &Delta) {
        if delta.is_empty() {
            return;
        }
        let plan = self.ledger.plan();
        self.model.follow(plan, delta);
        self.screen.follow(plan, delta);
        if let Some(run) = &mut self.run {
            run.follow(plan, delta);
        }
        self.effects.redraw_transcript |= delta.unfinished;
        self.keep_while_unsaved(delta);
        if delta.is_visible() {
            self.announce();
        }
    }

    fn announce(&mut self) {
        self.effects.progress = Some(Progress::from(self.plan()));
        self.effects.serial = self.model.change_of_mode(self.ledger.plan()).or(self.effects.serial);
    }
}
