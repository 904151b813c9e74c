//! Copies of plans whose sessions Pi has not written yet. Each is a small session file of its own.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::files::write_atomically;
use crate::journal::{self, PLAN_ENTRY};
use crate::plan::Plan;

pub struct UnsavedPlans {
    pub folder: PathBuf,
}

impl UnsavedPlans {
    pub fn in_agent_dir(agent_dir: &Path) -> Self {
        Self { folder: agent_dir.join("todo").join("unsaved") }
    }

    /// `session` is the name of the session's file. Only its last part counts, since it may come from a stored plan.
    pub fn path(&self, session: &str) -> PathBuf {
        self.folder.join(Path::new(session).file_name().unwrap_or_default())
    }

    pub fn keep(&self, session: &str, cwd: &Path, plan: &Plan) -> io::Result<()> {
        let header = json!({ "type": "session", "cwd": cwd.to_string_lossy() });
        let data = journal::checkpoint(plan).data;
        let entry = format!(
            r#"{{"type":"custom","customType":"{PLAN_ENTRY}","data":{data},"id":"1","parentId":null}}"#
        );
        fs::create_dir_all(&self.folder)?;
        write_atomically(&self.path(session), format!("{header}\n{entry}\n").as_bytes())
    }

    /// A copy that cannot be removed does no harm: it is passed over once its plan has gone on.
    pub fn remove(&self, session: &str) {
        let _ = fs::remove_file(self.path(session));
    }
}
