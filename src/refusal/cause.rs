//! What is wrong, in words that serve the model and the person alike.

use super::{PlaceError, Protection, Refusal, RunBar};
use crate::call::{Action, Fault, Malformed, schema};
use crate::limits::{MAX_LEVELS, MAX_TASKS};
use crate::plan::{Mention, Violation};
use crate::text::{Line, as_data, clip, count, grouped, listing, quoted};

impl Refusal {
    pub(super) fn cause(&self) -> String {
        match self {
            Self::Malformed(malformed) => unreadable(malformed),
            Self::Rule(violation) => broken(violation),
            Self::SetOrAdd(open) => {
                format!("No action was given, and the plan has {}.", count(*open, "open task"))
            }
            Self::UnknownId { id, near, new_ids } => {
                let rest = match (new_ids.end - new_ids.start, near.is_empty()) {
                    (0, true) => "The plan has no tasks.".into(),
                    (0, false) => format!("Nearest: {}.", all(near)),
                    (1, true) => {
                        format!("The new task would get the id {}, and there is no other.", new_ids.start)
                    }
                    (1, false) => format!(
                        "The plan has {}, and the new task would get the id {}.",
                        all(near),
                        new_ids.start
                    ),
                    _ => format!("The new tasks would get the ids {} to {}.", new_ids.start, new_ids.end - 1),
                };
                format!("There is no task {id}. {rest}")
            }
            Self::UnknownName { name, phase, near } => {
                format!("No task{} is named {}.{}", inside(phase), named(name), nearest(near))
            }
            Self::UnknownPhase { name, near } if near.is_empty() => {
                format!("There is no phase {}: the plan has no named phases.", named(name))
            }
            Self::UnknownPhase { name, near } => {
                format!("There is no phase {}. Nearest: {}.", named(name), listing(near, 5, named))
            }
            Self::UnknownLabel { label, near } => {
                format!("No task of the current list has the id {}.{}", named(label), nearest(near))
            }
            Self::Ambiguous { name, matches } => format!("{} could be {}.", named(name), all(matches)),
            Self::WrongName { task, said, near } => {
                format!(
                    "The id points to {}, but the subject says {}.{}",
                    one(task),
                    named(said),
                    nearest(near)
                )
            }
            Self::WrongPhase { task, said } => format!("{} is not in {}.", one(task), named(said)),
            Self::BadPlace { anchor, problem } => match problem {
                PlaceError::Itself => format!("{} cannot be put beside or under itself.", one(anchor)),
                PlaceError::Deleted => {
                    format!("{} is deleted, so nothing can be put beside or under it.", one(anchor))
                }
                PlaceError::NotIn(phase) => {
                    format!("The place is beside {}, but the phase given is {}.", one(anchor), named(phase))
                }
                PlaceError::NotUnder(parent) => {
                    format!("The place is beside {}, which is no sub-task of {parent}.", one(anchor))
                }
                PlaceError::TwoPlaces => format!("The task in after is not right before {}.", one(anchor)),
            },
            Self::ForeignId { given, task } => {
                format!(
                    "{} came with the id {}, but would get the id {}.",
                    one(task),
                    given.get(),
                    task.id.get()
                )
            }
            Self::Repeated(task) => format!("{} appears twice.", one(task)),
            Self::Deleted(task) => format!("{} is deleted, which is final.", one(task)),
            Self::Completed(task) => format!("{} is completed, and update does not reopen.", one(task)),
            Self::LeftOut(tasks) => format!("todos leaves out open work: {}.", all(tasks)),
            Self::MetadataTooLarge { task, limit } => {
                format!("Merged, the metadata of {} {limit}.", one(task))
            }
            Self::CheckLocked(task) => {
                format!("The user set the check of {}, so only they can change it.", one(task))
            }
            Self::PersonsWork(protection) => match protection {
                Protection::Run => "The plan cannot be replaced or cleared during the user's run.".into(),
                Protection::Check(task) => format!(
                    "The plan cannot be replaced or cleared while {} is open with the user's check.",
                    one(task)
                ),
                Protection::File(file) => format!(
                    "The plan cannot be replaced or cleared while the user's file {} has open tasks.",
                    named(file)
                ),
            },
            Self::CheckCannotFail(filter) => format!(
                "This check could never fail, since it ends by piping into {filter}. Leave that out, or start it with \"set -o pipefail;\"."
            ),
            Self::CheckAwaitsYes(task) => {
                format!("The file has a new check for {}, and the user has not agreed to it yet.", one(task))
            }
            Self::NotInRun { task, bar } => match bar {
                RunBar::OutOfScope(scope) => {
                    format!("{} is outside this run, which is of {} alone.", one(task), quoted(scope))
                }
                RunBar::LimitReached(limit) => format!(
                    "This run ends after {}, so {} is not part of it.",
                    count(*limit, "completed task"),
                    one(task)
                ),
                RunBar::HeldByPerson => format!(
                    "The user set {} waiting, so only they can change its status during this run.",
                    one(task)
                ),
                RunBar::GivenUp => format!("This run has given up on {} and set it waiting.", one(task)),
            },
            Self::CheckInParallel(task) => {
                format!("The check of {} cannot run while other calls of this message do.", one(task))
            }
            Self::CheckNotPassed { task, command, outcome, output, is_repeat, .. } => {
                let command = quoted(&clip(command, 200));
                let lead = if *is_repeat { "At the end, the user's checks run once more. " } else { "" };
                format!(
                    "{lead}The check of {}, {command}, {outcome}. Nothing was applied.\n{output}",
                    one(&Mention { phase: Line::default(), ..task.clone() })
                )
            }
            Self::Unseen(edits) => format!("The plan changed while you were writing this call. {edits}"),
            Self::NotSaved(reason) => format!("The change could not be saved, so it was not made: {reason}"),
            Self::WithOffer { refusal, .. } => refusal.cause(),
        }
    }
}

