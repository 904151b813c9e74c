//! What a session needs of Pi.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::archive::{SessionFile, UnsavedPlans, Walk};
use crate::journal::{Stored, stored_in};
use crate::json::{self, JsonView};
use crate::time::Moment;

pub trait Host {
    /// Appends a custom entry with this JSON as its `data`.
    fn append(&self, custom_type: &str, data: &str) -> Result<(), String>;

    /// The entries of the active branch, newest first.
    fn branch(&self) -> impl Iterator<Item = impl JsonView>;
    /// Where the tool of this name comes from. `None` if it is off.
    fn tool(&self, name: &str) -> Option<ToolSource>;

    fn now(&self) -> Moment {
        Moment::now()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToolSource {
    Pi,
    Extension,
}

/// The `data` of the branch's custom entries of one type, newest first. Those that cannot be read are left out.
pub(super) fn saved_data<T: DeserializeOwned>(
    custom_type: &str,
    host: &impl Host,
) -> impl Iterator<Item = T> {
    let entries = host.branch().filter(move |entry| entry.text("customType") == custom_type);
    entries.filter_map(|entry| serde_json::from_value(json::parse(&entry.get("data")?.to_json())).ok())
}

/// Where a session is, and how Pi was started.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HostInfo {
    pub mode: Mode,
    /// Empty where it is not known.
    #[serde(default)]
    pub pi_version: String,
    pub cwd: PathBuf,
    pub agent_dir: PathBuf,
    pub session_dir: PathBuf,
    /// Absent under `--no-session`. The file need not exist yet.
    pub session_file: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Tui,
    Rpc,
    Json,
    #[default]
    Print,
}

impl Mode {
    pub(super) fn has_someone_to_ask(self) -> bool {
        matches!(self, Self::Tui | Self::Rpc)
    }
}

/// The first version of Pi in which a tool can run another.
const FIRST_PI_WITH_CHECKS: [u32; 2] = [0, 99];
pub(super) const NEEDS_NEWER_PI: &str = "checks need Pi 0.99.0 or later";

impl HostInfo {
    pub(super) fn can_run_checks(&self) -> bool {
        let version: Vec<u32> =
            self.pi_version.split('.').map_while(|part| part.parse().ok()).take(2).collect();
        version.len() < 2 || version[..] >= FIRST_PI_WITH_CHECKS[..]
    }

    pub(super) fn unsaved_plans(&self) -> UnsavedPlans {
        UnsavedPlans::in_agent_dir(&self.agent_dir)
    }

    pub(super) fn session_name(&self) -> Option<String> {
        Some(self.session_file.as_ref()?.file_name()?.to_string_lossy().into_owned())
    }

    /// What the active branch stores, newest first. Where Pi's branch ends at a damaged line, the file has the rest.
    pub(super) fn stored_branch(&self, host: &impl Host) -> impl Iterator<Item = Stored> {
        let mut entries = host.branch().fuse();
        let mut oldest = None;
        let mut rest: Option<Walk> = None;
        std::iter::from_fn(move || {
            for entry in entries.by_ref() {
                let stored = stored_in(&entry);
                oldest = Some(entry);
                if stored.is_some() {
                    return stored;
                }
            }
            if let Some(orphan) = oldest.take().filter(|root| root.get("parentId").is_some()) {
                let file = SessionFile::open(self.session_file.as_ref()?).ok()?;
                rest = Some(Walk::before(file, &orphan.text("id")));
            }
            rest.as_mut()?.next()
        })
    }
}
