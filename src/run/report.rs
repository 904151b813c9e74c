//! What the person reads when a run ends, and other extensions get as `todo:run`.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::machine::{Ending, MAX_GIVEN_UP_IN_A_ROW, MAX_REFUSED_TURNS, Run};
use crate::plan::{Plan, Standing, Status, Task, TaskId, field_digest};
use crate::summary::{holding_ids, id_runs, named};
use crate::text::{Line, Text, clip, count, listing};
use crate::time::{Moment, duration};

const MAX_NAMED: usize = 10;
/// A report this long has pushed its first line off a small screen, so that is given again at the end.
const LONG_REPORT_BYTES: usize = 400;
const MAX_LINES_OF_A_KIND: usize = 100;

/// How a run ended, and what it did.
#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "RunReport")]
pub struct Report {
    /// Whether every task of the run is completed, the model dropped none, and its files are in step.
    pub success: bool,
    /// Why it ended, in words.
    pub reason: String,
    /// The whole report, as the person reads it.
    pub text: String,
    /// What was given to `/todos run`. It is empty for the whole plan.
    pub scope: String,
    /// The tasks that were completed during the run.
    pub completed: Vec<ReportedTask>,
    /// The open tasks that wait, are blocked, or have a check that awaits a yes.
    pub waiting: Vec<ReportedTask>,
    /// The tasks that the model cancelled, removed or made optional, or whose check it took out of their file.
    pub dropped: Vec<ReportedTask>,
    /// The tasks outside the run that were ticked in their file without their check.
    pub unproven: Vec<ReportedTask>,
    /// How many tasks of the run are still open.
    pub open: usize,
    pub seconds: i64,
    /// In dollars, as Pi counts them.
    pub cost: f64,
    /// The command that goes on from here, unless the run succeeded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ReportedTask {
    pub id: TaskId,
    pub subject: Line,
    /// Whether it was completed by passing its check.
    pub checked: bool,
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub note: Text,
    /// Why it is in this list, in words.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

/// What the report needs to know beyond the run and the plan.
pub struct Surroundings {
    pub now: Moment,
    /// What is wrong with each of the run's files that is out of step.
    pub file_troubles: Vec<String>,
    /// Where `/todos run` has to be given on a command line: the session that is to be continued.
    pub session_file: Option<String>,
}

impl Run {
    pub fn report(&self, ending: &Ending, plan: &Plan, around: &Surroundings) -> Report {
        let tasks =
            |ids: &BTreeSet<TaskId>| -> Vec<&Task> { ids.iter().filter_map(|&id| plan.task(id)).collect() };
        let is_done = |task: &&Task| task.status == Status::Completed;
        let completed: Vec<&Task> = tasks(&self.completed).into_iter().filter(is_done).collect();
        let unproven = tasks(&self.unproven).into_iter().filter(|task| is_done(task) && !task.checked);
        let waiting =
            self.members.open(plan).filter_map(|task| Some(reported(task, self.why_waiting(task, plan)?)));
        let (open, dropped) = (self.members.open(plan).count(), self.dropped(plan));
        let was_cut_off = matches!(ending, Ending::PlanReplaced);
        let success = open == 0 && dropped.is_empty() && around.file_troubles.is_empty() && !was_cut_off;
        let mut report = Report {
            success,
            reason: self.reason(ending, !dropped.is_empty(), around),
            text: String::new(),
            scope: self.options.what.clone(),
            completed: completed.iter().map(|task| reported(task, String::new())).collect(),
            waiting: waiting.collect(),
            dropped,
            unproven: unproven.map(|task| reported(task, String::new())).collect(),
            open,
            seconds: around.now.seconds_since(self.started),
            cost: self.cost,
            command: (!success && !was_cut_off).then(|| self.command(plan, around)),
        };
        let told: BTreeSet<TaskId> =
            report.waiting.iter().chain(&report.dropped).map(|task| task.id).collect();
        let mut noted = tasks(&self.noted);
        noted.retain(|task| !task.note.is_empty() && !told.contains(&task.id));
        report.text = report.in_words(&completed, &noted, around);
        report
    }

    fn why_waiting(&self, task: &Task, plan: &Plan) -> Option<String> {
        let was_unmarked = task.status != Status::Waiting && self.hold_on(task.id).is_some();
        if was_unmarked {
            Some("it was set waiting, and the model took that mark out".into())
        } else {
            why_held(task, plan)
        }
    }

