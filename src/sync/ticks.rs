//! Ticks, which are all that is ever written to a followed file unasked.

use crate::checklist::{self, Checklist, ChecklistError, Mark, spliced};
use crate::plan::{Link, Plan, Status};

/// The position of each item whose box is to change, with its new mark. `link` must be in step with the file.
pub fn owed_ticks(link: &Link, plan: &Plan) -> Vec<(usize, Mark<'static>)> {
    let mut owed = Vec::new();
    for (at, seen) in link.present().iter().enumerate() {
        match (seen.status, plan[seen.task].status) {
            (Status::Completed, Status::Completed | Status::Deleted) => {}
            (Status::Completed, _) => owed.push((at, Mark::EMPTY)),
            (_, Status::Completed) => owed.push((at, Mark::TICKED)),
            _ => {}
        }
    }
    owed
}

/// The link as if it had not seen the ticks that are to be cleared, so that a merge takes them. `None` if there are none.
pub fn without_owed_unticks(link: &Link, plan: &Plan) -> Option<Link> {
    let mut changed: Option<Link> = None;
    for (at, mark) in owed_ticks(link, plan).into_iter().filter(|(_, mark)| mark.status.is_open()) {
        changed.get_or_insert_with(|| link.clone()).set_status(link.items()[at].task, mark.status);
    }
    changed
}

/// The text with these boxes changed. `checklist` is brought up to date, without parsing where no offset moves.
pub fn with_ticks(
    text: &str,
    checklist: &mut Checklist,
    ticks: &[(usize, Mark)],
) -> Result<String, ChecklistError> {
    let splices: Vec<_> =
        ticks.iter().filter_map(|&(at, mark)| checklist.items[at].box_splice(mark)).collect();
    let keeps_offsets = splices.iter().all(|splice| splice.range.len() == splice.text.len());
    let text = spliced(text, splices);
    if keeps_offsets {
        for &(at, mark) in ticks {
            checklist.items[at].box_was_set(mark);
        }
        return Ok(text);
    }
    let reread = checklist::read(&text, checklist.dialect)?;
    if reread.items.len() != checklist.items.len() {
        return Err(ChecklistError::of_whole("With the tick it would not read as the same tasks."));
    }
    *checklist = reread;
    Ok(text)
}
