//! What a change did, sorted by kind. The model's result, its memos and the person's messages all start from this.

use crate::plan::{Change, Delta, Patch, Plan, Status, Task, TaskId};
use crate::text::{Line, as_data, clip, count, listing};

/// How many tasks the person is told of by name, for each kind of edit.
const MAX_NAMED: usize = 3;

/// A kind of edit, in the order in which kinds are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verb {
    Completed,
    Cancelled,
    Deleted,
    Reopened,
    SetWaiting,
    Started,
    Moved,
    Updated,
}

impl Verb {
    pub fn giving(status: Status) -> Self {
        match status {
            Status::Completed => Self::Completed,
            Status::Cancelled => Self::Cancelled,
            Status::Deleted => Self::Deleted,
            Status::Pending => Self::Reopened,
            Status::Waiting => Self::SetWaiting,
            Status::InProgress => Self::Started,
        }
    }

    /// `None` for a task that was only added, or whose change is not worth telling.
    fn of(change: &Change) -> Option<Self> {
        match change.new_status() {
            Some(status) => Some(Self::giving(status)),
            None if change.is_new() => None,
            None if change.is_rearranged() => Some(Self::Moved),
            None => change.is_visible().then_some(Self::Updated),
        }
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Completed => "Completed",
            Self::Cancelled => "Cancelled",
            Self::Deleted => "Deleted",
            Self::Reopened => "Set back to pending",
            Self::SetWaiting => "Set waiting",
            Self::Started => "Started",
            Self::Moved => "Moved",
            Self::Updated => "Updated",
        }
    }
}

/// One sentence, without its full stop, for each kind of edit. `names` names the tasks of a kind.
pub fn edits(changes: &[Change], names: impl Fn(&[&Change]) -> String) -> Vec<String> {
    let mut told: Vec<(Verb, &Change)> =
        changes.iter().filter_map(|change| Some((Verb::of(change)?, change))).collect();
    told.sort_by_key(|(verb, _)| *verb);
    let mut sentences = Vec::new();
    for run in told.chunk_by(|a, b| a.0 == b.0) {
        let changes: Vec<&Change> = run.iter().map(|(_, change)| *change).collect();
        sentences.push([run[0].0.words(), " ", &names(&changes)].concat());
    }
    sentences
}

/// What changed beside the status, in brackets after a space. Empty if nothing did.
pub fn particulars(plan: &Plan, change: &Change) -> String {
    let mut parts: Vec<String> = Vec::new();
    if change.is_rearranged() {
        parts.push(whereabouts(plan, change));
    }
    if !change.is_new() {
        changed_fields(&change.patch(), &change.after, &mut parts);
    }
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join("; ")) }
}

fn changed_fields(patch: &Patch, task: &Task, parts: &mut Vec<String>) {
    // These come with a status as a matter of course.
    let is_alone = patch.status.is_none();
    let fields = [
        ("renamed", patch.subject.is_some()),
        ("now optional", patch.optional == Some(true)),
        ("no longer optional", patch.optional == Some(false) && is_alone),
        ("description", patch.description.is_some()),
        ("activeForm", patch.active_form.is_some() && is_alone),
        ("note", patch.note.is_some() && is_alone),
        ("check set", !task.check.is_empty() && (patch.check.is_some() || patch.check_locked.is_some())),
        ("check removed", patch.check.is_some() && task.check.is_empty()),
        ("exempt from the list's check", patch.exempt == Some(true)),
        ("its new check awaits the user's yes", patch.proposed_check.is_some() && task.awaits_yes()),
        (
            "its new check is settled",
            patch.proposed_check.is_some() && !task.awaits_yes() && patch.check.is_none(),
        ),
        ("owner", patch.owner.is_some()),
        ("metadata", patch.metadata.is_some()),
        ("label", patch.label.is_some() && is_alone),
    ];
    parts.extend(fields.into_iter().filter(|(_, changed)| *changed).map(|(name, _)| name.to_owned()));
    if patch.changes_blockers() && task.blocked_by.is_empty() {
        parts.push("no blockers".into());
    } else if patch.changes_blockers() {
        parts.push(format!("blocked by {}", listing(task.blocked_by.iter(), 5, |id| id.to_string())));
    }
}

