//! `/todos carry`: bringing in an unfinished plan from another session of this project.

use std::path::Path;

use super::dialog::Question;
use super::import::list_checks;
use super::{Answer, CommandError};
use crate::archive::{SessionFile, Unfinished, sessions_newest_first, unfinished_plans};
use crate::journal::{Restored, plan_digest};
use crate::plan::Draft;
use crate::session::{Host, Level, Session};
use crate::summary::replaced_remark;
use crate::text::{clip, count};

const MAX_CHOICES: usize = 100;

impl Session {
    /// After `/new`, points to the plan of the session that was left, if that is unfinished.
    pub fn point_to_previous(&mut self, previous: &Path) {
        let copy = self.host_info.unsaved_plans().path(&previous.to_string_lossy());
        let Ok(file) = SessionFile::open(previous).or_else(|_| SessionFile::open(&copy)) else { return };
        let open = file.restore().plan.overall().open();
        if open > 0 {
            let text = format!(
                "The last session left {}. /todos carry brings its plan here.",
                count(open, "open task")
            );
            self.effects.tell(Level::Info, text);
        }
    }

    pub(super) fn carry(&mut self, host: &impl Host) -> Result<Answer, CommandError> {
        self.expect_no_open_work()?;
        let here = &self.host_info;
        let copies = here.unsaved_plans();
        let own_name = here.session_name();
        // Under `--no-session` there is no folder, and the empty path would be taken for the project's.
        let folders: Vec<&Path> =
            [&*here.session_dir, &*copies.folder].into_iter().filter(|dir| *dir != Path::new("")).collect();
        let mut files = sessions_newest_first(&folders);
        files.retain(|file| {
            let is_stale_copy =
                file.path.starts_with(&copies.folder) && here.session_dir.join(file.name()).exists();
            !is_stale_copy && Some(file.name()) != own_name
        });

        let survey = unfinished_plans(files, &here.cwd, &self.plan().history().carried);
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
        if plans.len() == 1 || !here.mode.has_someone_to_ask() {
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
