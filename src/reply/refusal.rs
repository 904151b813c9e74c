//! The words of every refusal: the cause, then what would work.

use super::names::{clip, count, listing};
use crate::json::stringify;
use crate::plan::{Line, MAX_TASKS, Mention, Violation};
use crate::refusal::{Fault, Refusal};
use crate::request::Action;

/// The cause reads the same for both. The way out differs.
#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Model,
    Person,
}

impl Refusal {
    pub fn text(&self, audience: Audience) -> String {
        let (prefix, advice) = match audience {
            // Some providers have no error flag, so the text must say that the call failed.
            Audience::Model => ("Error: ", self.advice_for_model()),
            Audience::Person => ("", self.advice_for_person()),
        };
        format!("{prefix}{} {advice}", self.cause()).trim_end().into()
    }

    fn cause(&self) -> String {
        match self {
            Self::Malformed { at, fault } => malformed(at, fault),
            Self::SetOrAdd(open) => {
                format!("No action was given, and the plan has {}.", count(*open, "open task"))
            }
            Self::UnknownId { id, near } => {
                format!("There is no task {id}. {}", candidates("The plan has", near))
            }
            Self::UnknownName { name, phase, near } => {
                format!(
                    "No task{} is named {}. {}",
                    inside(phase),
                    quoted(name),
                    candidates("Nearest:", near)
                )
            }
            Self::UnknownPhase { name, near } if near.is_empty() => {
                format!("There is no phase {}: the plan has no named phases.", quoted(name))
            }
            Self::UnknownPhase { name, near } => {
                format!("There is no phase {}. Nearest: {}.", quoted(name), listing(near, 5, quoted))
            }
            Self::Ambiguous { name, matches } => format!("{} could be {}.", quoted(name), all(matches)),
            Self::Mismatch { task, said, near } => {
                let nearest =
                    if near.is_empty() { String::new() } else { format!(" Nearest: {}.", all(near)) };
                format!(
                    "The id points to {}, but the subject or phase says {}.{nearest}",
                    one(task),
                    quoted(said)
                )
            }
            Self::ForeignId { given, task } => format!("The new task {given} would be {}.", one(task)),
            Self::Repeated(task) => format!("{} appears twice.", one(task)),
            Self::Deleted(task) => format!("{} is deleted, which is final.", one(task)),
            Self::Completed { task, .. } => {
                format!("{} is completed, and update does not reopen.", one(task))
            }
            Self::LeftOut { tasks, .. } => format!("todos leaves out open work: {}.", all(tasks)),
            Self::Rule { violation, .. } => broken(violation),
            Self::Unseen(notices) => {
                format!("The plan changed while you were writing this call. {}", notices.join(" "))
            }
            Self::NotSaved(reason) => format!("The change could not be saved, so it was not made: {reason}"),
        }
    }

    fn advice_for_model(&self) -> String {
        let or_call = |advice: &str, lead: &str, offer: &Option<String>| match offer {
            Some(call) => format!("{advice} {lead}: {call}"),
            None => advice.to_owned(),
        };
        match self {
            Self::SetOrAdd(_) => {
                r#"Repeat the call with action "add" to keep the plan, or "set" to replace it."#.into()
            }
            Self::Ambiguous { .. } => "Use its id.".into(),
            Self::Mismatch { .. } => "Give the id alone. Only update renames.".into(),
            Self::ForeignId { .. } => "Ids are assigned in order: leave id out.".into(),
            Self::Repeated(_) => "Give each task once, with its final status.".into(),
            Self::Deleted(_) => "Create a new task instead.".into(),
            Self::Completed { offer, .. } => {
                or_call("If you mean to reopen it, use transition.", "This works", offer)
            }
            Self::LeftOut { offer, .. } => {
                or_call("Send every open task.", "Or cancel what is left out", offer)
            }
            Self::Rule { violation: Violation::TwoPhases { .. }, offer } => {
                or_call("Complete that work or set it to pending in the same call.", "This works", offer)
            }
            Self::Rule { violation: Violation::Duplicate { in_one_call: false, .. }, .. } => {
                "Change that task by its id, or use another subject.".into()
            }
            Self::Rule { violation: Violation::Cycle(_), .. } => {
                "Leave one link out, or use removeBlockedBy.".into()
            }
            Self::Unseen(_) => "Nothing was applied. Send only what still fits.".into(),
            _ => String::new(),
        }
    }

    fn advice_for_person(&self) -> String {
        match self {
            Self::Rule { violation: Violation::TwoPhases { .. }, .. } => {
                "Complete or reopen that work first.".into()
            }
            Self::Deleted(_) => "If you deleted it, /todos undo takes that back.".into(),
            _ => String::new(),
        }
    }
}

