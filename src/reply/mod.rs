//! The answer to a call: text for the model, data for scripts, and a card for the row.

mod change;
mod data;
mod guidance;
mod mirror;
mod read;

pub use change::short_name;
pub use data::{Active, PlanData, Progress, ResultData, TaskData};
pub use guidance::Declaration;
pub use mirror::Mirror;

use crate::call::intent::Reading;
use crate::journal::{Card, Remark, Touch};
use crate::plan::{Change, Delta, Draft, Plan, Task};
use crate::refusal::Refusal;

/// The tasks that a row keeps for drawing itself. Each closed task has a line, so more of those are kept.
const MAX_CARD_TASKS: usize = 40;
const MAX_CARD_CLOSED: usize = 200;

/// What came of a call.
pub enum Outcome {
    Read(read::Page),
    Changed(Delta),
}

impl Outcome {
    /// Answers a call that only reads.
    pub fn read(reading: &Reading, draft: &Draft) -> Result<Self, Refusal> {
        Ok(Self::Read(match reading {
            Reading::View(filter) => read::view(filter, draft)?,
            Reading::Get { task, offset } => read::get(*task, *offset, draft)?,
        }))
    }

    pub fn text(&self, plan: &Plan) -> String {
        match self {
            Self::Read(page) => page.text.clone(),
            Self::Changed(delta) => change::text(plan, delta),
        }
    }

    pub fn data<'a>(&'a self, plan: &'a Plan) -> ResultData<'a> {
        match self {
            Self::Read(page) => {
                let tasks = page.ids.iter().map(|&id| &plan[id]);
                ResultData::new(plan, tasks, page.next_offset, page.is_one_in_full)
            }
            Self::Changed(delta) => {
                ResultData::new(plan, delta.changes.iter().map(|change| &*change.after), None, false)
            }
        }
    }

    pub fn card(&self, plan: &Plan) -> Card {
        match self {
            Self::Read(page) => {
                let items = page.ids.iter().take(MAX_CARD_TASKS).map(|&id| (&plan[id], Remark::default()));
                Card {
                    read: true,
                    more: page.ids.len().saturating_sub(MAX_CARD_TASKS),
                    ..Card::new(plan, items)
                }
            }
            Self::Changed(delta) => card_of_change(plan, delta),
        }
    }
}

fn card_of_change(plan: &Plan, delta: &Delta) -> Card {
    let is_set = delta.replaced.is_some() && !plan.is_empty();
    let mut items: Vec<(&Task, Remark)> = Vec::new();
    for change in &delta.changes {
        let max = match change.new_status() {
            Some(status) if !status.is_open() => MAX_CARD_CLOSED,
            Some(_) => MAX_CARD_TASKS + 1,
            None => MAX_CARD_TASKS,
        };
        if items.len() < max {
            // All the tasks of a `set` are new, which need not be said of each.
            let touch = if is_set { Touch::default() } else { touch_of(change) };
            items.push((&change.after, Remark { touch, checked: change.after.checked, ..Remark::default() }));
        }
    }
    let more = delta.changes.len() - items.len();
    Card { more, era: is_set.then_some(plan.era()), ..Card::new(plan, items) }
}

fn touch_of(change: &Change) -> Touch {
    match change.new_status() {
        Some(status) if !status.is_open() => Touch::Status,
        _ if change.is_new() => Touch::Added,
        Some(_) => Touch::Status,
        None if change.is_rearranged() => Touch::Moved,
        None => Touch::Updated,
    }
}