    fn dropped(&self, plan: &Plan) -> Vec<ReportedTask> {
        // An item that was both ticked and struck out reads as cancelled once its tick is cleared.
        let is_struck = |task: &&Task| {
            plan.is_open_work(task.id)
                && plan
                    .followed()
                    .any(|link| link.item(task.id).is_some_and(|item| item.status == Status::Cancelled))
        };
        let struck = self.ticks_cleared.iter().filter_map(|&id| plan.task(id)).filter(is_struck);
        let mut dropped = Vec::new();
        for task in self.members.dropped(plan).into_iter().chain(struck) {
            let item = plan.followed().find_map(|link| Some((&link.file, link.item(task.id)?)));
            let deed = match item {
                Some((file, item)) if item.gone => format!("removed from {file}"),
                Some((file, item)) if item.status == Status::Cancelled => format!("struck out in {file}"),
                _ if task.status.is_open() => "made optional".into(),
                _ => task.status.words().into(),
            };
            let line = item.map(|(_, item)| format!("; its line was \"- [ ] {}\"", item.subject));
            let is_still_in_file =
                task.status.is_dropped() && item.is_some_and(|(_, item)| item.status.is_open() && !item.gone);
            dropped.push(reported(task, deed + &line.filter(|_| !is_still_in_file).unwrap_or_default()));
        }
        for task in self.checks_removed.iter().filter_map(|&id| plan.task(id)) {
            let Some(link) = plan.followed().find(|link| {
                link.item(task.id).is_some_and(|item| item.check != field_digest(&task.check.text()))
            }) else {
                continue;
            };
            let lines = listing(task.check.commands(), MAX_NAMED, |command| {
                format!("\"Check: `{}`\"", Line::new(command))
            });
            dropped.push(reported(task, format!("{lines} was removed or changed in {}", link.file)));
        }
        dropped
    }

    fn reason(&self, ending: &Ending, has_dropped: bool, around: &Surroundings) -> String {
        match ending {
            Ending::NothingOpen | Ending::FileOutOfStep if !around.file_troubles.is_empty() => {
                "a task file is out of step".into()
            }
            Ending::FileOutOfStep => "a task file was out of step".into(),
            Ending::NothingOpen if has_dropped => "no task is open, but the model dropped work".into(),
            Ending::NothingOpen if self.completed.is_empty() => "no task is open".into(),
            Ending::NothingOpen => "all its tasks are completed".into(),
            Ending::Stuck => "all that is left waits or is blocked".into(),
            Ending::TaskLimit => {
                format!("it reached its limit of {}", count(self.options.max_tasks.unwrap_or(0), "task"))
            }
            Ending::TimeLimit => "it reached its --max-time".into(),
            Ending::CostLimit => "it reached its --max-cost".into(),
            Ending::TooManyCompletions => {
                format!("it made {} completions, far more than it began with tasks", self.completions)
            }
            Ending::TooManyMessages => "the agent was sent on too many times".into(),
            Ending::Fruitless => "the agent was sent on twice in a row and made no progress".into(),
            Ending::OnlyRefusals => format!("every call was refused for {MAX_REFUSED_TURNS} turns in a row"),
            Ending::GaveUpTooOften => format!("it had to set {MAX_GIVEN_UP_IN_A_ROW} tasks in a row waiting"),
            Ending::ProviderFailed(error) => {
                format!("the model's provider failed with \"{}\"", clip(error, 500))
            }
            Ending::Gate => "a gate blocked a tool call and stopped the agent".into(),
            Ending::Interrupted => "it was interrupted".into(),
            Ending::PersonWrote => "you sent a message".into(),
            Ending::PersonStopped => "you stopped it".into(),
            Ending::PlanReplaced => "the plan was replaced".into(),
            Ending::LeftBranch => "its session or branch was left".into(),
            Ending::NotSaved => "the session could not be saved".into(),
        }
    }

