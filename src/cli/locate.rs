//! Finds the plan to print: in the file that was named, or in a session that is looked for as Pi does.

use std::path::{Path, PathBuf};

use super::Invocation;
use super::arguments::{Format, Options};
use super::source::Source;
use crate::archive::{SessionFile, sessions_newest_first};
use crate::files::{read_text, typed_path};
use crate::json;

/// `Err` says why there is none.
pub fn find_plan(options: &Options, invocation: &Invocation) -> Result<Source, String> {
    let cwd = &invocation.cwd;
    match (given(&options.file), given(&invocation.session_file_variable)) {
        (Some(file), _) if !is_session(&cwd.join(file)) => Source::of_task_file(&cwd.join(file), file),
        (Some(file), _) | (None, Some(file)) => named_session(file, cwd),
        (None, None) => newest_session(options, invocation),
    }
}

/// The name counts too, so that a session with a damaged first line is not reported as a file with no tasks.
fn is_session(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "jsonl") || SessionFile::open(path).is_ok()
}

fn named_session(file: &str, cwd: &Path) -> Result<Source, String> {
    let session =
        SessionFile::open(&cwd.join(file)).map_err(|error| format!("cannot read {file}: {error}."))?;
    Source::of_session(session, cwd).map_err(|flaws| format!("{file} has no plan.{flaws}"))
}

fn newest_session(options: &Options, invocation: &Invocation) -> Result<Source, String> {
    let cwd = &invocation.cwd;
    let folder = session_folder(options, invocation);
    let files = sessions_newest_first(&[&folder]);
    let sessions = files.iter().filter_map(|file| SessionFile::open(&file.path).ok());
    for session in sessions.filter(|session| session.belongs_to(cwd)) {
        match Source::of_session(session, cwd) {
            Ok(source) => return Ok(source),
            // An older plan is not what is being worked on.
            Err(flaws) if options.format == Format::Line || options.finished => {
                return Err(format!("the newest session of {} has no plan.{flaws}", cwd.display()));
            }
            Err(_) => {}
        }
    }
    Err(format!("no session of {} in {} has a plan.", cwd.display(), folder.display()))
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