fn malformed(at: &str, fault: &Fault) -> String {
    const ACTIONS: &str = "set, add, transition, view, list, get, create, update, delete or clear";
    let place = if at.is_empty() { "The call" } else { at };
    match fault {
        Fault::NotJson(reason) => {
            format!("{place} is not valid JSON: {reason}. Send it as plain JSON, not in a string.")
        }
        Fault::Expected { kind, got } => format!("{place} must be {kind}, not {got}."),
        Fault::UnknownAction(word) => format!("{word} is not an action. Use {ACTIONS}."),
        Fault::UnknownStatus(word) => format!(
            "{word} in {place} is not a status. Use pending, in_progress, completed (seen to work), \
             waiting (stuck), cancelled (failed or given up) or deleted."
        ),
        Fault::NoAction => format!("action is missing. Use {ACTIONS}."),
        Fault::Needs(Action::Update) => format!(
            "update needs {}. An empty value changes nothing, so unblock with removeBlockedBy. A task cannot change phase.",
            usage(Action::Update)
        ),
        Fault::Needs(action) => format!("{} needs {}.", action.name(), usage(*action)),
        Fault::Lacks(what) => format!("{place} needs {what}."),
        Fault::Unused(Some(action)) => {
            format!("{} has no use for {place}. It takes {}.", action.name(), usage(*action))
        }
        Fault::Unused(None) => format!(
            "{place} has no use there. phases is a list of {{name, tasks}}. A task or a transition takes status, \
             description, blockedBy and activeForm (what is being done, or waited for)."
        ),
        Fault::GivenTwice => format!("{place} is given twice, with different values."),
        Fault::OverLimit { limit, unit: "bytes" } => {
            format!("{place} is over the limit of {} MiB.", limit >> 20)
        }
        Fault::OverLimit { limit, unit } => {
            format!("{place} is over the limit of {} {unit}.", grouped(*limit))
        }
    }
}

fn usage(action: Action) -> &'static str {
    match action {
        Action::Set => {
            "phases: [{name, tasks: [text]}], and optionally transitions, done, start; phases: [] alone clears"
        }
        Action::Add => "phases: [{name, tasks: [text]}], and optionally transitions, done, start",
        Action::Transition => "transitions: [{id, status}], or the id lists done and start",
        Action::View | Action::List => "only phase, status, includeDeleted, offset",
        Action::Get | Action::Delete => "id",
        Action::Create => "subject, and optionally description, activeForm, blockedBy, status, phase",
        Action::Update => {
            "id and any of status, subject, description, activeForm, blockedBy, addBlockedBy, removeBlockedBy"
        }
        Action::Clear => "nothing, and drops the whole plan",
    }
}

fn broken(violation: &Violation) -> String {
    match violation {
        Violation::TooManyTasks => {
            format!("A plan holds at most {} tasks. Delete some first.", grouped(MAX_TASKS))
        }
        Violation::TooManyPhases => format!("A plan holds at most {} phases.", grouped(MAX_TASKS)),
        Violation::OutOfIds => "This plan has used its last id. Start a new one.".into(),
        Violation::Duplicate { existing, in_one_call: true, .. } => {
            format!(
                "{} would be twice{}, where subjects are unique.",
                quoted(&existing.subject),
                inside(&existing.phase)
            )
        }
        Violation::Duplicate { existing, .. } => format!("There is already {}.", one(existing)),
        Violation::TwoPhases { started, others } => {
            format!(
                "Only one phase can be in progress, so {} cannot start beside {}.",
                one(started),
                all(others)
            )
        }
        Violation::BlocksItself(task) => format!("{} cannot be blocked by itself.", one(task)),
        Violation::DeletedBlocker(task) => {
            format!("{} is deleted, so nothing can be blocked by it.", one(task))
        }
        Violation::Cycle(tasks) => {
            format!("That closes a cycle, in which each waits on the next: {}.", all(tasks))
        }
    }
}

fn candidates(lead: &str, tasks: &[Mention]) -> String {
    if tasks.is_empty() { "The plan has no open tasks.".into() } else { format!("{lead} {}.", all(tasks)) }
}

fn all(tasks: &[Mention]) -> String {
    listing(tasks, 8, one)
}

fn one(task: &Mention) -> String {
    format!("{} {}{}", task.id, quoted(&task.subject), inside(&task.phase))
}

fn inside(phase: &Line) -> String {
    if phase.is_empty() { String::new() } else { format!(" in {}", clip(phase, 40)) }
}

fn quoted(text: &Line) -> String {
    stringify(&clip(text, 100))
}

/// For limits, which are all below a million.
fn grouped(number: usize) -> String {
    if number < 1_000 { number.to_string() } else { format!("{},{:03}", number / 1_000, number % 1_000) }
}
