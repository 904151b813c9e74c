//! Plans that other todo extensions left in the `details` of their results. No limit or rule is applied to them.

use std::collections::BTreeSet;

use serde_json::Value;

use super::entry::{Entry, Phase};
use super::salvage::{Salvage, id_of};
use crate::plan::{Line, List, Patch, Plan, Status, TaskId};

/// The plan in `details`, if it holds one.
pub fn read_snapshot(details: &Value) -> Option<Plan> {
    let mut plan = Plan::default();
    checkpoint(details, &mut Salvage::default())?.replay(&mut plan);
    Some(plan)
}

pub fn checkpoint(details: &Value, salvage: &mut Salvage) -> Option<Entry> {
    let add = match details.get("state") {
        Some(state) => phased(state, salvage)?,
        None => flat(details.get("tasks")?.as_array()?, salvage)?,
    };
    let statuses = || add.iter().flat_map(|phase| &phase.tasks).map(|task| task.status.unwrap_or_default());
    let finished = statuses().next().is_some() && !statuses().any(Status::is_open);
    Some(Entry {
        checkpoint: true,
        next_id: salvage.field::<TaskId>(details, "nextId").map(TaskId::get),
        list: Some(List { number: 0, finished }),
        add,
        ..Entry::default()
    })
}

/// `@pi9/todo`: no ids, and one label for all that is in progress.
fn phased(state: &Value, salvage: &mut Salvage) -> Option<Vec<Phase>> {
    let working_on: Option<Line> = salvage.field(state, "workingOn");
    let mut ids = (1..).map_while(TaskId::new);
    let mut task = |task: &Value| {
        let patch = salvage.patch(task, ids.next()?);
        let active_form = working_on.clone().filter(|_| patch.status == Some(Status::InProgress));
        Some(Patch { subject: Some(subject(&task["name"])?), active_form, ..patch })
    };
    let phase = |phase: &Value| {
        let tasks = phase["tasks"].as_array()?.iter().map(&mut task).collect::<Option<_>>()?;
        Some(Phase { name: Line::new(phase["name"].as_str()?), tasks })
    };
    state["phases"].as_array()?.iter().map(phase).collect()
}

/// `rpiv-todo` and `pi-todo-agent`. A task whose id is missing or taken gets a new one.
fn flat(tasks: &[Value], salvage: &mut Salvage) -> Option<Vec<Phase>> {
    let highest = tasks.iter().filter_map(id_of).max().map_or(0, TaskId::get);
    let mut spare_ids = (highest + 1..).map_while(TaskId::new);
    let mut taken = BTreeSet::new();
    let task = |task: &Value| {
        let id = id_of(task).filter(|&id| taken.insert(id)).or_else(|| spare_ids.next())?;
        Some(Patch { subject: Some(subject(&task["subject"])?), ..salvage.patch(task, id) })
    };
    let tasks: Vec<_> = tasks.iter().map(task).collect::<Option<_>>()?;
    Some(if tasks.is_empty() { Vec::new() } else { vec![Phase { name: Line::default(), tasks }] })
}

fn subject(text: &Value) -> Option<Line> {
    Some(Line::new(text.as_str()?).non_empty().unwrap_or_else(|| Line::new("(untitled)")))
}