fn unreadable(Malformed { at, fault }: &Malformed) -> String {
    let place = if at.is_empty() { "The call".into() } else { as_data_unless_path(at) };
    match fault {
        Fault::NotJson(reason) => {
            format!("{place} is not valid JSON: {reason}. Send it as plain JSON, not in a string.")
        }
        Fault::Expected { kind, got } => format!("{place} must be {kind}, not {got}."),
        Fault::UnknownAction(word) => format!("{word} is not an action. Use one of {}.", actions()),
        Fault::UnknownStatus(word) => format!(
            "{word} in {place} is not a status. Use pending, in_progress, completed (seen to work), \
             waiting (stuck), cancelled (failed or given up) or deleted."
        ),
        Fault::NoAction => format!("action is missing. Use one of {}.", actions()),
        Fault::Needs { action, takes } => format!("{} needs {}", action.name(), needs(*action, takes)),
        Fault::Lacks(what) => format!("{place} needs {what}."),
        Fault::Unused { action: Some(action), takes } => match listed(takes) {
            keys if keys.is_empty() => format!("{} has no use for {place}. It takes nothing.", action.name()),
            keys => format!("{} has no use for {place}. It takes {keys}.", action.name()),
        },
        Fault::Unused { action: None, takes } => {
            format!("{place} has no use there. That object takes {}.", listed(takes))
        }
        Fault::BesideTodos => {
            format!("{place} has no use beside todos. Give each item its own status and fields.")
        }
        Fault::GivenTwice(other) if *other == place => {
            format!("{place} is given twice, with different values.")
        }
        Fault::GivenTwice(other) => {
            format!(
                "{place} and {} mean the same here, but their values differ. Give one.",
                as_data_unless_path(other)
            )
        }
        Fault::ListForOne => {
            format!("{place} holds a whole list, where one task is due. Send it as tasks: [text].")
        }
        Fault::OverLimit(limit) => format!("{place} {limit}."),
    }
}

/// A key is the caller's own text.
fn as_data_unless_path(path: &str) -> String {
    if path.contains([' ', '#']) { quoted(path) } else { path.into() }
}