    fn command(&self, plan: &Plan, around: &Surroundings) -> String {
        // The scope as it was typed leaves out the tasks that have joined the run from outside it.
        let what = if self.members.has_open_outside_scope(plan) {
            let open: BTreeSet<TaskId> = self.members.open(plan).map(|task| task.id).collect();
            listing(open, usize::MAX, |id| id.to_string())
        } else {
            self.options.what.clone()
        };
        let command = format!("/todos run {what}");
        let command = Line::new(&format!("{} {}", command.trim_end(), self.options.flags.join(" ")));
        let for_shell = |word: &str| format!("'{}'", word.replace('\'', r"'\''"));
        match &around.session_file {
            Some(file) => format!("pi --session {} -p {}", for_shell(file), for_shell(&command)),
            None => command.to_string(),
        }
    }
}

impl Report {
    fn in_words(&self, completed: &[&Task], noted: &[&Task], around: &Surroundings) -> String {
        let run = if self.scope.is_empty() { "The run".into() } else { format!("The run of {}", self.scope) };
        let mut lines = vec![format!(
            "{run} {}: {}.",
            if self.success { "succeeded" } else { "ended unfinished" },
            self.reason
        )];
        lines.extend(around.file_troubles.iter().cloned());
        if !completed.is_empty() {
            lines.push(format!(
                "Completed {}: {}.",
                count(completed.len(), "task"),
                listing(completed, MAX_NAMED, |task| named(task))
            ));
            lines.extend(proofs(completed));
        }
        let noted: Vec<ReportedTask> = noted.iter().map(|task| reported(task, String::new())).collect();
        let sections = [
            ("Notes:", &noted),
            ("Waiting:", &self.waiting),
            ("Dropped by the model:", &self.dropped),
            ("Ticked outside this run, and so unproven here:", &self.unproven),
        ];
        for (heading, tasks) in sections.into_iter().filter(|(_, tasks)| !tasks.is_empty()) {
            lines.push(heading.into());
            lines.extend(tasks.iter().take(MAX_LINES_OF_A_KIND).map(ReportedTask::line));
            lines.extend(
                tasks
                    .len()
                    .checked_sub(MAX_LINES_OF_A_KIND + 1)
                    .map(|more| format!("  and {} more, which /todos shows", more + 1)),
            );
        }
        if self.dropped.iter().any(|task| task.reason == Status::Cancelled.words()) {
            lines.push("To have a cancelled task done after all, type /todos reopen ID. To agree to drop it, type /todos cancel ID.".into());
        }
        let quotes_a_line = |task: &ReportedTask| task.reason.contains('"');
        if self.dropped.iter().any(quotes_a_line) {
            lines.push(
                "Put the quoted lines back in the file before you go on, or that work stays undone.".into(),
            );
        }
        let left = if self.open > 0 {
            format!(" It left {} open.", count(self.open, "task"))
        } else {
            String::new()
        };
        let totals = format!("It took {} and cost ${:.2}.{left}", duration(self.seconds), self.cost);
        if lines.iter().map(String::len).sum::<usize>() > LONG_REPORT_BYTES {
            lines.push(lines[0].clone());
        }
        lines.push(totals);
        lines.extend(self.command.iter().map(|command| format!("To go on: {command}")));
        lines.join("\n")
    }
}

impl ReportedTask {
    fn line(&self) -> String {
        let note = Line::new(&self.note);
        let parts: Vec<&str> = [&*self.reason, &*note].into_iter().filter(|part| !part.is_empty()).collect();
        let gap = if parts.is_empty() { "" } else { ": " };
        format!("  {} {}{gap}{}", self.id, clip(&self.subject, 60), parts.join("; "))
    }
}

fn reported(task: &Task, reason: String) -> ReportedTask {
    ReportedTask {
        id: task.id,
        subject: task.subject.clone(),
        checked: task.checked,
        note: task.note.clone(),
        reason,
    }
}

/// `None` for a task that only has yet to be done.
fn why_held(task: &Task, plan: &Plan) -> Option<String> {
    if task.awaits_yes() {
        let file = plan.followed_file_of(task.id).map(Line::to_string).unwrap_or_default();
        return Some(format!("its new check awaits your yes, which /todos import {file} asks for"));
    }
    match plan.standing(task.id)? {
        Standing::Waiting if task.note.is_empty() && task.active_form.is_empty() => {
            Some("no reason was given".into())
        }
        Standing::Waiting => Some(task.active_form.to_string()),
        Standing::Blocked if plan.holding(task).next().is_some() => {
            Some(format!("blocked by {}", holding_ids(plan, task, 3)))
        }
        Standing::Blocked => {
            let holder = plan.parents(task).find(|parent| !plan.is_held_by_parent(parent.id))?;
            Some(format!("held by {}, which it is under", holder.id))
        }
        _ => None,
    }
}

/// A line for each check that passed, and one for the tasks that no check proved.
fn proofs(completed: &[&Task]) -> Vec<String> {
    let mut by_command: BTreeMap<&str, Vec<TaskId>> = BTreeMap::new();
    for task in completed.iter().filter(|task| task.checked) {
        for command in task.commands() {
            by_command.entry(command).or_default().push(task.id);
        }
    }
    let proven = |(command, ids): (&&str, &Vec<TaskId>)| {
        format!("Proven by `{}`: {}.", clip(&Line::new(command), 200), id_runs(ids))
    };
    let mut lines: Vec<String> = by_command.iter().take(MAX_LINES_OF_A_KIND).map(proven).collect();
    let without: Vec<TaskId> = completed.iter().filter(|task| !task.checked).map(|task| task.id).collect();
    if by_command.is_empty() {
        lines.push("No check proved any of them.".into());
    } else if !without.is_empty() {
        lines.push(format!("Not proven by a check: {}.", id_runs(&without)));
    }
    lines
}

/// The line that a task leaves in the log of an unattended job when it closes or is set waiting.
pub fn closing_line(task: &Task) -> String {
    let outcome = match task.status {
        Status::Completed if task.checked => "Completed, with its check passed:",
        Status::Completed => "Completed:",
        Status::Waiting => "Set waiting:",
        Status::Cancelled => "Cancelled:",
        _ => "Deleted:",
    };
    let note = Line::new(&task.note).non_empty().map(|note| format!(" ({note})")).unwrap_or_default();
    format!("{outcome} {}{note}", named(task))
}
