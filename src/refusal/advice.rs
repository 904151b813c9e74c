//! The way out of a refusal, which differs between the model and the person.

use super::{PlaceError, Refusal, RunBar};
use crate::plan::Violation;
use crate::text::quoted;

impl Refusal {
    pub(super) fn advice_for_model(&self) -> String {
        let advice = match self {
            Self::WithOffer { refusal, call } => {
                return format!("{} This works: {call}", refusal.advice_for_model());
            }
            Self::WrongPhase { task, said } => {
                let (id, phase) = (task.id.get(), quoted(said));
                return format!(
                    "Leave phase out. To move the task, use before or after, or send only \
                     {{\"action\":\"update\",\"id\":{id},\"phase\":{phase}}}."
                );
            }
            Self::SetOrAdd(_) => {
                r#"Repeat the call with action "add" to keep the plan, or "set" to replace it."#
            }
            Self::Ambiguous { matches, .. } if matches.iter().all(|task| task.is_new) => {
                "Give each its own id."
            }
            Self::Ambiguous { .. } => "Use its id.",
            Self::WrongName { task, said, .. } => {
                let (id, subject) = (task.id.get(), quoted(said));
                return format!(
                    "Give the id alone or, to rename that task, send \
                     {{\"action\":\"update\",\"id\":{id},\"subject\":{subject}}}."
                );
            }
            Self::BadPlace { problem: PlaceError::NotIn(_), .. } => "Leave phase out, or name a task in it.",
            Self::BadPlace { problem: PlaceError::TwoPlaces, .. } => "Give before or after, not both.",
            Self::BadPlace { problem: PlaceError::NotUnder(_), .. } => {
                "Leave parent out, or name one of its sub-tasks."
            }
            Self::Rule(Violation::OpenSubtasks { .. }) => {
                "Do those first. If they are done, complete them in the same call."
            }
            Self::ForeignId { .. } => "Ids are assigned in order: leave id out.",
            Self::Repeated(_) => "Give each task once, with all its changes.",
            Self::Deleted(_) => "Create a new task instead.",
            Self::Completed(_) => "If you mean to reopen it, use transition.",
            Self::LeftOut(_) => {
                "Send every open task, as cancelled if it is to go, or add merge: true to leave them alone."
            }
            Self::CheckLocked(_) => "Make it pass, or set the task waiting with a note that says why.",
            Self::CheckInParallel(_) => "Nothing was applied. Send this call alone.",
            Self::PersonsWork(_) => {
                "Use add for new tasks, parent to split a task into sub-tasks, or cancel a task with a note that says why."
            }
            Self::CheckAwaitsYes(_) => "Leave the task open, and go on with another.",
            Self::NotInRun { bar: RunBar::LimitReached(_), .. } => {
                "Nothing was applied. Send the call without that task, and then stop."
            }
            Self::NotInRun { .. } => {
                "Nothing was applied. Leave that task as it is, and send the call without it."
            }
            Self::CheckNotPassed { is_given_up: true, .. } => {
                "That was the last try, so the task has been set waiting. Go on with another."
            }
            Self::CheckNotPassed { .. } => {
                "Fix the cause and complete the task again, or set it waiting with a note that says why."
            }
            Self::Unseen(_) => "Nothing was applied. Send only what still fits.",
            Self::Rule(Violation::TwoPhases { .. }) => {
                "Complete that work or set it to pending in the same call."
            }
            Self::Rule(Violation::Duplicate { twin, .. }) if !twin.is_new => {
                "Change that task by its id, or use another subject."
            }
            Self::Rule(Violation::Cycle(_)) => "Leave one link out, or use removeBlockedBy.",
            _ => "",
        };
        advice.into()
    }

    pub(super) fn advice_for_person(&self) -> &'static str {
        match self {
            Self::Deleted(_) => "If you deleted it, /todos undo takes that back.",
            Self::Rule(Violation::Duplicate { .. }) => {
                "Tasks with the same phase and parent need different subjects."
            }
            _ => "",
        }
    }
}