fn needs(action: Action, takes: &[String]) -> String {
    match action {
        Action::Set => {
            "phases: [{name, tasks: [text]}]. With phases: [] and nothing else it clears the plan.".into()
        }
        Action::Add => "phases: [{name, tasks: [text]}].".into(),
        Action::Transition => "transitions: [{id, status}], or the id lists done and start. A move is {id, before}, {id, after}, {id, parent} or {id, phase}.".into(),
        Action::Create => "subject.".into(),
        Action::Update if !takes.iter().any(|key| key == "status") => "id and something to change, such as status.".into(),
        Action::Update => format!(
            "id and something to change, such as status. It takes {}. An empty value changes nothing, so unblock \
             with removeBlockedBy.",
            listed(takes)
        ),
        _ => "id.".into(),
    }
}

fn actions() -> String {
    let schema = schema();
    let names = schema["properties"]["action"]["enum"].as_array().into_iter().flatten();
    listing(names, usize::MAX, |name| name.as_str().unwrap_or_default().into())
}

/// Those of `keys` that the model has been told of.
fn listed(keys: &[String]) -> String {
    let schema = schema().to_string();
    let known = keys.iter().filter(|key| *key != "action" && schema.contains(&format!("\"{key}\":{{")));
    listing(known, usize::MAX, String::clone)
}

fn broken(violation: &Violation) -> String {
    match violation {
        Violation::TooManyTasks => {
            format!("A plan holds at most {} tasks. Delete some first.", grouped(MAX_TASKS))
        }
        Violation::TooManyPhases => format!("A plan holds at most {} phases.", grouped(MAX_TASKS)),
        Violation::OutOfIds => "This plan has used its last id. Start a new one.".into(),
        Violation::DuplicatePhase(name) => format!("There is already a phase {}.", named(name)),
        Violation::Duplicate { twin, .. } if twin.is_new => {
            format!(
                "{} would be twice{}, where subjects are unique.",
                named(&twin.subject),
                inside(&twin.phase)
            )
        }
        Violation::Duplicate { twin, .. } => format!("There is already {}.", one(twin)),
        Violation::TwoPhases { started, others } => {
            format!(
                "Only one phase can be in progress, so {} cannot be beside {}.",
                one(started),
                all(others)
            )
        }
        Violation::UnderItself(task) => {
            format!("{} cannot be put under itself or its own sub-task.", one(task))
        }
        Violation::UnderOptional(task) => {
            format!("{} is from the user's file, so it cannot be put under an optional task.", one(task))
        }
        Violation::TooDeep(task) => {
            format!("Moving {} there would nest tasks more than {MAX_LEVELS} levels deep.", one(task))
        }
        Violation::OpenSubtasks { task, open } => {
            format!("{} cannot be completed while sub-tasks are open: {}.", one(task), all(open))
        }
        Violation::BlockedByKin { task, blocker } => format!(
            "{} cannot be blocked by {}, since one is a sub-task of the other.",
            one(task),
            one(blocker)
        ),
        Violation::BlocksItself(task) => format!("{} cannot be blocked by itself.", one(task)),
        Violation::DeletedBlocker { blocker, .. } => {
            format!("{} is deleted, so nothing can be blocked by it.", one(blocker))
        }
        Violation::Cycle(tasks) => {
            format!("That closes a cycle, in which each waits on the next: {}.", all(tasks))
        }
    }
}

fn nearest(tasks: &[Mention]) -> String {
    if tasks.is_empty() {
        " The plan has no open tasks.".into()
    } else {
        format!(" Nearest: {}.", all(tasks))
    }
}

fn all(tasks: &[Mention]) -> String {
    listing(tasks, 8, one)
}

/// A task that was never stored has no id to name.
fn one(task: &Mention) -> String {
    if task.is_new {
        return format!("{} (new{})", named(&task.subject), inside(&task.phase));
    }
    format!("{} {}{}", task.id, named(&task.subject), inside(&task.phase))
}

fn inside(phase: &Line) -> String {
    if phase.is_empty() { String::new() } else { format!(" in {}", as_data(&clip(phase, 40))) }
}

fn named(text: &Line) -> String {
    quoted(&clip(text, 100))
}
