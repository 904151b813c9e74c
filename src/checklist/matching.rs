//! Which task of the plan each item of a checklist is. The surest signs are tried first.

use std::collections::{HashMap, HashSet};

use super::pairing::{Candidate, Group, Matches, groups, pair_by_key};
use super::signs::{Reach, Signs};
use super::{Checklist, Item};
use crate::plan::{Plan, Source, Task, TaskId};
use crate::text::without_number;
use crate::text::{Line, fold};

/// A task that has been an item of the file, and how that item read.
#[derive(Clone, Copy)]
struct Remembered<'a> {
    task: &'a Task,
    seen: &'a Source,
}

impl<'a> Remembered<'a> {
    fn candidate(&self) -> Candidate<'a> {
        Candidate { task: self.task, status: self.seen.status }
    }
}

pub fn match_file(checklist: &Checklist, file: &Line, plan: &Plan) -> Matches {
    let mut remembered: Vec<Remembered> =
        plan.tasks().filter_map(|task| Some(Remembered { task, seen: task.source_in(file)? })).collect();
    remembered.sort_by_key(|old| old.seen.repeat);
    let (gone, last_seen): (Vec<_>, Vec<_>) = remembered.into_iter().partition(|old| old.seen.gone);

    let mut matches = vec![None; checklist.items.len()];
    match_last_seen(checklist, &mut matches, &last_seen, plan);
    let has_stayed: Vec<bool> = matches.iter().map(Option::is_some).collect();
    // A line that was taken out may be put back, but a namesake elsewhere is other work.
    match_by_signs(
        checklist,
        &mut matches,
        &gone,
        Signs { reach: Reach::InPlace, number: true, neighbour: false },
    );
    let from_no_other_file = |task: &&Task| task.sources.is_empty() || task.source_in(file).is_some();
    match_by_subject(checklist, &mut matches, plan.live_tasks().filter(from_no_other_file), plan);

    let is_new_work = |(item, task): (&Item, &Option<TaskId>)| task.is_none() && item.status.is_open();
    if !checklist.items.iter().zip(&matches).any(is_new_work) {
        return matches;
    }
    // Beside new work, an open item is a finished task only if the file has just not been told of that yet.
    let is_rewritten = is_rewritten(last_seen.len(), has_stayed.iter().filter(|&&has| has).count());
    for (at, item) in checklist.items.iter().enumerate() {
        let Some(task) = matches[at].map(|id| &plan[id]) else { continue };
        let was_ticked = task.source_in(file).is_some_and(|seen| !seen.status.is_open());
        let awaits_its_tick = has_stayed[at] && !is_rewritten && !was_ticked;
        if item.status.is_open() && !plan.is_in_open_list(task) && !awaits_its_tick {
            matches[at] = None;
        }
    }
    matches
}

/// A file that has lost half of the items that it had was written anew for the next job.
pub fn is_rewritten(had: usize, kept: usize) -> bool {
    kept * 2 <= had
}

/// What the tasks that were once in the file, and are not among `present`, are to remember of that.
pub fn newly_gone(plan: &Plan, file: &Line, present: &HashSet<TaskId>) -> Vec<(TaskId, Source)> {
    let mut gone = Vec::new();
    for task in plan.tasks().filter(|task| !present.contains(&task.id)) {
        if let Some(seen) = task.source_in(file).filter(|seen| !seen.gone) {
            gone.push((task.id, Source { gone: true, ..seen.clone() }));
        }
    }
    gone
}

/// Looks for the items that the file last had, further and further from where they were.
///
/// Within each reach, an item's own number is asked for and then not, each time with its neighbour and then without.
fn match_last_seen(checklist: &Checklist, matches: &mut Matches, last_seen: &[Remembered], plan: &Plan) {
    // A number tells an item from its namesakes, until the file is renumbered. Then it misleads.
    let numbers: &[bool] =
        if is_renumbered(checklist, matches, last_seen) { &[false] } else { &[true, false] };
    for reach in [Reach::InPlace, Reach::RenumberedPlace, Reach::Anywhere] {
        let sought = if reach == Reach::Anywhere { &safe_to_move(last_seen) } else { last_seen };
        for &number in numbers {
            match_by_neighbour(checklist, matches, last_seen, Signs { reach, number, neighbour: true }, plan);
            match_by_signs(checklist, matches, sought, Signs { reach, number, neighbour: false });
            if matches.iter().flatten().count() == last_seen.len() {
                return;
            }
        }
    }
}

