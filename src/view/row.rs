//! What the transcript shows: a call, its result, and a finished list.

use serde_json::Value;

use super::card::{Card, Item, Phase};
use super::line::{Spans, wrap};
use super::style::{Look, Tone};
use crate::plan::{Plan, Text};
use crate::reply::count;

const MAX_TASKS: usize = 500;
const COLLAPSED_TEXT_LINES: usize = 4;

pub struct Row<'a> {
    /// The action's name. Empty while it has not arrived, or if there is no such action.
    pub action: &'a str,
    pub expanded: bool,
    /// Pi's key for expanding.
    pub key: &'a str,
}

impl Row<'_> {
    /// A call whose arguments are still arriving.
    pub fn call(&self, look: Look) -> Vec<String> {
        boxed(look, Tone::PendingBox, vec![self.title().with(Tone::Dim, " …")])
    }

    pub fn error(&self, look: Look, text: &str) -> Vec<String> {
        self.plain(look, text, Tone::Error, Tone::ErrorBox)
    }

    /// `live` is the plan as it is now.
    pub fn result(&self, look: Look, text: &str, details: &Value, live: &Plan) -> Vec<String> {
        let Some(mut card) = Card::read(details, MAX_TASKS) else {
            return self.plain(look, text, Tone::Muted, Tone::SuccessBox);
        };
        if self.expanded && card.era == Some(live.era) {
            card = Card::whole(live, MAX_TASKS);
        }
        let title = match card.counts {
            _ if card.phases.is_empty() => self.title().with(Tone::Muted, " · no tasks"),
            (done, total) => self.title().with(Tone::Muted, format!(" · {done}/{total} done")),
        };
        let rows = match (self.expanded, card.active()) {
            (true, _) => [title].into_iter().chain(body(look, &card)).collect(),
            (false, Some(Item(id, status, subject))) => {
                vec![title.with(Tone::Muted, " · ").item(look, *id, *status, &**subject).hint(self.key)]
            }
            (false, None) if card.phases.is_empty() => vec![title],
            (false, None) => vec![title.hint(self.key)],
        };
        boxed(look, Tone::SuccessBox, rows)
    }

    fn title(&self) -> Spans<'static> {
        let title = Spans::default().with(Tone::Title, "todo");
        if self.action.is_empty() { title } else { title.with(Tone::Accent, format!(" {}", self.action)) }
    }

    fn plain(&self, look: Look, text: &str, tone: Tone, background: Tone) -> Vec<String> {
        let lines = wrap(&Text::new(text), look.room());
        let hidden = if self.expanded { 0 } else { lines.len().saturating_sub(COLLAPSED_TEXT_LINES) };
        let mut rows = vec![self.title()];
        rows.extend(lines[..lines.len() - hidden].iter().map(|line| Spans::default().with(tone, &**line)));
        if hidden > 0 {
            rows.push(
                Spans::default()
                    .with(Tone::Muted, format!("… {}", count(hidden, "more line")))
                    .hint(self.key),
            );
        }
        boxed(look, background, rows)
    }
}

/// A finished list, from its entry's `record` or from what `pi-todo-agent` saved.
pub fn record(look: Look, saved: &Value) -> Vec<String> {
    let Some(card) = Card::read(saved, usize::MAX) else { return Vec::new() };
    let title = Spans::default().heading(card.counts.0, card.counts.1).with(Tone::Success, " finished");
    [title].into_iter().chain(body(look, &card)).map(|row| row.draw(look)).collect()
}

fn body<'a>(look: Look, card: &'a Card) -> Vec<Spans<'a>> {
    let flat = card.phases.iter().all(|phase| phase.0.is_empty());
    let mut rows = Vec::new();
    for Phase(name, done, total, items) in &card.phases {
        rows.extend((!flat).then(|| Spans::indented(1).phase(name, *done, *total, false)));
        let indent = if flat { 1 } else { 2 };
        rows.extend(items.iter().map(|item| Spans::indented(indent).item(look, item.0, item.1, &*item.2)));
    }
    rows.extend(
        (card.more > 0).then(|| Spans::indented(1).with(Tone::Dim, format!("+{} more in /todos", card.more))),
    );
    rows
}

/// Pi's tool shell: a tinted box with an empty line above and below.
fn boxed(look: Look, background: Tone, rows: Vec<Spans>) -> Vec<String> {
    let padded = [Spans::default()].into_iter().chain(rows).chain([Spans::default()]);
    padded.map(|row| row.draw_boxed(look, background)).collect()
}
