//! What `pi-todo` has read: the plan of a session, or of a task file.

use std::path::Path;

use crate::api::MarkdownPlan;
use crate::archive::{FollowedFile, SessionFile, catch_up, plan_of, read_checklist};
use crate::checklist::Dialect;
use crate::journal::Restored;
use crate::plan::Plan;
use crate::text::{clip, count};

pub struct Source {
    pub plan: Plan,
    pub dialect: Dialect,
    pub warnings: Vec<String>,
    is_damaged: bool,
    followed: Vec<FollowedFile>,
}

impl Source {
    /// `Err` has a sentence for each flaw of a session that has no plan, which may be why.
    pub fn of_session(session: SessionFile, cwd: &Path) -> Result<Self, String> {
        let project = cwd.join(&session.cwd);
        let Restored { mut plan, flaws, .. } = session.restore();
        let followed = catch_up(&mut plan, &project);
        if plan.overall().live() == 0 {
            return Err(flaws.iter().map(|flaw| format!(" {}", flaw.text())).collect());
        }
        let mut warnings: Vec<String> = flaws.iter().map(|flaw| flaw.text()).collect();
        warnings.extend(followed.iter().filter_map(|file| file.checklist.as_ref().err().cloned()));
        Ok(Self { plan, dialect: Dialect::Common, is_damaged: !warnings.is_empty(), warnings, followed })
    }

    pub fn of_task_file(path: &Path, name: &str) -> Result<Self, String> {
        let MarkdownPlan { plan, dialect, warnings } = MarkdownPlan::of(&read_checklist(path, name)?, name)?;
        Ok(Self { plan, dialect, warnings, is_damaged: false, followed: Vec::new() })
    }

    /// `Err` says what is open, or that there is no telling.
    pub fn expect_finished(&self) -> Result<(), String> {
        if self.is_damaged {
            return Err("cannot tell whether the work is finished.".into());
        }
        expect_no_open_work(&self.plan, "the plan")?;
        // A task that was cancelled, or whose tick could not be written, is still open in its file.
        for FollowedFile { name, checklist } in &self.followed {
            let plan = plan_of(checklist.as_ref()?).map_err(|problem| problem.in_file(name))?;
            expect_no_open_work(&plan, name)?;
        }
        Ok(())
    }
}

fn expect_no_open_work(plan: &Plan, name: &str) -> Result<(), String> {
    let Some(next) = plan.most_pressing() else { return Ok(()) };
    Err(format!(
        "{name} has {}. Next: {}",
        count(plan.overall().open(), "open task"),
        clip(&next.subject, 100)
    ))
}
