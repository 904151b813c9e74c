//! Changing an item's marks in place, so that every other byte stays.

use std::ops::Range;

use super::title::STRIKE;
use super::{Checklist, Dialect, Item};
use crate::marks::{TICK, drawn_mark};
use crate::plan::Status;

/// Text that takes the place of a range.
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

/// A status, and what goes between the brackets for it.
#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub status: Status,
    pub sign: &'a str,
}

impl Mark<'_> {
    pub const EMPTY: Self = Self { status: Status::Pending, sign: " " };
    pub const TICKED: Self = Self { status: Status::Completed, sign: "x" };
    /// The box stays empty, and the text is struck through.
    pub const STRUCK: Self = Self { status: Status::Cancelled, sign: " " };
}

impl Splice {
    fn new(range: Range<usize>, text: &str) -> Self {
        Self { range, text: text.into() }
    }
}

/// The splices must not overlap. Those at one spot keep their order.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| splice.range.start);
    let mut result = String::with_capacity(text.len());
    let mut copied = 0;
    for splice in splices {
        result.extend([&text[copied..splice.range.start], &splice.text]);
        copied = splice.range.end;
    }
    result + &text[copied..]
}

impl Checklist {
    /// The mark that this file has for an open status, or else an empty box. Other tools take a new mark for no task.
    pub fn mark_in_use<'a>(&self, status: Status, text: &'a str) -> Mark<'a> {
        if self.dialect == Dialect::Kiro && status == Status::InProgress {
            return Mark { status, sign: "-" };
        }
        let mut boxes = self.items.iter().filter_map(|item| item.marks.checkbox.as_ref());
        let found = boxes.find(|checkbox| checkbox.status == status);
        found.map_or(Mark::EMPTY, |checkbox| Mark { status, sign: &text[checkbox.mark.clone()] })
    }
}

impl Item {
    /// Changes its box and nothing else. `None` if it has none.
    pub fn box_splice(&self, mark: Mark) -> Option<Splice> {
        let checkbox = self.marks.checkbox.as_ref()?;
        let drawn = drawn_mark(if mark.status == Status::Completed { mark.status } else { Status::Pending });
        Some(Splice::new(checkbox.mark.clone(), if checkbox.is_drawn { drawn } else { mark.sign }))
    }

    /// Takes note that its box has been changed, and has kept its length.
    pub fn box_was_set(&mut self, mark: Mark) {
        if let Some(checkbox) = &mut self.marks.checkbox {
            checkbox.status = mark.status;
        }
        self.status = self.marks.status();
    }

    /// Whether it says as much of `mark` as it can. Only brackets can say more of an open task than that it is open.
    pub fn shows(&self, mark: Mark) -> bool {
        let has_brackets = self.marks.checkbox.as_ref().is_some_and(|checkbox| !checkbox.is_drawn);
        self.status == mark.status || (!has_brackets && self.status.is_open() && mark.status.is_open())
    }

    /// Changes all that gives it its status.
    pub fn status_splices(&self, mark: Mark) -> Vec<Splice> {
        let (marks, at) = (&self.marks, |offset: usize| offset..offset);
        let mut splices = Vec::from_iter(self.box_splice(mark));
        match mark.status {
            // One box would turn the list's other items into prose.
            Status::Completed if marks.checkbox.is_none() => {
                splices.push(Splice::new(at(marks.text.start), &format!("{TICK} ")))
            }
            Status::Completed => {}
            Status::Cancelled => splices
                .extend([marks.text.start, marks.text.end].map(|offset| Splice::new(at(offset), STRIKE))),
            _ => {
                splices.extend(marks.tick.iter().map(|tick| Splice::new(tick.clone(), "")));
                splices.extend(
                    marks.strike.iter().flatten().map(|&start| Splice::new(start..start + STRIKE.len(), "")),
                );
            }
        }
        splices
    }
}
