//! `/todos restore`: bringing back a plan that was replaced.

use super::question::Question;
use super::{Answer, CommandError};
use crate::journal::earlier_plans;
use crate::plan::{Draft, Plan};
use crate::session::{Host, Session};
use crate::summary::replaced_remark;
use crate::text::{clip, count};

const MAX_CHOICES: usize = 50;

impl Session {
    /// The choice is among the plan that was replaced last and all that hold open work.
    pub(super) fn restore(&mut self, host: &impl Host) -> Result<Answer, CommandError> {
        let mut plans: Vec<Plan> = Vec::new();
        for plan in earlier_plans(self.host_info.stored_branch(host), self.plan().era()) {
            let is_choice = plans.is_empty() || plan.overall().open() > 0;
            if is_choice && plan != *self.plan() && !plans.contains(&plan) {
                plans.push(plan);
            }
            if plans.len() == MAX_CHOICES {
                break;
            }
        }
        if plans.is_empty() {
            return Err("No plan has been replaced in this session.".into());
        }
        if plans.len() == 1 || !self.host_info.mode.has_someone_to_ask() {
            return self.bring_back(plans.swap_remove(0), host);
        }
        let options = plans.iter().zip(1..).map(|(plan, number)| option(plan, number)).collect();
        Ok(self.ask_to_choose(
            Question::Restore(plans),
            "Bring back which plan? The newest is first.".into(),
            options,
        ))
    }

    pub(super) fn bring_back(&mut self, plan: Plan, host: &impl Host) -> Result<Answer, CommandError> {
        let bring_back = |draft: &mut Draft| {
            draft.bring_back(plan);
            Ok(())
        };
        let delta = self.edit(bring_back, host)?;
        let tally = self.plan().overall();
        let mut text =
            format!("Brought back a plan of {}, {} open.", count(tally.live(), "task"), tally.open());
        text.extend(delta.replaced.as_deref().map(replaced_remark));
        let text = self.keep_for_undo(delta, text);
        self.say(text)
    }
}

fn option(plan: &Plan, number: usize) -> String {
    let tally = plan.progress();
    let task = plan.most_pressing().or_else(|| plan.live_tasks().next());
    let subject = task.map(|task| clip(&task.subject, 60)).unwrap_or_default();
    format!("{number}. {}/{} done · {subject}", tally.done(), tally.total())
}