/// `after #2`, `under #4`, `first in Build`.
fn whereabouts(plan: &Plan, change: &Change) -> String {
    let task = &change.after;
    let spot = match (sibling_before(plan, task), plan.parents(task).next()) {
        (Some(previous), Some(parent)) => format!("under {}, after {previous}", parent.id),
        (Some(previous), None) => format!("after {previous}"),
        (None, Some(parent)) => format!("under {}", parent.id),
        (None, None) => "first".into(),
    };
    let phase = &plan.phase(task.phase).name;
    let changed_phase = change.before.as_ref().is_none_or(|before| before.phase != task.phase);
    if phase.is_empty() || !(changed_phase || spot == "first") {
        return spot;
    }
    format!("{spot} in {}", as_data(&clip(phase, 40)))
}

/// The live task before this one that has the same parent.
pub fn sibling_before(plan: &Plan, task: &Task) -> Option<TaskId> {
    let mut earlier = plan.earlier_in_phase(task.id).take_while(|other| Some(other.id) != task.parent);
    earlier.find(|other| other.is_live() && other.parent == task.parent).map(|other| other.id)
}

/// A sentence for each task that was started or completed while a blocker holds.
pub fn still_blocked(
    plan: &Plan,
    changes: &[Change],
    max: usize,
    name: impl Fn(&Task) -> String,
) -> Vec<String> {
    let mut sentences = Vec::new();
    for change in changes {
        let was_forced = matches!(change.new_status(), Some(Status::InProgress | Status::Completed));
        if was_forced && sentences.len() < max && plan.holding(&change.after).next().is_some() {
            let blockers = listing(plan.holding(&change.after), 3, &name);
            sentences.push(format!("{} is still blocked by {blockers}", change.after.id));
        }
    }
    sentences
}

/// The ids of up to `max` blockers that still hold `task`.
pub fn holding_ids(plan: &Plan, task: &Task, max: usize) -> String {
    listing(plan.holding(task), max, |blocker| blocker.id.to_string())
}

/// Every one of these ids, which are sorted, with long runs as `#4 to #90`.
pub fn id_runs(ids: &[TaskId]) -> String {
    const SHORTEST_RUN: usize = 10;
    let mut parts = Vec::new();
    for run in ids.chunk_by(|a, b| a.get() + 1 == b.get()) {
        match run {
            [first, .., last] if run.len() >= SHORTEST_RUN => parts.push(format!("{first} to {last}")),
            _ => parts.extend(run.iter().map(TaskId::to_string)),
        }
    }
    parts.join(", ")
}

/// `#3 Implement the token bucket`, for the person.
pub fn named(task: &Task) -> String {
    format!("{} {}", task.id, clip(&task.subject, 60))
}

/// What a change did, in a sentence for the person.
pub fn describe(plan: &Plan, delta: &Delta) -> String {
    if !delta.is_visible() && !delta.changes.is_empty() {
        return format!(
            "That is now your decision on {}.",
            listing(&delta.changes, MAX_NAMED, |change| named(&change.after))
        );
    }
    if !delta.is_visible() {
        return "No change.".into();
    }
    if let Some(old) = &delta.replaced {
        return format!("Cleared the plan.{}", replaced_remark(old));
    }
    let mut parts = Vec::new();
    if delta.headings_before.is_some() {
        parts.push("Changed the phases".to_owned());
    }
    match plan.list_check() {
        _ if delta.list_check_before.is_none() || delta.finished => {}
        command if command.is_empty() => parts.push("Ended the list's check".into()),
        command if plan.progress().open() == 0 => {
            parts.push(format!("Every task of the next list must pass `{}`", clip(&Line::new(command), 100)))
        }
        command => parts.push(format!(
            "Every open task, and each that is added, must now pass `{}`",
            clip(&Line::new(command), 100)
        )),
    }
    let added = listing(delta.added(), MAX_NAMED, named);
    if !added.is_empty() {
        parts.push(format!("Added {added}"));
    }
    let name = |change: &&Change| named(&change.after) + &particulars(plan, change);
    parts.extend(edits(&delta.changes, |changes| listing(changes, MAX_NAMED, name)));
    parts.extend(still_blocked(plan, &delta.changes, MAX_NAMED, named));
    if parts.is_empty() {
        parts.push(format!("Changed {}", count(delta.phases.len(), "phase")));
    }
    parts.join("; ") + "."
}

/// A sentence after a space, or nothing where the old plan was empty.
pub fn replaced_remark(old: &Plan) -> String {
    match old.overall() {
        tally if tally.live() == 0 => String::new(),
        tally if tally.open() == 0 => " /todos undo brings the old one back.".into(),
        tally => {
            format!(" The old one had {}; /todos undo brings it back.", count(tally.open(), "open task"))
        }
    }
}
