//! Keeps a copy of the plan until Pi has written its session, which it does only after the first exchange.

use super::{Level, Session};
use crate::archive::SessionFile;
use crate::journal::plan_digest;
use crate::plan::{Delta, Plan};

#[derive(Default)]
pub struct Unsaved {
    is_on_disk: bool,
    has_copy: bool,
    was_told: bool,
}

impl Session {
    /// Returns `text`, with a remark the first time that quitting would leave tasks only in the copy.
    pub(super) fn with_saving_remark(&mut self, text: String) -> String {
        if !self.unsaved.has_copy || self.unsaved.was_told || !has_work_in_no_file(self.plan()) {
            return text;
        }
        self.unsaved.was_told = true;
        let gap = if text.contains('\n') { "\n" } else { " " };
        format!("{text}{gap}If you quit before the model has answered, /todos carry brings these tasks back.")
    }

    pub(super) fn keep_while_unsaved(&mut self, delta: &Delta) {
        self.notice_if_saved();
        if self.unsaved.is_on_disk {
            if delta.replaced.is_some() {
                self.release_carried_copies();
            }
            return;
        }
        let Some(name) = self.host_info.session_name() else { return };
        let copies = self.host_info.unsaved_plans();
        self.unsaved.has_copy = false;
        // A carried plan that was finished here must not be offered from its source again.
        if !has_work_in_no_file(self.plan()) && self.plan().history().carried.is_empty() {
            return copies.remove(&name);
        }
        match copies.keep(&name, &self.host_info.cwd, self.plan()) {
            Ok(()) => self.unsaved.has_copy = true,
            Err(error) => {
                let folder = copies.folder.display();
                let text = format!(
                    "Pi has not saved this session yet, and {folder} cannot take a copy of the plan: {error}."
                );
                self.effects.tell(Level::Warning, text);
            }
        }
    }

    /// Removes the copies that are no longer needed, once Pi has written the session.
    pub(super) fn notice_if_saved(&mut self) {
        if self.unsaved.is_on_disk || !self.host_info.session_file.as_ref().is_some_and(|file| file.exists())
        {
            return;
        }
        self.unsaved = Unsaved { is_on_disk: true, ..Unsaved::default() };
        if let Some(name) = self.host_info.session_name() {
            self.host_info.unsaved_plans().remove(&name);
        }
        self.release_carried_copies();
    }

    fn release_carried_copies(&self) {
        let copies = self.host_info.unsaved_plans();
        for source in &self.plan().history().carried {
            let copy = SessionFile::open(&copies.path(&source.session));
            if copy.is_ok_and(|copy| plan_digest(&copy.restore().plan) == source.digest) {
                copies.remove(&source.session);
            }
        }
    }

    /// Puts back the copy that `plan` was carried from, when that carry has been undone.
    pub(super) fn return_carried_copy(&self, plan: &Plan) {
        let mut plan = plan.clone();
        let Some(source) = plan.history.carried.pop() else { return };
        let copies = self.host_info.unsaved_plans();
        let is_elsewhere = self.host_info.session_dir.join(&source.session).exists()
            || copies.path(&source.session).exists();
        if !is_elsewhere && !self.plan().history().carried.contains(&source) {
            // If this fails, `/todos restore` still has the plan.
            let _ = copies.keep(&source.session, &self.host_info.cwd, &plan);
        }
    }
}

/// A followed file holds its own tasks.
fn has_work_in_no_file(plan: &Plan) -> bool {
    plan.open_tasks().any(|task| plan.followed_file_of(task.id).is_none())
}
