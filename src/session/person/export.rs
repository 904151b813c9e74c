//! `/todos export`: from the plan to a new checklist, or into one that exists.

use std::io::ErrorKind;
use std::path::Path;

use super::question::Question;
use super::task_file::TaskFile;
use super::{Answer, CommandError};
use crate::checklist::{self, ChecklistError};
use crate::files::{Encoding, WriteLock, read_text, write_atomically};
use crate::limits::{MAX_INPUT_BYTES, OverLimit};
use crate::plan::Link;
use crate::session::watch::cannot_read;
use crate::session::{Host, Session};
use crate::sync::{self, Left, Update};
use crate::text::{count, listing};

const UPDATE: &str = "Update it, and keep all that it has";
const APPEND: &str = "Add the tasks to it, and keep all that it has";
const REPLACE: &str = "Replace it with the plan";
const CANCEL: &str = "Leave it alone";

/// A file that exists, and what updating it would do.
struct Existing {
    update: Update,
    encoding: Encoding,
    /// A list with no box is one only if the plan has some of its items.
    is_checklist: bool,
}

impl Session {
    pub(super) fn export(&mut self, typed: &str, host: &impl Host) -> Result<Answer, CommandError> {
        let cwd = &self.host_info.cwd;
        let file = match self.plan().followed().collect::<Vec<_>>()[..] {
            [only] if typed.is_empty() => TaskFile::at(cwd.join(&*only.file), cwd),
            _ => TaskFile::typed(typed, cwd),
        };
        let _lock = self.prepare_export(&file)?;
        let name = &file.name;
        match file.path.metadata() {
            Ok(metadata) if !metadata.is_file() => {
                return Err(format!("{name} is not a regular file.").into());
            }
            Ok(metadata) if metadata.len() > 0 => {}
            Err(_) if file.path.parent().is_some_and(|folder| !folder.exists()) => {
                return Err(format!("Cannot write {name}: its folder does not exist.").into());
            }
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(format!("Cannot write {name}: {error}.").into());
            }
            _ => return self.write_whole_plan(&file, host),
        }
        let can_ask = self.host_info.mode.has_someone_to_ask();
        let (reason, options) = match self.read_existing(&file) {
            Ok(existing) if !existing.is_checklist => (format!("{name} is no checklist."), vec![APPEND]),
            Ok(existing) if existing.update.unknown > 0 && can_ask => (
                format!("{name} has {} that the plan lacks.", count(existing.update.unknown, "task")),
                vec![UPDATE],
            ),
            Ok(existing) => return self.write_update(&file, existing, host),
            Err(CommandError(reason)) => (reason, Vec::new()),
        };
        if !can_ask {
            return Err(format!("{reason} There is no one to ask, so it was left alone.").into());
        }
        let options = options.into_iter().chain([REPLACE, CANCEL]).map(String::from).collect();
        Ok(self.ask_to_choose(Question::Export(file.path), reason, options))
    }

    /// The file is read again, since it may have changed while the question was open.
    pub(super) fn export_as_chosen(
        &mut self,
        path: &Path,
        option: &str,
        host: &impl Host,
    ) -> Result<Answer, CommandError> {
        let file = TaskFile::at(path.into(), &self.host_info.cwd);
        let _lock = self.prepare_export(&file)?;
        match option {
            UPDATE | APPEND => self.write_update(&file, self.read_existing(&file)?, host),
            REPLACE => self.write_whole_plan(&file, host),
            _ => self.say(format!("{} was left alone.", file.name)),
        }
    }

    fn prepare_export(&self, file: &TaskFile) -> Result<WriteLock, CommandError> {
        if self.plan().overall().live() == 0 {
            return Err("There are no tasks to export.".into());
        }
        if let Some(trouble) = self.watches.trouble_with(&file.name) {
            return Err(format!("{trouble} Nothing was written.").into());
        }
        WriteLock::take(&file.path).map_err(|error| format!("Cannot write {}: {error}.", file.name).into())
    }

    fn base_of(&self, file: &TaskFile) -> Link {
        self.plan()
            .link(&file.name)
            .map_or_else(|| Link::new(file.name.clone(), false, Vec::new()), |link| Link::clone(link))
    }

    fn read_existing(&self, file: &TaskFile) -> Result<Existing, CommandError> {
        let old = read_text(&file.path).map_err(|error| cannot_read(&file.name, &error))?;
        let cannot_update =
            |problem: ChecklistError| format!("{} So it cannot be updated.", problem.in_file(&file.name));
        let checklist = checklist::read(&old.text, file.dialect).map_err(cannot_update)?;
        let update =
            sync::update(&old.text, &checklist, &self.base_of(file), self.plan()).map_err(cannot_update)?;
        let is_checklist = checklist.has_boxes || update.unknown < checklist.items.len();
        Ok(Existing { update, encoding: old.encoding, is_checklist })
    }

    fn write_whole_plan(&mut self, file: &TaskFile, host: &impl Host) -> Result<Answer, CommandError> {
        let update = sync::whole_file(self.plan(), &self.base_of(file), file.dialect);
        let update = update.map_err(|problem| {
            format!("{} Import would refuse that, so nothing was written.", problem.in_file(&file.name))
        })?;
        write(file, &update.text, &Encoding::default())?;
        self.remember_items(update.link, host)?;
        self.say(format!("Wrote {} to {}.", count(update.added, "task"), file.name))
    }

    fn write_update(
        &mut self,
        file: &TaskFile,
        Existing { update, encoding, .. }: Existing,
        host: &impl Host,
    ) -> Result<Answer, CommandError> {
        let deeds = [(update.marked.len(), "marked"), (update.added, "added")]
            .into_iter()
            .filter(|(tasks, _)| *tasks > 0);
        let deeds = listing(deeds, usize::MAX, |(tasks, verb)| format!("{} {verb}", count(tasks, "task")));
        let mut text = format!("No change to {}.", file.name);
        if !deeds.is_empty() {
            write(file, &update.text, &encoding)?;
            text = format!("Updated {}: {deeds}.", file.name);
        }
        text += &differences(&update);
        self.remember_items(update.link, host)?;
        self.say(text)
    }

    /// From now on the file's items are these tasks.
    fn remember_items(&mut self, link: Link, host: &impl Host) -> Result<(), CommandError> {
        self.save_link(link, host).map_err(|refusal| {
            format!("The file was written, but the session was not. {}", refusal.for_person()).into()
        })
    }
}