/// A file that repeats "Run tests" gains more of them, so one in a new place must not be given another's tick.
fn safe_to_move<'a>(last_seen: &[Remembered<'a>]) -> Vec<Remembered<'a>> {
    let mut namesakes: HashMap<&str, usize> = HashMap::new();
    for old in last_seen {
        *namesakes.entry(without_number(&old.seen.text)).or_default() += 1;
    }
    let awaits_its_mark = |old: &Remembered| old.seen.status.is_open() && !old.task.status.is_open();
    let is_safe = |old: &&Remembered| !awaits_its_mark(old) || namesakes[without_number(&old.seen.text)] == 1;
    last_seen.iter().filter(is_safe).copied().collect()
}

/// Whether an item that has no namesake has another number than it had.
fn is_renumbered(checklist: &Checklist, matches: &Matches, last_seen: &[Remembered]) -> bool {
    let signs = Signs { reach: Reach::RenumberedPlace, number: false, neighbour: false };
    let texts: HashMap<TaskId, &Line> = last_seen.iter().map(|old| (old.task.id, &old.seen.text)).collect();
    let has_new_number = |group: &Group| match (&group.positions[..], &group.candidates[..]) {
        ([at], [only]) => checklist.items[*at].text != *texts[&only.task.id],
        _ => false,
    };
    let keyed = last_seen.iter().map(|old| (signs.of(old.seen), old.candidate()));
    groups(checklist, matches, |item| signs.of(item), keyed).iter().any(has_new_number)
}

/// The item before it tells an item from its repeats, as long as none has been added or removed there.
fn match_by_neighbour(
    checklist: &Checklist,
    matches: &mut Matches,
    last_seen: &[Remembered],
    signs: Signs,
    plan: &Plan,
) {
    let listed = last_seen.iter().filter(|old| old.task.list == plan.list().number);
    let keyed = listed.map(|old| (signs.of(old.seen), old.candidate()));
    for group in groups(checklist, matches, |item| signs.of(item), keyed) {
        if group.positions.len() != group.candidates.len() {
            continue;
        }
        for (at, candidate) in group.positions.into_iter().zip(group.candidates) {
            // An open item in the place of a ticked one may be a new repeat, which the marks will tell.
            if candidate.status.is_open() || !checklist.items[at].status.is_open() {
                matches[at] = Some(candidate.task.id);
            }
        }
    }
}

fn match_by_signs<'a>(
    checklist: &'a Checklist,
    matches: &mut Matches,
    remembered: &[Remembered<'a>],
    signs: Signs,
) {
    let keyed = |old: &Remembered<'a>| (signs.of(old.seen), old.candidate());
    if signs.reach == Reach::InPlace {
        return pair_by_key(checklist, matches, |item| signs.of(item), remembered.iter().map(keyed));
    }
    // Elsewhere, an item may have been ticked since, but a ticked one does not come back open.
    let alike =
        remembered.iter().map(|old| ((signs.of(old.seen), old.seen.status.is_open()), old.candidate()));
    pair_by_key(checklist, matches, |item| (signs.of(item), item.status.is_open()), alike);
    let open = remembered.iter().filter(|old| old.seen.status.is_open());
    pair_by_key(checklist, matches, |item| signs.of(item), open.map(keyed));
}

/// Matches the items that have no task yet to those of `tasks` with the same phase and subject.
pub fn match_by_subject<'a>(
    checklist: &Checklist,
    matches: &mut Matches,
    tasks: impl Iterator<Item = &'a Task>,
    plan: &Plan,
) {
    let phases: Vec<_> = checklist.sections.iter().map(|section| plan.phase_named(&section.name)).collect();
    let keyed =
        tasks.map(|task| ((Some(task.phase), fold(&task.subject)), Candidate { task, status: task.status }));
    pair_by_key(checklist, matches, |item| (phases[item.section], fold(&item.subject)), keyed);
}
