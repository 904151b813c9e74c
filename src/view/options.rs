//! What the widget has to know beside the plan.

use std::collections::BTreeSet;

use super::recent::Recent;
use crate::plan::TaskId;
use crate::time::Moment;

#[derive(Default)]
pub struct Options<'a> {
    /// The terminal's height, where it is known.
    pub height: Option<usize>,
    pub expanded: bool,
    pub max_tasks: Option<usize>,
    /// `None` shows every finished task.
    pub recent: Option<&'a Recent>,
    pub is_idle: bool,
    pub run: Option<RunStatus<'a>>,
    /// The check that is running: its task, and its command on one line.
    pub running_check: Option<(TaskId, &'a str)>,
    pub failed_checks: &'a [TaskId],
    /// Why followed files are out of step. Each reason names its file.
    pub file_troubles: &'a [String],
}

/// The run that is on.
#[derive(Clone, Copy)]
pub struct RunStatus<'a> {
    /// As the person typed it. Empty for the whole plan.
    pub scope: &'a str,
    pub tasks: &'a BTreeSet<TaskId>,
    /// How many tasks it has completed, and how many it may.
    pub done: usize,
    pub limit: Option<usize>,
    /// While it waits out a provider's error: the error, and when it tries again.
    pub retry: Option<(&'a str, Moment)>,
}