fn write(file: &TaskFile, text: &str, encoding: &Encoding) -> Result<(), CommandError> {
    let (name, bytes) = (&file.name, encoding.encode(text));
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(format!(
            "Nothing was written to {name}: the text {}, so import would refuse it.",
            OverLimit::Bytes
        )
        .into());
    }
    write_atomically(&file.path, &bytes).map_err(|error| format!("Cannot write {name}: {error}.").into())
}

fn differences(update: &Update) -> String {
    let mut text = String::new();
    for kind in update.left.chunk_by(|a, b| a.0 == b.0) {
        let words = match kind[0].0 {
            Left::SetAsideByModel => "Left open, although the model cancelled them or set them waiting",
            Left::Deleted => "Left in the file, although deleted from the plan",
            Left::ChangedInFile => "Not marked, because their lines have changed since the last import",
            Left::EditedInPlan => "Worded differently in the plan, and left as the file has them",
            Left::GoneFromFile => "No longer in the file, and not put back",
            Left::OfOtherFile => "Not added, because they belong to another file",
            Left::Unproven => "Not ticked, because they were completed without the file's check",
        };
        text += &format!(" {words}: {}.", listing(kind, 20, |(_, id)| id.to_string()));
    }
    if update.unknown > 0 {
        text += &format!(" The file has {} that the plan lacks.", count(update.unknown, "task"));
    }
    text
}
