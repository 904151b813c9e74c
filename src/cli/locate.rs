//! Finds a session as Pi does.

use std::path::{Path, PathBuf};

use super::Invocation;
use super::arguments::{Format, Options};
use crate::archive::{SessionFile, sessions_newest_first};
use crate::files::{read_text, typed_path};
use crate::journal::Restored;
use crate::json;

/// `Err` says why there is none.
pub fn find_plan(options: &Options, invocation: &Invocation) -> Result<Restored, String> {
    let cwd = &invocation.cwd;
    if let Some(file) = given(&options.file).or(given(&invocation.session_file_variable)) {
        let session =
            SessionFile::open(&cwd.join(file)).map_err(|error| format!("cannot read {file}: {error}."))?;
        return with_tasks(session.restore()).map_err(|flaws| format!("{file} has no plan.{flaws}"));
    }

    let folder = session_folder(options, invocation);
    let files = sessions_newest_first(&[&folder]);
    let sessions = files.iter().filter_map(|file| SessionFile::open(&file.path).ok());
    for session in sessions.filter(|session| session.belongs_to(cwd)) {
        match with_tasks(session.restore()) {
            Ok(restored) => return Ok(restored),
            // An older plan is not what is being worked on, and a status bar cannot wait for the search.
            Err(flaws) if options.format == Format::Line => {
                return Err(format!("the newest session of {} has no plan.{flaws}", cwd.display()));
            }
            Err(_) => {}
        }
    }
    Err(format!("no session of {} in {} has a plan.", cwd.display(), folder.display()))
}

/// `Err` has a sentence for each flaw, which may be why.
fn with_tasks(restored: Restored) -> Result<Restored, String> {
    if restored.plan.overall().live() > 0 {
        return Ok(restored);
    }
    Err(restored.flaws.iter().map(|flaw| format!(" {}", flaw.text())).collect())
}

fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().filter(|value| !value.is_empty())
}

fn session_folder(options: &Options, invocation: &Invocation) -> PathBuf {
    let cwd = &invocation.cwd;
    if let Some(folder) = given(&options.session_dir).or(given(&invocation.session_dir_variable)) {
        return typed_path(folder, cwd);
    }
    let agent_dir = match given(&invocation.agent_dir_variable) {
        Some(folder) => typed_path(folder, cwd),
        None => invocation.home.join(".pi").join("agent"),
    };
    if let Some(folder) = setting_in(&cwd.join(".pi")).or_else(|| setting_in(&agent_dir)) {
        return typed_path(&folder, cwd);
    }
    let path = cwd.to_string_lossy();
    let name = path.strip_prefix(['/', '\\']).unwrap_or(&path).replace(['/', '\\', ':'], "-");
    agent_dir.join("sessions").join(format!("--{name}--"))
}

fn setting_in(folder: &Path) -> Option<String> {
    let mut text = read_text(&folder.join("settings.json")).ok()?.text;
    json_strip_comments::strip(&mut text).ok()?;
    json::parse(&text)["sessionDir"].as_str().filter(|folder| !folder.is_empty()).map(str::to_owned)
}
