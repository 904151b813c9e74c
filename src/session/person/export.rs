//! `/todos export`: from the plan to a new checklist, or into one that exists.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::Path;

use super::dialog::Question;
use super::import::{TaskFile, in_file};
use super::{Answer, CommandError};
use crate::checklist::{self, ChecklistError, Difference, Export, Update};
use crate::files::{Encoding, read_text, write_atomically};
use crate::journal::{EXPORT_ENTRY, EarlierExported, earlier_plans};
use crate::json::stringify;
use crate::limits::{MAX_INPUT_BYTES, OverLimit};
use crate::plan::{Draft, Task, TaskId};
use crate::refusal::Refusal;
use crate::session::host::saved_data;
use crate::session::{Host, Session};
use crate::text::{Line, count, listing};

const UPDATE: &str = "Update it, and keep all that it has";
const APPEND: &str = "Add the tasks to it, and keep all that it has";
const REPLACE: &str = "Replace it with the plan";
const CANCEL: &str = "Leave it alone";
const MAX_EARLIER_PLANS: usize = 20;

/// A file that exists, and what updating it would do.
struct Existing {
    update: Update,
    encoding: Encoding,
    is_unchanged: bool,
}

impl Session {
    pub(super) fn export(&mut self, typed: &str, host: &impl Host) -> Result<Answer, CommandError> {
        let file = TaskFile::typed(typed, &self.host_info.cwd);
        if self.plan().overall().live() == 0 {
            // A model may have cleared the plan once its work was done.
            return match self.read_existing(&file, host) {
                Ok(existing) if existing.update.marks_set > 0 => self.write_update(&file, existing, host),
                _ => Err("There are no tasks to export.".into()),
            };
        }
        let name = &file.name;
        match file.path.metadata() {
            Ok(metadata) if !metadata.is_file() => {
                return Err(CommandError(format!("{name} is not a regular file.")));
            }
            Ok(metadata) if metadata.len() > 0 => {}
            Err(_) if file.path.parent().is_some_and(|folder| !folder.exists()) => {
                return Err(CommandError(format!("Cannot write {name}: its folder does not exist.")));
            }
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(CommandError(format!("Cannot write {name}: {error}.")));
            }
            _ => return self.write_whole_plan(&file, host),
        }

        let can_ask = self.host_info.mode.has_someone_to_ask();
        let (reason, options) = match self.read_existing(&file, host) {
            Ok(existing) if !existing.update.is_checklist => {
                (format!("{name} is no checklist."), vec![APPEND])
            }
            Ok(existing) if existing.update.unknown > 0 && can_ask => (
                format!("{name} has {} that the plan lacks.", count(existing.update.unknown, "task")),
                vec![UPDATE],
            ),
            Ok(existing) => return self.write_update(&file, existing, host),
            Err(CommandError(reason)) => (reason, Vec::new()),
        };
        if !can_ask {
            return Err(CommandError(format!("{reason} There is no one to ask, so it was left alone.")));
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
        match option {
            UPDATE | APPEND => self.write_update(&file, self.read_existing(&file, host)?, host),
            REPLACE => self.write_whole_plan(&file, host),
            _ => self.say(format!("{} was left alone.", file.name)),
        }
    }

    fn read_existing(&self, file: &TaskFile, host: &impl Host) -> Result<Existing, CommandError> {
        let name = &file.name;
        let old =
            read_text(&file.path).map_err(|error| CommandError(format!("Cannot read {name}: {error}.")))?;
        let cannot_update = |problem: ChecklistError| in_file(name, problem, "So it cannot be updated.");
        let checklist = checklist::read(&old.text, file.dialect).map_err(cannot_update)?;
        let earlier =
            earlier_plans(self.host_info.stored_branch(host), self.plan().era()).take(MAX_EARLIER_PLANS);
        let exported = LazyCell::new(|| exported_eras(name, host));
        let earlier = earlier.filter(|plan| !exported.contains(&plan.era()));
        let update =
            checklist::update(&old.text, &checklist, name, self.plan(), earlier).map_err(cannot_update)?;
        Ok(Existing { is_unchanged: update.export.text == old.text, update, encoding: old.encoding })
    }

    fn write_whole_plan(&mut self, file: &TaskFile, host: &impl Host) -> Result<Answer, CommandError> {
        let export = checklist::export(self.plan(), &file.name, file.dialect);
        let export = export.map_err(|problem| {
            in_file(&file.name, problem, "Import would refuse that, so nothing was written.")
        })?;
        write(file, &export, &Encoding::default())?;
        let text = format!("Wrote {} to {}.", count(export.sources.len(), "task"), file.name);
        self.remember_items(export, host)?;
        self.say(text)
    }

