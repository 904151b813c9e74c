//! A small picture of the plan that is saved with a tool row or a finished list, so that it draws the same later.
//!
//! Every result pays for one in the session file, so its parts are stored as lists, not as objects.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::peers::read_snapshot;
use crate::json::is_default;
use crate::plan::{ListKey, Phase, Plan, Status, Tally, Task, TaskId};
use crate::text::{Line, Text};
use crate::time::Moment;

/// A card stores a status as its place in this list.
const STATUSES: [Status; 6] = [
    Status::Pending,
    Status::InProgress,
    Status::Waiting,
    Status::Completed,
    Status::Cancelled,
    Status::Deleted,
];

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Card {
    #[serde(rename = "n")]
    pub counts: Counts,
    #[serde(rename = "p")]
    pub phases: Vec<CardPhase>,
    /// How many tasks were left out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub more: usize,
    /// Marks a `set`, whose row follows the plan for as long as this era lasts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub era: Option<u32>,
    /// Marks a read, whose tasks did not change.
    #[serde(default, skip_serializing_if = "is_default")]
    pub read: bool,
    /// The tasks that the result gave the model whole.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub whole: Vec<TaskId>,
    /// In a record: the list that was finished, and how often that had been undone before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of: Option<ListKey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub again: usize,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Counts {
    pub done: usize,
    pub total: usize,
}

#[derive(Debug, Deserialize)]
pub struct CardPhase {
    pub name: Line,
    pub done: usize,
    pub total: usize,
    pub items: Vec<CardItem>,
}

#[derive(Debug, Deserialize)]
pub struct CardItem {
    pub id: TaskId,
    #[serde(deserialize_with = "numbered_or_named")]
    pub status: Status,
    pub subject: Line,
    #[serde(default)]
    pub remark: Remark,
}

/// What a card says of a task beside its status and subject.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remark {
    #[serde(skip_serializing_if = "is_default")]
    pub touch: Touch,
    /// The seconds from its start to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub took: Option<i64>,
    /// When it was closed, if it was never started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<Moment>,
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub note: Text,
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub check: Text,
    #[serde(skip_serializing_if = "is_default")]
    pub checked: bool,
    /// How many of the tasks above it are on the card too.
    #[serde(skip_serializing_if = "is_default")]
    pub depth: u8,
    /// Whether it is optional and still open.
    #[serde(skip_serializing_if = "is_default")]
    pub optional: bool,
}

/// What a call did to a task.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Touch {
    /// It gave the task its status.
    #[default]
    Status,
    Added,
    Moved,
    Updated,
}

impl Card {
    /// The current list's progress with these tasks, under the phases that they are in.
    pub fn new<'a>(plan: &Plan, items: impl IntoIterator<Item = (&'a Task, Remark)>) -> Self {
        Self::counted(plan, plan.progress(), |phase| plan.progress_in(phase), items)
    }

    /// Up to `max` tasks of the whole plan, over all its lists.
    pub fn whole(plan: &Plan, max: usize) -> Self {
        let items = plan.live_tasks().take(max).map(|task| (task, Remark::default()));
        let card = Self::counted(plan, plan.overall(), |phase| plan.overall_in(phase), items);
        Self { more: plan.overall().live().saturating_sub(max), ..card }
    }

    /// The list that has just finished.
    pub(super) fn record(plan: &Plan) -> Self {
        let remark = |task: &Task| Remark {
            took: task.finished_at.zip(task.started_at).map(|(end, start)| end.seconds_since(start)),
            finished: task.finished_at.filter(|_| task.started_at.is_none()),
            note: task.note.clone(),
            check: task.check_text(),
            checked: task.checked,
            ..Remark::default()
        };
        let card = Self::new(plan, plan.list_tasks().into_iter().map(|task| (task, remark(task))));
        Self { of: Some(plan.list_key()), again: plan.history().times_unfinished(plan.list_key()), ..card }
    }

    /// A saved card, or one made from what another extension saved.
    pub fn read(saved: &Value, max: usize) -> Option<Self> {
        if let Ok(card) = Self::deserialize(saved) {
            return Some(card);
        }
        let mut plan = Plan::default();
        read_snapshot(saved)?.entry.replay(&mut plan);
        Some(Self { read: true, ..Self::whole(&plan, max) })
    }

    pub fn is_flat(&self) -> bool {
        self.phases.iter().all(|phase| phase.name.is_empty())
    }

    /// Whether this is the record of a list whose finishing was undone.
    pub fn is_taken_back(&self, plan: &Plan) -> bool {
        self.of.is_some_and(|list| plan.history().times_unfinished(list) > self.again)
    }

    pub fn items(&self) -> impl Iterator<Item = &CardItem> {
        self.phases.iter().flat_map(|phase| &phase.items)
    }

    fn counted<'a>(
        plan: &Plan,
        all: Tally,
        tally_of: impl Fn(&Phase) -> Tally,
        items: impl IntoIterator<Item = (&'a Task, Remark)>,
    ) -> Self {
        let mut items: Vec<(&Task, Remark)> = items.into_iter().collect();
        items.sort_by_key(|(task, _)| plan.position(task.id));
        let mut phases: BTreeMap<usize, CardPhase> = BTreeMap::new();
        let mut above: Vec<TaskId> = Vec::new();
        for (task, mut remark) in items {
            while above.last().is_some_and(|&id| !plan.is_under(task, id)) {
                above.pop();
            }
            remark.depth = above.len() as u8;
            remark.optional = task.optional && task.status.is_open();
            above.extend(task.is_live().then_some(task.id));
            let phase = plan.phase(task.phase);
            let card_phase = phases.entry(phase.index).or_insert_with(|| {
                let tally = tally_of(phase);
                CardPhase {
                    name: phase.name.clone(),
                    done: tally.done(),
                    total: tally.total(),
                    items: Vec::new(),
                }
            });
            card_phase.items.push(CardItem {
                id: task.id,
                status: task.status,
                subject: task.subject.clone(),
                remark,
            });
        }
        let counts = Counts { done: all.done(), total: all.total() };
        Self { counts, phases: phases.into_values().collect(), ..Self::default() }
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.done, self.total).serialize(serializer)
    }
}

impl Serialize for CardPhase {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.name, self.done, self.total, &self.items).serialize(serializer)
    }
}

impl Serialize for CardItem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(None)?;
        list.serialize_element(&self.id)?;
        list.serialize_element(&STATUSES.iter().position(|&status| status == self.status))?;
        list.serialize_element(&self.subject)?;
        if !is_default(&self.remark) {
            list.serialize_element(&self.remark)?;
        }
        list.end()
    }
}

/// The cards of format 1 have the status's name.
fn numbered_or_named<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Status, D::Error> {
    let saved = Value::deserialize(deserializer)?;
    match saved.as_u64().and_then(|number| STATUSES.get(number as usize)) {
        Some(&status) => Ok(status),
        None => Status::deserialize(saved).map_err(D::Error::custom),
    }
}
