//! A call in the transcript.

use serde_json::Value;

use super::pieces::paragraph;
use super::spans::Spans;
use super::{Canvas, Tone};
use crate::journal::{Card, CardItem, Touch};
use crate::plan::{Plan, Status};
use crate::summary::Verb;
use crate::text::{Text, clip, count, listing};

/// The most tasks that a row draws from a whole plan.
pub const MAX_TASKS: usize = 500;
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
    pub fn call(&self, canvas: Canvas) -> String {
        canvas.draw_boxed(Tone::PendingBox, vec![self.title().with(Tone::Dim, " …")])
    }

    pub fn error(&self, canvas: Canvas, text: &str) -> String {
        self.plain(canvas, text, Tone::Error, Tone::ErrorBox)
    }

    /// `live` is the plan as it is now.
    pub fn result(&self, canvas: Canvas, text: &str, details: &Value, live: &Plan) -> String {
        let Some(mut card) = Card::read(details, MAX_TASKS) else {
            return self.plain(canvas, text, Tone::Muted, Tone::SuccessBox);
        };
        if self.expanded && card.era == Some(live.era()) {
            card = Card::whole(live, MAX_TASKS);
        }
        let mut title = self.title();
        if card.counts.total > 0 {
            title = title.with(Tone::Muted, format!(" · {}/{} done", card.counts.done, card.counts.total));
        }
        let rows = if card.phases.is_empty() {
            let first_line = text.lines().next().unwrap_or_default();
            vec![title.flexible(Tone::Muted, format!(" · {}", Text::new(first_line)))]
        } else if self.expanded {
            [title].into_iter().chain(body(canvas, &card, |row, _| vec![row])).collect()
        } else {
            vec![title.flexible(Tone::Text, format!(" · {}", what_happened(&card))).hint(self.key)]
        };
        canvas.draw_boxed(Tone::SuccessBox, rows)
    }

    fn title(&self) -> Spans<'static> {
        let title = Spans::indented(0).with(Tone::Title, "todo");
        if self.action.is_empty() { title } else { title.with(Tone::Accent, format!(" {}", self.action)) }
    }

    fn plain(&self, canvas: Canvas, text: &str, tone: Tone, background: Tone) -> String {
        let mut lines = paragraph(canvas, 0, tone, &Text::new(text));
        if !self.expanded && lines.len() > COLLAPSED_TEXT_LINES + 1 {
            let hidden = lines.split_off(COLLAPSED_TEXT_LINES).len();
            let more = Spans::indented(0).with(Tone::Muted, format!("… {}", count(hidden, "more line")));
            lines.push(more.hint(self.key));
        }
        canvas.draw_boxed(background, [self.title()].into_iter().chain(lines).collect())
    }
}

/// One plain line for each task that a call closed.
pub fn closed_tasks(canvas: Canvas, details: &Value) -> String {
    let Some(card) = Card::read(details, 0).filter(|card| !card.read) else { return String::new() };
    let mut rows = Vec::new();
    for item in card.items().filter(|item| item.remark.touch == Touch::Status && !item.status.is_open()) {
        let row =
            Spans::indented(0).marked(canvas, item.id, item.status).flexible(Tone::Muted, &*item.subject);
        rows.push(match item.status {
            Status::Completed => row,
            status => row.with(Tone::Dim, format!(" · {}", status.words())),
        });
    }
    if !rows.is_empty() && card.more > 0 {
        rows.push(Spans::indented(0).with(Tone::Dim, format!("and {} more changed", card.more)));
    }
    canvas.draw(rows)
}

fn what_happened(card: &Card) -> String {
    let name = |item: &CardItem| format!("{} {}", item.id, clip(&item.subject, 60));
    let total = card.items().count() + card.more;
    if card.read || card.era.is_some() {
        let active = card.items().find(|item| item.status == Status::InProgress);
        return match (card.items().next(), active) {
            (Some(only), _) if total == 1 => name(only),
            (_, Some(active)) if !card.read => format!("{}, started {}", count(total, "task"), name(active)),
            (_, Some(active)) => format!("{}, on {}", count(total, "task"), name(active)),
            _ => count(total, "task"),
        };
    }

    let verb = |item: &CardItem| match item.remark.touch {
        Touch::Added => None,
        Touch::Status => Some(Verb::giving(item.status)),
        Touch::Moved => Some(Verb::Moved),
        Touch::Updated => Some(Verb::Updated),
    };
    let mut items: Vec<&CardItem> = card.items().collect();
    items.sort_by_key(|item| verb(item));
    let mut parts = Vec::new();
    for run in items.chunk_by(|a, b| verb(a) == verb(b)) {
        let names = if let [only] = run { name(only) } else { listing(run, 6, |item| item.id.to_string()) };
        parts.push(format!("{} {names}", verb(run[0]).map_or("Added", Verb::words)));
    }
    if card.more > 0 {
        parts.push(format!("{} more", card.more));
    }
    parts.join("; ")
}

/// A card's phases and tasks. `finish` makes the rows of an item from its first.
pub(super) fn body<'a>(
    canvas: Canvas,
    card: &'a Card,
    finish: impl Fn(Spans<'a>, &'a CardItem) -> Vec<Spans<'a>>,
) -> Vec<Spans<'a>> {
    let mut rows = Vec::new();
    for phase in &card.phases {
        if !card.is_flat() {
            rows.push(Spans::indented(1).phase(&phase.name, phase.done, phase.total, false));
        }
        for item in &phase.items {
            let row =
                Spans::indented(item_indent(card, item)).item(canvas, item.id, item.status, &*item.subject);
            rows.extend(finish(row.optional_if(item.remark.optional), item));
        }
    }
    if card.more > 0 {
        rows.push(Spans::indented(1).with(Tone::Dim, format!("+{} more in /todos", card.more)));
    }
    rows
}

pub(super) fn item_indent(card: &Card, item: &CardItem) -> usize {
    usize::from(item.remark.depth) + if card.is_flat() { 1 } else { 2 }
}