    fn write_update(
        &mut self,
        file: &TaskFile,
        existing: Existing,
        host: &impl Host,
    ) -> Result<Answer, CommandError> {
        let Existing { update, encoding, is_unchanged } = existing;
        let mut text = if is_unchanged {
            format!("No change to {}.", file.name)
        } else {
            write(file, &update.export, &encoding)?;
            let mut parts = Vec::new();
            for (tasks, verb) in [(update.marks_set, "marked"), (update.added, "added")] {
                if tasks > 0 {
                    parts.push(format!("{} {verb}", count(tasks, "task")));
                }
            }
            format!("Updated {}: {}.", file.name, parts.join(", "))
        };
        text += &differences(&update);
        if !update.earlier_eras.is_empty() {
            let exported = EarlierExported { file: file.name.clone(), eras: update.earlier_eras };
            host.append(EXPORT_ENTRY, &stringify(&exported))
                .map_err(|reason| only_in_file(&Refusal::NotSaved(reason)))?;
        }
        self.remember_items(update.export, host)?;
        self.say(text)
    }

    /// From now on the file's items are these tasks. That is no edit of the person's, so it cannot be undone.
    fn remember_items(&mut self, export: Export, host: &impl Host) -> Result<(), CommandError> {
        let remember = |draft: &mut Draft| {
            for (id, source) in export.sources {
                if draft[id].source_in(&source.file) != Some(&source) {
                    draft.edit(id, |task: &mut Task| task.set_source(source));
                }
            }
            Ok(())
        };
        self.edit(remember, host).map(drop).map_err(|refusal| only_in_file(&refusal))
    }
}

fn only_in_file(refusal: &Refusal) -> CommandError {
    CommandError(format!("The file was written, but the session was not. {}", refusal.for_person()))
}

/// The replaced plans that have had their say in `file`. A tick that is taken out after that stays out.
fn exported_eras(file: &Line, host: &impl Host) -> BTreeSet<u32> {
    let exports = saved_data::<EarlierExported>(EXPORT_ENTRY, host);
    exports.filter(|export| export.file == *file).flat_map(|export| export.eras).collect()
}

fn write(file: &TaskFile, export: &Export, encoding: &Encoding) -> Result<(), CommandError> {
    let (name, bytes) = (&file.name, encoding.encode(&export.text));
    if bytes.len() > MAX_INPUT_BYTES {
        return Err(CommandError(format!(
            "Nothing was written to {name}: the text {}, so import would refuse it.",
            OverLimit::Bytes
        )));
    }
    write_atomically(&file.path, &bytes)
        .map_err(|error| CommandError(format!("Cannot write {name}: {error}.")))
}

fn differences(update: &Update) -> String {
    let mut by_kind: BTreeMap<Difference, Vec<TaskId>> = BTreeMap::new();
    for &(id, difference) in &update.differences {
        by_kind.entry(difference).or_default().push(id);
    }
    let mut text = String::new();
    for (difference, ids) in by_kind {
        let ids = listing(ids, 20, |id| id.to_string());
        text += &match difference {
            Difference::MarkedInFile(status) => {
                format!(" Marked {} in the file, and left so: {ids}.", status.words())
            }
            Difference::DeletedHere => format!(" Deleted here, and left in the file: {ids}."),
            Difference::LeftFile => format!(" No longer in the file, and not put back: {ids}."),
            Difference::NextJob => {
                format!(" Not ticked, since the file seems to hold a new job with such an item: {ids}.")
            }
            Difference::OfOtherFile => format!(" Not added, since they belong to another file: {ids}."),
            Difference::Unproven => format!(" Completed without the file's check, and not ticked: {ids}."),
            Difference::Description => format!(" Described differently in the file, and left so: {ids}."),
            Difference::Note => format!(" The file has a note that the task does not: {ids}."),
            Difference::Check => format!(" The file has a check that the task does not: {ids}."),
            Difference::Dependency => format!(" The file has a dependency that the task does not: {ids}."),
            Difference::Renamed => format!(" Worded differently in the file, and left so: {ids}."),
        };
    }
    if update.unknown > 0 {
        text += &format!(" The file has {} that the plan lacks.", count(update.unknown, "task"));
    }
    text
}
