//! What the model's context should hold of the plan, worked out from the branch. Each entry is read once.

use std::collections::BTreeSet;

use crate::journal::{MEMO_ENTRY, Memo, OLD_MEMO_ENTRY, PLAN_ENTRY, TOOL_NAME};
use crate::json::{self, JsonView, digest};
use crate::plan::Author;
use crate::session::Host;

#[derive(Default)]
pub struct Context {
    /// The id of the newest entry that has been read. `None` before the first reading.
    newest_entry: Option<String>,
    /// The memos since the last compaction.
    pub memos: Vec<Memo>,
    /// The results from which the model knows the plan: those since the last brief, or since the plan began.
    pub results: Vec<ResultKey>,
    /// Whether the model has lost sight of the plan since the last brief, as it does when messages are summarised.
    pub needs_brief: bool,
    era: Option<u32>,
}

/// Tells a result from all others, and from itself once another extension has cut it down.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ResultKey(u64);

/// What was left unfinished when the session was last open.
#[derive(Default)]
pub struct LooseEnds {
    /// Whether the model made a change that no result reports: a script made it, or Pi was killed.
    pub has_unreported_change: bool,
    /// How many of the newest entries of the plan the model has not been told of, and who made them.
    pub untold_entries: usize,
    pub untold_authors: BTreeSet<Author>,
}

enum Event {
    Compaction,
    BranchSummary,
    Memo(Memo),
    Plan { era: Option<u32>, author: Author },
    Result(Option<ResultKey>),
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
    pub fn catch_up(&mut self, host: &impl Host) -> Option<LooseEnds> {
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
        let mut loose_ends = LooseEnds::default();
        for event in events.into_iter().rev() {
            loose_ends.follow(&event);
            self.follow(event);
        }
        last_read.is_none().then_some(loose_ends)
    }

    /// For a branch that is known to hold nothing of this tool's.
    pub fn skip_to_end(&mut self, host: &impl Host) {
        self.newest_entry = host.branch().next().map(|entry| entry.text("id"));
    }

    fn follow(&mut self, event: Event) {
        match event {
            Event::Compaction => {
                self.memos.clear();
                self.results.clear();
                self.needs_brief = true;
            }
            Event::BranchSummary => self.needs_brief = true,
            Event::Memo(memo) => {
                if memo.brief {
                    self.results.clear();
                    self.needs_brief = false;
                }
                if !memo.text.is_empty() {
                    self.memos.push(memo);
                }
            }
            Event::Plan { era, author } => {
                if self.era.is_some() && era != self.era && author == Author::Model {
                    self.results.clear();
                }
                self.era = era;
            }
            Event::Result(key) => self.results.extend(key),
        }
    }
}

impl LooseEnds {
    fn follow(&mut self, event: &Event) {
        match event {
            Event::Memo(memo) => {
                *self = Self {
                    has_unreported_change: self.has_unreported_change && !memo.brief,
                    ..Self::default()
                };
            }
            Event::Plan { author, .. } => {
                self.has_unreported_change |= *author == Author::Model;
                if *author != Author::Model || self.untold_entries > 0 {
                    self.untold_entries += 1;
                    self.untold_authors.insert(*author);
                }
            }
            Event::Result(_) => self.has_unreported_change = false,
            Event::Compaction | Event::BranchSummary => {}
        }
    }
}

impl Event {
    fn of(entry: &impl JsonView) -> Option<Self> {
        if let Some(message) = entry.get("message") {
            let key = ResultKey::of(&message).filter(|_| !message.flag("isError"))?;
            let only_read = message.get("details").is_some_and(|details| details.flag("read"));
            return Some(Self::Result((!only_read).then_some(key)));
        }
        match entry.text("type").as_str() {
            "compaction" => return Some(Self::Compaction),
            "branch_summary" => return Some(Self::BranchSummary),
            "custom" => {}
            _ => return None,
        }
        let data = entry.get("data")?;
        match entry.text("customType").as_str() {
            MEMO_ENTRY | OLD_MEMO_ENTRY => {
                serde_json::from_value(json::parse(&data.to_json())).ok().map(Self::Memo)
            }
            PLAN_ENTRY => {
                let author = match data.text("by").as_str() {
                    "" if data.get("notice").is_none() => Author::Model,
                    "extension" => Author::Extension,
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
