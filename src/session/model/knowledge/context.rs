//! What the model's context should hold of the plan, worked out from the branch. Each entry is read once.

use std::collections::BTreeSet;

use crate::journal::{FRESH_ENTRY, MEMO_ENTRY, Memo, OLD_MEMO_ENTRY, PLAN_ENTRY, RUN_MESSAGE, TOOL_NAME};
use crate::json::{self, JsonView, digest};
use crate::plan::{Author, Plan, TaskId};
use crate::session::Host;

#[derive(Default)]
pub struct Context {
    /// The id of the newest entry that has been read. `None` before the first reading.
    newest_entry: Option<String>,
    /// The memos since the last compaction or fresh start.
    pub memos: Vec<Memo>,
    /// The results from which the model knows the plan: those since the last brief, or since the plan began.
    pub results: Vec<ResultKey>,
    /// Whether the model has lost sight of the plan since the last brief, as it does when messages are summarised.
    pub has_lost_sight: bool,
    /// Whether that was by a fresh start.
    pub has_started_fresh: bool,
    /// The tasks that the context holds whole, although the model did not write them there.
    pub whole: BTreeSet<TaskId>,
    /// The tasks that the model wrote itself have left the context if their ids are below this.
    pub forgotten: u64,
    era: Option<u32>,
}

/// Tells a result from all others, and from itself once another extension has cut it down.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ResultKey(u64);

/// What was left unfinished when the session was last open.
#[derive(Default)]
pub struct Unfinished {
    /// Whether the model made a change that no result reports: a script made it, or Pi was killed.
    pub has_unreported_change: bool,
    /// How many of the newest entries of the plan the model has not been told of, and who made them.
    pub untold_entries: usize,
    pub untold_authors: BTreeSet<Author>,
}

enum Event {
    Compaction,
    /// With the tasks that the context still holds whole.
    FreshStart(Vec<TaskId>),
    BranchSummary,
    Memo(Memo),
    Plan {
        era: Option<u32>,
        author: Author,
    },
    /// A result of this tool, and the tasks that it gave whole. One that only read has no key.
    Result(Option<ResultKey>, Vec<TaskId>),
    RunMessage(Vec<TaskId>),
}

impl ResultKey {
    /// `None` for a message that is no result of this tool.
    pub fn of(message: &impl JsonView) -> Option<Self> {
        if message.text("toolName") != TOOL_NAME {
            return None;
        }
        let parts = message.get("content").map(|content| content.items()).unwrap_or_default();
        // Text that another extension adds after ours takes nothing away.
        let text = parts.first().map(|part| part.text("text")).unwrap_or_default();
        Some(Self(digest(&text) ^ digest(&message.text("toolCallId")).rotate_left(16)))
    }
}

impl Context {
    /// Reads the entries that are new. The first reading also returns what was left unfinished.
    pub fn catch_up(&mut self, plan: &Plan, host: &impl Host) -> Option<Unfinished> {
        let last_read = self.newest_entry.take();
        let mut events = Vec::new();
        for entry in host.branch() {
            if self.newest_entry.is_none() {
                self.newest_entry = Some(entry.text("id"));
            }
            if last_read.as_ref().is_some_and(|id| *id == entry.text("id")) {
                break;
            }
            events.extend(Event::of(&entry));
            if matches!(events.last(), Some(Event::Compaction)) {
                break;
            }
        }
        let mut unfinished = Unfinished::default();
        for event in events.into_iter().rev() {
            unfinished.follow(&event);
            self.follow(event, plan);
        }
        last_read.is_none().then_some(unfinished)
    }

    /// For a branch that is known to hold nothing of this tool's.
    pub fn skip_to_end(&mut self, host: &impl Host) {
        self.newest_entry = host.branch().next().map(|entry| entry.text("id"));
    }

    pub fn lose_sight(&mut self, next_id: u64) {
        self.whole.clear();
        self.forgotten = next_id;
        self.has_lost_sight = true;
    }

    /// The ids now mean other tasks.
    pub fn forget_plan(&mut self) {
        self.whole.clear();
        self.forgotten = 0;
    }

