//! The end of a run: its cost, its report and Pi's exit code.

use super::events::{RunMessage, RunMessageDetails};
use super::set_optional;
use crate::journal::{REPORT_ENTRY, SavedReport};
use crate::json::{JsonView, stringify};
use crate::memo;
use crate::plan::{Link, Plan};
use crate::run::{Ending, Report, Surroundings};
use crate::session::commit::Occasion;
use crate::session::{Host, Level, Mode, Session};

impl Session {
    pub(in crate::session) fn end_run(&mut self, ending: &Ending, host: &impl Host) {
        if self.runs.current.is_none() {
            return;
        }
        self.sync(host);
        self.report_run(ending, host);
        let made_required = std::mem::take(&mut self.runs.made_required);
        let has_finished_list = self.runs.has_finished_list;
        // If this is not saved, the tasks stay required and the check stays on, which loses nothing.
        let _ = self.change(Occasion::Upkeep, host, |draft, _| {
            set_optional(&made_required, true, draft);
            if has_finished_list && draft.list().finished {
                draft.end_check_of_finished_list();
            }
            Ok(())
        });
    }

    /// Ends the run without changing the plan, since the session may be on another branch by now.
    pub(in crate::session) fn report_run(&mut self, ending: &Ending, host: &impl Host) {
        if self.is_run_on() {
            self.report_run_of(&self.plan().clone(), ending, host);
        }
    }

    /// `plan` is the one that the run was of.
    pub(in crate::session) fn report_run_of(&mut self, plan: &Plan, ending: &Ending, host: &impl Host) {
        if *ending != Ending::LeftBranch {
            self.count_cost(host);
        }
        let is_unattended = !self.host_info.mode.has_someone_to_ask();
        let session_file = self.host_info.session_file.as_ref().filter(|file| is_unattended && file.exists());
        let session_file = session_file.map(|file| file.to_string_lossy().into_owned());
        let around = Surroundings { now: host.now(), file_troubles: self.file_troubles(plan), session_file };
        let Some(run) = self.runs.current.take() else { return };
        let report = run.report(ending, plan, &around);
        self.tell_report(&report, ending, host);
        self.runs.has_succeeded = report.success;
        if !report.success {
            self.fail_job();
        }
        self.effects.report = Some(report.into());
        self.effects.redraw = true;
    }

    /// The terminal draws the saved report, which outlasts both the next notice and a restart.
    fn tell_report(&mut self, report: &Report, ending: &Ending, host: &impl Host) {
        let saved = stringify(&SavedReport { success: report.success, text: report.text.clone() });
        let is_saved = *ending != Ending::LeftBranch && host.append(REPORT_ENTRY, &saved).is_ok();
        if is_saved && self.host_info.mode == Mode::Tui {
            return;
        }
        let was_asked_for =
            matches!(ending, Ending::PersonWrote | Ending::PersonStopped | Ending::Interrupted);
        let level = if report.success || was_asked_for { Level::Info } else { Level::Warning };
        self.effects.tell(level, report.text.clone());
    }

    /// `pi -p` fails if its last message is an answer that broke off, so after a success another message has to come last.
    pub fn closing_message(&self, host: &impl Host) -> Option<RunMessage> {
        let last = host.branch().find_map(|entry| entry.get("message"))?;
        let broke_off = matches!(last.text("stopReason").as_str(), "error" | "aborted" | "length");
        (self.runs.has_succeeded && broke_off).then(|| RunMessage {
            custom_type: REPORT_ENTRY,
            content: memo::memo(&["The run has succeeded.".into()]),
            display: false,
            details: RunMessageDetails { whole: Vec::new() },
        })
    }

    /// What is wrong with each file that holds a task of the run.
    pub(super) fn file_troubles(&self, plan: &Plan) -> Vec<String> {
        let Some(run) = self.runs.current() else { return Vec::new() };
        let is_of_run = |link: &&Link| {
            run.options.what.is_empty() || run.tasks().iter().any(|&id| link.position(id).is_some())
        };
        plan.followed()
            .filter(is_of_run)
            .filter_map(|link| self.watches.trouble_with(&link.file).cloned())
            .collect()
    }

    /// Adds what the entries since the last count have cost, as Pi's footer does.
    pub(super) fn count_cost(&mut self, host: &impl Host) {
        let Some(run) = &mut self.runs.current else { return };
        let mut newest = None;
        for entry in host.branch() {
            let id = entry.text("id");
            if id == self.runs.costed_up_to {
                break;
            }
            newest.get_or_insert(id);
            let usage = entry.get("message").unwrap_or(entry).get("usage");
            run.add_cost(usage.and_then(|usage| usage.get("cost")?.get("total")?.as_number()).unwrap_or(0.0));
        }
        if let Some(id) = newest {
            self.runs.costed_up_to = id;
        }
    }
}
