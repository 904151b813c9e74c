//! The session files of a project.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::SessionFile;
use crate::files::real_path;
use crate::time::Moment;

pub struct Found {
    pub path: PathBuf,
    pub modified: Moment,
}

impl Found {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Every `.jsonl` file in these folders.
pub fn sessions_newest_first(folders: &[&Path]) -> Vec<Found> {
    let mut files = Vec::new();
    for entry in folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension == "jsonl") {
            let modified = path.metadata().and_then(|metadata| metadata.modified());
            files.push((modified.unwrap_or(SystemTime::UNIX_EPOCH), path));
        }
    }
    files.sort_by_key(|file| Reverse(file.clone()));
    files.into_iter().map(|(modified, path)| Found { path, modified: modified.into() }).collect()
}

impl SessionFile {
    pub fn belongs_to(&self, cwd: &Path) -> bool {
        self.cwd == cwd || real_path(&self.cwd) == real_path(cwd)
    }
}