    fn follow(&mut self, event: Event, plan: &Plan) {
        match event {
            Event::Compaction => {
                self.memos.clear();
                self.results.clear();
                self.lose_sight(plan.next_id());
            }
            Event::FreshStart(whole) => {
                self.follow(Event::Compaction, plan);
                self.whole.extend(whole);
                self.has_started_fresh = true;
            }
            Event::BranchSummary => self.has_lost_sight = true,
            Event::RunMessage(whole) => self.whole.extend(whole),
            Event::Memo(memo) => {
                if memo.brief {
                    self.results.clear();
                    (self.has_lost_sight, self.has_started_fresh) = (false, false);
                    self.whole = memo.whole.iter().copied().collect();
                    self.forgotten = memo.forgotten.unwrap_or(0);
                }
                if !memo.text.is_empty() {
                    self.memos.push(memo);
                }
            }
            Event::Plan { era, author } => {
                if self.era.is_some() && era != self.era {
                    self.forget_plan();
                    if author == Author::Model {
                        self.results.clear();
                    }
                }
                self.era = era;
            }
            Event::Result(key, whole) => {
                self.results.extend(key);
                self.whole.extend(whole);
            }
        }
    }
}

impl Unfinished {
    fn follow(&mut self, event: &Event) {
        match event {
            Event::Memo(memo) => {
                *self = Self {
                    has_unreported_change: self.has_unreported_change && !memo.brief,
                    ..Self::default()
                };
            }
            // Most of these only note a tick, which is nothing to tell.
            Event::Plan { author: Author::Tool, .. } => {
                self.untold_entries += usize::from(self.untold_entries > 0)
            }
            Event::Plan { author, .. } => {
                self.has_unreported_change |= *author == Author::Model;
                if *author != Author::Model || self.untold_entries > 0 {
                    self.untold_entries += 1;
                    self.untold_authors.insert(*author);
                }
            }
            Event::Result(..) => self.has_unreported_change = false,
            Event::Compaction | Event::FreshStart(_) | Event::BranchSummary | Event::RunMessage(_) => {}
        }
    }
}

impl Event {
    fn of(entry: &impl JsonView) -> Option<Self> {
        if let Some(message) = entry.get("message") {
            let key = ResultKey::of(&message).filter(|_| !message.flag("isError"))?;
            let only_read = message.get("details").is_some_and(|details| details.flag("read"));
            return Some(Self::Result((!only_read).then_some(key), given_whole(&message)));
        }
        match entry.text("type").as_str() {
            "compaction" => return Some(Self::Compaction),
            "branch_summary" => return Some(Self::BranchSummary),
            "custom_message" if entry.text("customType") == RUN_MESSAGE => {
                return Some(Self::RunMessage(given_whole(entry)));
            }
            "custom" => {}
            _ => return None,
        }
        let data = entry.get("data")?;
        match entry.text("customType").as_str() {
            MEMO_ENTRY | OLD_MEMO_ENTRY => {
                serde_json::from_value(json::parse(&data.to_json())).ok().map(Self::Memo)
            }
            FRESH_ENTRY => Some(Self::FreshStart(whole_in(&data))),
            PLAN_ENTRY => {
                let author = match data.text("by").as_str() {
                    "" if data.get("notice").is_none() => Author::Model,
                    "extension" => Author::Extension,
                    "tool" => Author::Tool,
                    _ => Author::Person,
                };
                Some(Self::Plan {
                    era: data.get("era").and_then(|era| era.as_number()).map(|era| era as u32),
                    author,
                })
            }
            _ => None,
        }
    }
}

pub fn given_whole(message: &impl JsonView) -> Vec<TaskId> {
    message.get("details").map(|details| whole_in(&details)).unwrap_or_default()
}

fn whole_in(data: &impl JsonView) -> Vec<TaskId> {
    let ids = data.get("whole").map(|ids| ids.items()).unwrap_or_default();
    ids.iter().filter_map(|id| TaskId::new(id.as_number()? as u64)).collect()
}
