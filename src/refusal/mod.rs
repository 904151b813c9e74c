//! Every reason to turn a change or a read down. `cause` and `advice` word them.

mod advice;
mod cause;

use schemars::JsonSchema;
use serde::Serialize;

use crate::call::{Fault, Malformed};
use crate::limits::OverLimit;
use crate::plan::{Mention, TaskId, Violation};
use crate::shell::hiding_filter;
use crate::text::Line;

#[derive(Debug)]
pub enum Refusal {
    Malformed(Malformed),
    Rule(Violation),
    /// Bare `phases`, while this many tasks are open.
    SetOrAdd(usize),
    UnknownId {
        id: TaskId,
        near: Vec<Mention>,
        /// The ids of the tasks that the call would have made.
        new_ids: std::ops::Range<u64>,
    },
    UnknownName {
        name: Line,
        phase: Line,
        near: Vec<Mention>,
    },
    UnknownPhase {
        name: Line,
        near: Vec<Line>,
    },
    /// An `id` in `todos` that is neither a label nor a task of the current list.
    UnknownLabel {
        label: Line,
        near: Vec<Mention>,
    },
    Ambiguous {
        name: Line,
        matches: Vec<Mention>,
    },
    /// The id points to `task`, and the name that came with it does not.
    WrongName {
        task: Mention,
        said: Line,
        near: Vec<Mention>,
    },
    /// A phase came beside a change of `task`, which is in another.
    WrongPhase {
        task: Mention,
        said: Line,
    },
    BadPlace {
        anchor: Mention,
        problem: PlaceError,
    },
    /// A new task came with an id other than the one it would get.
    ForeignId {
        given: TaskId,
        task: Mention,
    },
    Repeated(Mention),
    Deleted(Mention),
    Completed(Mention),
    /// `todos` lacks these open tasks.
    LeftOut(Vec<Mention>),
    MetadataTooLarge {
        task: Mention,
        limit: OverLimit,
    },
    /// `set` or `clear` would shed the person's work, for this reason.
    PersonsWork(Protection),
    CheckLocked(Mention),
    /// The command ends by piping into this filter.
    CheckCannotFail(&'static str),
    /// The person has yet to agree to the check that the task's file now gives it.
    CheckAwaitsYes(Mention),
    /// A run is on, and the model may not give `task` that status.
    NotInRun {
        task: Mention,
        bar: RunBar,
    },
    /// The call would run a check beside the other calls of its batch.
    CheckInParallel(Mention),
    /// `outcome` says what came of the check of `task`, and `output` is the end of what it wrote.
    CheckNotPassed {
        task: Mention,
        command: String,
        outcome: String,
        output: String,
        /// Whether the task was completed earlier, and its check ran once more at the end.
        is_repeat: bool,
        /// Whether the task that was to be completed has now been set waiting.
        is_given_up: bool,
    },
    /// The call would overturn the edits that this tells of, which the model has not seen.
    Unseen(String),
    NotSaved(String),
    /// A refusal, and a call like the refused one that is known to work.
    WithOffer {
        refusal: Box<Refusal>,
        call: String,
    },
}

/// What keeps the model from replacing the plan.
#[derive(Debug)]
pub enum Protection {
    Run,
    Check(Mention),
    File(Line),
}

/// What a run has against a change of a task's status.
#[derive(Debug)]
pub enum RunBar {
    /// The run is of this scope.
    OutOfScope(String),
    /// The run may complete this many tasks.
    LimitReached(usize),
    HeldByPerson,
    GivenUp,
}

/// Why a task cannot be put beside or under the one that `before`, `after` or `parent` names.
#[derive(Debug)]
pub enum PlaceError {
    Itself,
    Deleted,
    NotIn(Line),
    /// `parent` was given too, and the task is not under that one.
    NotUnder(TaskId),
    /// Both `before` and `after` were given, and they are not neighbours.
    TwoPlaces,
}

/// What programs match on. A code never changes its meaning.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "RefusalCode")]
pub enum Code {
    InvalidCall,
    Limit,
    OpenWork,
    UnknownTask,
    UnknownPhase,
    Ambiguous,
    BadPlace,
    Duplicate,
    Deleted,
    Completed,
    TwoPhases,
    BadDependency,
    Cycle,
    CheckLocked,
    CheckFailed,
    OutOfScope,
    UnseenEdit,
    NotSaved,
}

impl Refusal {
    pub fn unless_able_to_fail(command: &str) -> Result<(), Self> {
        hiding_filter(command).map_or(Ok(()), |filter| Err(Self::CheckCannotFail(filter)))
    }

    pub fn code(&self) -> Code {
        match self {
            Self::Malformed(Malformed { fault: Fault::OverLimit(_), .. }) | Self::MetadataTooLarge { .. } => {
                Code::Limit
            }
            Self::Malformed(_) | Self::ForeignId { .. } | Self::Repeated(_) | Self::CheckCannotFail(_) => {
                Code::InvalidCall
            }
            Self::Rule(violation) => match violation {
                Violation::TooManyTasks
                | Violation::TooManyPhases
                | Violation::OutOfIds
                | Violation::TooDeep(_) => Code::Limit,
                Violation::UnderItself(_) | Violation::UnderOptional(_) => Code::BadPlace,
                Violation::OpenSubtasks { .. } => Code::OpenWork,
                Violation::Duplicate { .. } | Violation::DuplicatePhase(_) => Code::Duplicate,
                Violation::TwoPhases { .. } => Code::TwoPhases,
                Violation::BlocksItself(_)
                | Violation::BlockedByKin { .. }
                | Violation::DeletedBlocker { .. } => Code::BadDependency,
                Violation::Cycle(_) => Code::Cycle,
            },
            Self::NotInRun { .. } => Code::OutOfScope,
            Self::SetOrAdd(_) | Self::LeftOut(_) | Self::PersonsWork(_) => Code::OpenWork,
            Self::UnknownId { .. } | Self::UnknownName { .. } | Self::UnknownLabel { .. } => {
                Code::UnknownTask
            }
            Self::UnknownPhase { .. } => Code::UnknownPhase,
            Self::Ambiguous { .. } | Self::WrongName { .. } | Self::WrongPhase { .. } => Code::Ambiguous,
            Self::BadPlace { .. } => Code::BadPlace,
            Self::Deleted(_) => Code::Deleted,
            Self::Completed(_) => Code::Completed,
            Self::CheckLocked(_) | Self::CheckAwaitsYes(_) => Code::CheckLocked,
            Self::CheckInParallel(_) | Self::CheckNotPassed { .. } => Code::CheckFailed,
            Self::Unseen(_) => Code::UnseenEdit,
            Self::NotSaved(_) => Code::NotSaved,
            Self::WithOffer { refusal, .. } => refusal.code(),
        }
    }

    /// Some providers have no error flag, so the text must say that the call failed.
    pub fn for_model(&self) -> String {
        let cause = self.cause();
        let gap = if cause.ends_with('\n') { "" } else { " " };
        format!("Error: {cause}{gap}{}", self.advice_for_model()).trim_end().into()
    }

    pub fn for_person(&self) -> String {
        format!("{} {}", self.cause(), self.advice_for_person()).trim_end().into()
    }
}

impl From<Malformed> for Refusal {
    fn from(malformed: Malformed) -> Self {
        Self::Malformed(malformed)
    }
}

impl From<Violation> for Refusal {
    fn from(violation: Violation) -> Self {
        Self::Rule(violation)
    }
}
