//! `/todos carry`: bringing in an unfinished plan from another session of this project.

use std::path::Path;

use super::import::list_checks;
use super::question::Question;
use super::{Answer, CommandError};
use crate::archive::{
    Asker, Found, SessionFile, Survey, Unfinished, sessions_newest_first, unfinished_plans,
};
use crate::journal::{Restored, plan_digest};
use crate::plan::Draft;
use crate::session::{Host, Level, Session};
use crate::summary::replaced_remark;
use crate::text::{clip, count, listing};

const MAX_CHOICES: usize = 100;
/// `/new` is not to wait for a search through every session of the project.
const MAX_SESSIONS_FOR_HINT: usize = 20;

impl Session {
    /// After `/new`, points to the plan of the session that was left, if that can be carried.
    pub fn point_to_previous(&mut self, previous: &Path) {
        let copy = self.host_info.unsaved_plans().path(&previous.to_string_lossy());
        let Ok(file) = SessionFile::open(previous).or_else(|_| SessionFile::open(&copy)) else { return };
        if file.restore().plan.overall().open() == 0 {
            return;
        }
        let is_previous = |file: &Found| file.path.file_name() == previous.file_name();
        let mut files = self.session_files();
        let older = files.split_off(MAX_SESSIONS_FOR_HINT.min(files.len()));
        files.extend(older.into_iter().filter(is_previous));
        if let Some(plan) = self.survey(files).plans.iter().find(|plan| is_previous(&plan.file)) {
            let open = count(plan.open, "open task");
            let text = format!("The last session left {open}. /todos carry brings its plan here.");
            self.effects.tell(Level::Info, text);
        }
    }

    /// The files in Pi's session folder, and the copies of the sessions that are not there yet. The newest is first.
    fn session_files(&self) -> Vec<Found> {
        let (session_dir, copies) = (&*self.host_info.session_dir, self.host_info.unsaved_plans().folder);
        // Under `--no-session` there is no folder, and the empty path would be taken for the project's.
        let folders: Vec<&Path> =
            [session_dir, &copies].into_iter().filter(|dir| *dir != Path::new("")).collect();
        let mut files = sessions_newest_first(&folders);
        files.retain(|file| !(file.path.starts_with(&copies) && session_dir.join(file.name()).exists()));
        files
    }

    fn survey(&self, files: Vec<Found>) -> Survey {
        let name = self.host_info.session_name();
        let carried = &self.plan().history().carried;
        unfinished_plans(files, &Asker { cwd: &self.host_info.cwd, name: name.as_deref(), carried })
    }

    pub(super) fn carry(&mut self, host: &impl Host) -> Result<Answer, CommandError> {
        self.expect_no_open_work()?;
        let survey = self.survey(self.session_files());
        let passed_over = match survey.unreadable {
            0 => String::new(),
            files => format!(" Passed over {} that could not be read.", count(files, "file")),
        };
        let mut plans = survey.plans;
        if plans.is_empty() {
            return Err(CommandError(format!(
                "No other session of this project has an unfinished plan.{passed_over}"
            )));
        }
        if plans.len() == 1 || !self.host_info.mode.has_someone_to_ask() {
            return self.carry_from(&plans[0], &passed_over, host);
        }
        let title = match plans.len() {
            ..=MAX_CHOICES => format!("Carry which plan? The newest is first.{passed_over}"),
            all => format!("Carry which plan? These are the newest {MAX_CHOICES} of {all}.{passed_over}"),
        };
        plans.truncate(MAX_CHOICES);
        let options = plans.iter().zip(1..).map(|(plan, number)| option(plan, number)).collect();
        Ok(self.ask_to_choose(Question::Carry(plans), title, options))
    }

    pub(super) fn carry_from(
        &mut self,
        source: &Unfinished,
        remark: &str,
        host: &impl Host,
    ) -> Result<Answer, CommandError> {
        self.expect_no_open_work()?;
        let file = SessionFile::open(&source.file.path);
        let file =
            file.map_err(|error| CommandError(format!("That session cannot be read any more: {error}.")))?;
        let Restored { plan, flaws, .. } = file.restore();
        let digest = plan_digest(&plan);
        let carry_in = |draft: &mut Draft| {
            draft.carry_in(plan, source.file.name(), digest);
            Ok(())
        };
        let delta = self.edit(carry_in, host)?;

        let plan = self.plan();
        let (tally, when) = (plan.progress(), source.file.modified.date_and_time());
        let open = count(tally.open(), "open task");
        let mut text = format!(
            "Carried over the plan of {when}: {}/{} done, {open}.{remark}",
            tally.done(),
            tally.total()
        );
        let followed: Vec<_> = plan.followed().map(|link| &link.file).collect();
        if !followed.is_empty() {
            text += &format!(" It follows {}.", listing(followed, 5, |file| file.to_string()));
        }
        text.extend(delta.replaced.as_deref().map(replaced_remark));
        let checks = list_checks(
            plan.live_tasks().flat_map(|task| task.commands().map(|command| (&task.subject, command))),
        );
        if !checks.is_empty() {
            text +=
                &format!("\nIt has these checks, which run when the model completes their tasks:\n{checks}");
        }
        for flaw in flaws {
            self.effects.tell(Level::Warning, flaw.text().replace("this session's", "that session's"));
        }
        let text = self.keep_for_undo(delta, text);
        self.say(text)
    }

    fn expect_no_open_work(&self) -> Result<(), CommandError> {
        match self.plan().overall().open() {
            0 => Ok(()),
            open => Err(CommandError(format!(
                "This session has {}. Finish that plan, or drop it with /todos clear, before you carry another in.",
                count(open, "open task")
            ))),
        }
    }
}

fn option(plan: &Unfinished, number: usize) -> String {
    let when = plan.file.modified.date_and_time();
    format!("{number}. {when} · {}/{} done · {}", plan.done, plan.total, clip(&plan.next, 60))
}
