//! Takes what has changed in a file into the plan.

use std::collections::HashMap;
use std::rc::Rc;

use super::layout::Layout;
use super::merge::{as_seen, merged};
use super::pairing::{Origin, origins};
use crate::checklist::{self, Checklist, ChecklistError, Dialect, Item};
use crate::plan::{Author, Check, Draft, Link, SeenItem, Status, Task, TaskId, field_digest};
use crate::refusal::Refusal;
use crate::text::{Line, listing};

/// What a merge came across.
#[derive(Default)]
pub struct Merged {
    /// Each item's task.
    pub tasks: Vec<TaskId>,
    /// The tasks that the file completed, as they were before.
    pub ticked: Vec<Task>,
    /// The tasks whose check has left the file and stays in the plan, since it was not the person who removed it.
    pub checks_removed: Vec<TaskId>,
}

/// Reads a text that has to hold tasks.
pub fn read_task_file(text: &str, dialect: Dialect) -> Result<Checklist, ChecklistError> {
    let checklist = checklist::read(text, dialect)?;
    if !checklist.items.is_empty() {
        return Ok(checklist);
    }
    let mut reason = "It has no tasks, such as \"- [ ] Write the tests\".".to_owned();
    let lines = [&checklist.unread_lines[..], &checklist.lines_in_code].concat();
    if !lines.is_empty() {
        reason += &format!(
            " Boxes outside lists or inside code are not tasks: line {}.",
            listing(lines, 20, |line| line.to_string())
        );
    }
    Err(ChecklistError::of_whole(reason))
}

/// Merges the checklist into the plan, and makes it the new base in place of `base`.
pub fn to_plan(
    checklist: &Checklist,
    base: &Link,
    draft: &mut Draft,
    report: &mut Merged,
) -> Result<(), Refusal> {
    draft.follow_file();
    // Taking a finished task for an open item would tick a box on a guess.
    let origins =
        origins(checklist, base, draft, |task, item| task.status.is_open() || !item.status.is_open());
    let mut phases_before: Vec<_> = base.present().iter().map(|seen| seen.phase).collect();
    phases_before.dedup();
    Layout { checklist, origins: &origins, base, phases_before }.take(draft, &mut report.tasks)?;

    let mut items: Vec<Rc<SeenItem>> = Vec::new();
    let mut is_kept = vec![false; base.items().len()];
    let seen_now = as_seen(checklist, |at| Some(report.tasks[at]));
    let in_doubt = overruled_namesakes(base, &seen_now, draft);
    for ((item, origin), now) in checklist.items.iter().zip(&origins).zip(seen_now) {
        if let &Origin::Seen(at, before) = origin {
            is_kept[at] = true;
            if *before == now {
                items.push(base.items()[at].clone());
                continue;
            }
        }
        take_item(item, *origin, &now, draft, report)?;
        items.push(Rc::new(now));
    }
    for (before, _) in base.items().iter().zip(is_kept).filter(|(_, is_kept)| !is_kept) {
        items.push(if before.gone { before.clone() } else { Rc::new(take_removal(before, base, draft)) });
    }
    for (id, status) in in_doubt {
        draft.edit(id, |task| task.set_status(status));
    }
    draft.set_link(Link::new(base.file.clone(), base.is_followed, items));
    draft.drop_subtasks_too();
    Ok(())
}

/// Where items that read the same have become more or fewer, which is which is a guess, so their boxes decide.
/// Returns each of those tasks that disagrees with its box, and the box's status.
fn overruled_namesakes(base: &Link, now: &[SeenItem], draft: &Draft) -> Vec<(TaskId, Status)> {
    let disagrees = |item: &&SeenItem| {
        draft[item.task].status.is_open() != item.status.is_open()
            && base.item(item.task).is_some_and(|before| before.status == item.status)
    };
    let disagreeing: Vec<&SeenItem> = now.iter().filter(disagrees).collect();
    if disagreeing.is_empty() {
        return Vec::new();
    }
    let key = |item: &SeenItem| (item.subject.clone(), item.phase, item.parent, item.description, item.check);
    let mut counts: HashMap<_, [usize; 2]> = HashMap::new();
    for item in base.present() {
        counts.entry(key(item)).or_default()[0] += 1;
    }
    for item in now {
        counts.entry(key(item)).or_default()[1] += 1;
    }
    let is_guess = |item: &&SeenItem| {
        let [before, after] = counts[&key(item)];
        before != after && before > 0
    };
    disagreeing.into_iter().filter(is_guess).map(|item| (item.task, item.status)).collect()
}

fn take_item(
    item: &Item,
    origin: Origin,
    now: &SeenItem,
    draft: &mut Draft,
    report: &mut Merged,
) -> Result<(), Refusal> {
    let unseen = SeenItem::bare(now.task, Line::default());
    let before = if let Origin::Seen(_, before) = origin { before } else { &unseen };
    let mut task = merged(before, now, item, draft)?;
    // Other words may be other work, so a wrong guess at which task this is can neither tick nor skip the item.
    if before.subject != now.subject && task.status.is_open() != item.status.is_open() {
        task.set_status(item.status);
    }
    if before.check != now.check {
        take_check(&mut task, before, item, draft.author(), report);
    }
    if matches!(origin, Origin::New) {
        draft.put_as_found(task);
        return Ok(());
    }
    if task.status == Status::Completed && draft[task.id].status != Status::Completed {
        report.ticked.push(draft[task.id].clone());
    }
    draft.update(task);
    Ok(())
}

/// A new command needs the person's yes, and only the person can take one of theirs away.
fn take_check(task: &mut Task, before: &SeenItem, item: &Item, author: Author, report: &mut Merged) {
    let (agreed, in_file) =
        (if task.check_locked { task.check.commands() } else { &[] }, item.check.commands());
    let has_new_command = in_file.iter().any(|command| !agreed.contains(command));
    let has_lost_command = agreed.iter().any(|command| !in_file.contains(command));
    let came_from_file = field_digest(&task.check.text()) == before.check;
    let had_changed_in_file = task.awaits_yes();
    task.proposed_check = if has_new_command { item.check.clone() } else { Check::default() };
    if author == Author::Person
        && in_file.is_empty()
        && task.check_locked
        && (came_from_file || had_changed_in_file)
    {
        task.set_check(Check::default(), Author::Person);
    } else if has_lost_command && came_from_file {
        if author != Author::Person {
            report.checks_removed.push(task.id);
        } else if !has_new_command {
            task.set_check(item.check.clone(), Author::Person);
        }
    }
}

/// Deletes an open task whose item has left the file, and returns what to remember of that item.
fn take_removal(before: &SeenItem, base: &Link, draft: &mut Draft) -> SeenItem {
    let is_in_other_file = draft.followed().any(|link| link.file != base.file && link.holds(before.task));
    if !draft[before.task].status.is_open() || is_in_other_file {
        return SeenItem { gone: true, ..before.clone() };
    }
    draft.edit(before.task, |task| task.set_status(Status::Deleted));
    // No item is ever marked deleted, so if this one comes back its mark counts as changed.
    SeenItem { gone: true, status: Status::Deleted, ..before.clone() }
}
