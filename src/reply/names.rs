//! How tasks and lists of things are named in few words.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;

use crate::plan::{Plan, Task, TaskId};

const MIN_WORDS: usize = 3;
const MAX_CHARS: usize = 60;

/// The id, and enough of the subject that a wrong id shows. The likeliest wrong id is a neighbour's, so the
/// subject runs on until it differs from theirs.
pub fn short(plan: &Plan, task: &Task) -> String {
    let neighbours = [task.id.get() - 1, task.id.get() + 1].map(|id| plan.task(TaskId::new(id)?));
    let shared = |other: &Task| {
        task.subject.split(' ').zip(other.subject.split(' ')).take_while(|(a, b)| a == b).count()
    };
    let words = neighbours.into_iter().flatten().map(|other| shared(other) + 1).fold(MIN_WORDS, usize::max);
    // Cutting one last word would save nothing.
    let mut gaps = task.subject.match_indices(' ').skip(words - 1);
    match gaps.next().filter(|_| gaps.next().is_some()) {
        Some((end, _)) if end <= MAX_CHARS => format!("{} {}…", task.id, &task.subject[..end]),
        _ => format!("{} {}", task.id, clip(&task.subject, MAX_CHARS)),
    }
}

/// The ids of up to `max` blockers that still hold `task`.
pub fn holding_ids(plan: &Plan, task: &Task, max: usize) -> String {
    listing(plan.holding(task), max, |blocker| blocker.id.to_string())
}

/// At most `max` characters and an ellipsis, cut between graphemes where one fits.
pub fn clip(text: &str, max: usize) -> Cow<'_, str> {
    let Some((limit, next)) = text.char_indices().nth(max) else { return text.into() };
    let last = text[..limit + next.len_utf8()].grapheme_indices(true).next_back();
    format!("{}…", &text[..last.map(|(start, _)| start).filter(|&start| start > 0).unwrap_or(limit)]).into()
}

/// `1 task`, `2 tasks`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first `max` items by `name`, and how many are left.
pub fn listing<T>(items: impl IntoIterator<Item = T>, max: usize, name: impl FnMut(T) -> String) -> String {
    let mut items = items.into_iter();
    let shown = items.by_ref().take(max).map(name).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
