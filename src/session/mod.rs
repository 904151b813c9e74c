//! One Pi session: its plan, and all that is remembered around it. Nothing here is shared between sessions.
//!
//! `model` is the side that the model sees, and `person` the side behind `/todos`. What both need is here.

mod commit;
mod effects;
mod following;
mod host;
mod model;
mod person;
mod running;
mod screen;
mod unsaved;
mod watch;

use std::collections::BTreeSet;
use std::path::Path;

pub use effects::{Effects, Level, Notice};
pub use host::{Host, HostInfo, Mode, ToolSource};
pub use model::{
    Caller, CheckOutcome, MemoPlacement, MessageEdit, OldMessages, RemovedWork, ShellCall, Step, StepData,
};
pub use person::{Answer, Completion, PanelAction, PanelInput};
pub use running::{AfterStop, AfterTurn, RunMessage, Settling, TurnEnd};
pub use screen::{RowState, Viewport};

use crate::archive::SessionFile;
use crate::journal::{self, Flaw, PLAN_ENTRY};
use crate::ledger::Ledger;
use crate::plan::Plan;
use crate::run::Ending;
use crate::settings::Settings;

#[derive(Default)]
pub struct Session {
    ledger: Ledger,
    settings: Settings,
    host_info: HostInfo,
    model: model::ModelSide,
    person: person::PersonSide,
    screen: screen::Screen,
    runs: running::Runs,
    watches: watch::Watches,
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
        self.report_run(&Ending::LeftBranch, host);
        self.host_info = host_info;
        if self.openings == 0 && !self.host_info.can_run_checks() {
            let version = &self.host_info.pi_version;
            self.effects.tell(
                Level::Warning,
                format!(
                    "This is Pi {version}, and the todo tool's {}. Update Pi to use them.",
                    host::NEEDS_NEWER_PI
                ),
            );
        }
        let file = self.host_info.session_file.as_deref().and_then(|path| SessionFile::open(path).ok());
        let lost_end = file.map(|mut file| file.lost_end()).unwrap_or_default();
        let restored = journal::restore(lost_end.into_iter().chain(self.host_info.stored_branch(host)));
        let flaws = restored.flaws.clone();
        let has_changed = restored.plan != *self.plan();
        self.ledger = restored.into();

        self.openings += 1;
        self.model.forget_branch();
        if !flaws.is_empty() {
            self.model.knowledge.doubt();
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
        self.sync_new_branch(host);
    }

    /// The session is ending, or being replaced.
    pub fn close(&mut self, host: &impl Host) {
        // Pi may be quitting in the middle of one of the model's edits.
        self.sync(host);
        self.end_run(&Ending::LeftBranch, host);
        self.notice_if_saved();
        self.openings += 1;
        self.person.close();
    }

    /// What Pi has yet to be told, if anything.
    pub fn take_effects(&mut self) -> Option<Effects> {
        if self.host_info.mode == Mode::Tui {
            self.effects.join_remarks();
        }
        self.effects.take()
    }
}
