//! A small picture of the plan that is saved with a tool row or a finished list, so that it draws the same later.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::journal::read_snapshot;
use crate::plan::{ANY_PHASE, Line, Plan, Progress, Status, Task, TaskId};
use crate::request::Action;

/// Phases shown for their progress alone. Every result pays for them in the session file.
const MAX_IDLE_PHASES: usize = 5;

#[derive(Debug, Serialize, Deserialize)]
pub struct Card {
    /// Done, and in all.
    #[serde(rename = "n")]
    pub(super) counts: (usize, usize),
    #[serde(rename = "p")]
    pub(super) phases: Vec<Phase>,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) more: usize,
    /// These two mark a `set`, whose row follows the plan for as long as the era lasts.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    action: Option<Action>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) era: Option<u32>,
}

/// Name, done, total and tasks.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Phase(pub Line, pub usize, pub usize, pub Vec<Item>);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Item(pub TaskId, pub Status, pub Line);

fn is_zero(number: &usize) -> bool {
    *number == 0
}

impl Card {
    /// The current list's progress, the active task, and up to `max` of `tasks`.
    pub fn new<'a>(plan: &'a Plan, tasks: impl IntoIterator<Item = &'a Task>, max: usize) -> Self {
        Self::counted(plan, plan.progress(), tasks, max)
    }

    /// Marks the card of the `set` that began `era`.
    pub fn of_set(self, era: u32) -> Self {
        Self { action: Some(Action::Set), era: Some(era), ..self }
    }

    /// The whole plan, over all its lists.
    pub fn whole(plan: &Plan, max: usize) -> Self {
        Self::counted(plan, plan.overall(), plan.live_tasks(), max)
    }

    /// Every task of the list that has just finished, if any of them was completed.
    pub fn record(plan: &Plan) -> Option<Self> {
        let tasks = Status::FINISHED.into_iter().flat_map(|status| plan.listed(status, ANY_PHASE));
        (plan.progress().all.done() > 0).then(|| Self::new(plan, tasks, usize::MAX))
    }

    /// A saved card, or one made from what another extension saved.
    pub fn read(saved: &Value, max: usize) -> Option<Self> {
        Self::deserialize(saved).ok().or_else(|| Some(Self::whole(&read_snapshot(saved)?, max)))
    }

    pub(super) fn active(&self) -> Option<&Item> {
        self.phases.iter().flat_map(|phase| &phase.3).find(|item| item.1 == Status::InProgress)
    }

    fn counted<'a>(
        plan: &'a Plan,
        progress: &Progress,
        tasks: impl IntoIterator<Item = &'a Task>,
        max: usize,
    ) -> Self {
        let current = plan.current_phase().unwrap_or(0);
        let before = progress.phases.range(..current).rev();
        let after = progress.phases.range(current..);
        let mut phases: BTreeMap<_, BTreeMap<_, _>> =
            after.chain(before).take(MAX_IDLE_PHASES).map(|(&phase, _)| (phase, BTreeMap::new())).collect();

        let (mut tasks, active) = (tasks.into_iter(), plan.active());
        for task in tasks.by_ref().take(max).chain(active) {
            phases
                .entry(task.phase)
                .or_default()
                .insert(task.id, Item(task.id, task.status, task.subject.clone()));
        }
        let phase = |(phase, items): (usize, BTreeMap<_, _>)| {
            let tally = progress.phase(phase);
            Phase(plan.phases()[phase].clone(), tally.done(), tally.total(), items.into_values().collect())
        };
        Self {
            counts: (progress.all.done(), progress.all.total()),
            phases: phases.into_iter().map(phase).collect(),
            more: tasks.filter(|task| active.is_none_or(|active| active.id != task.id)).count(),
            action: None,
            era: None,
        }
    }
}
