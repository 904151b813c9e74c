//! `/todos export` and `/todos import`: between the plan and a file.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::command::{Answer, Circumstances};
use super::edits::Failure;
use super::{Host, Session};
use crate::files::read_text;
use crate::markdown::{self, Problem};
use crate::plan::Line;
use crate::reply::count;

const DEFAULT_FILE: &str = "TODO.md";

impl Session {
    pub(super) fn export(&self, file: &str, how: &Circumstances) -> Answer {
        let tasks = self.plan().overall().all.live();
        if tasks == 0 {
            return Answer::Error("There are no tasks to export.".into());
        }
        let path = resolve(if file.is_empty() { DEFAULT_FILE } else { file }, how.cwd);
        let (text, name) = (markdown::export(self.plan()), shown(&path, how.cwd));
        let written = match File::create_new(&path) {
            Ok(mut file) => file.write_all(text.as_bytes()),
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            Err(_) if !path.is_file() => return Answer::Error(format!("{name} is not a regular file.")),
            Err(_) if how.confirmed => fs::write(&path, text),
            Err(_) => return Answer::Confirm(format!("Overwrite {name}?")),
        };
        match written {
            Ok(()) => Answer::Info(format!("Wrote {} to {name}.", count(tasks, "task"))),
            Err(error) => Answer::Error(format!("Cannot write {name}: {error}.")),
        }
    }

    pub(super) fn import(&mut self, file: &str, cwd: &Path, host: &dyn Host) -> Result<String, Failure> {
        let path = resolve(file, cwd);
        let name = shown(&path, cwd);
        let text = read_text(&path).map_err(|error| Failure(format!("Cannot read {name}: {error}.")))?;
        let failure = |Problem { line, reason }| {
            let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
            Failure(format!("{name}{line}: {reason} Nothing was imported."))
        };
        let delta = self.edit(|draft| markdown::import(&text, draft).map_err(failure), host)?;
        Ok(self.remember(delta))
    }
}

/// A path as people type it into Pi: perhaps quoted, perhaps from `@` completion, perhaps under `~`.
fn resolve(file: &str, cwd: &Path) -> PathBuf {
    let file = file.strip_prefix('@').filter(|_| !cwd.join(file).exists()).unwrap_or(file);
    let file =
        ['"', '\''].iter().find_map(|&quote| file.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(file);
    match Path::new(file).strip_prefix("~").ok().zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => cwd.join(file),
    }
}

fn shown(path: &Path, cwd: &Path) -> Line {
    let relative = path.strip_prefix(cwd).ok().filter(|relative| !relative.as_os_str().is_empty());
    Line::new(&relative.unwrap_or(path).to_string_lossy())
}
