//! What the person is told of changes that they did not make and might not want.

use std::collections::BTreeSet;

use crate::journal::{CHECK_ENTRY, CheckRun};
use crate::plan::{Author, Change, Delta, Plan, Status, Task, TaskId};
use crate::session::host::saved_data;
use crate::session::{Host, Level, Session};
use crate::summary::named;
use crate::text::{Line, clip, count, listing};

const MAX_NAMED: usize = 5;

impl Session {
    pub(in crate::session) fn report_to_person(&mut self, delta: &Delta, host: &impl Host) {
        let who = match delta.author {
            Author::Model if !delta.is_from_file => "The model",
            Author::Extension => "Another extension",
            _ => return,
        };
        let plan = self.ledger.plan();
        let mut deeds = Vec::new();
        if let Some(old) = delta.replaced.as_ref().filter(|old| old.overall().open() > 0) {
            deeds.push(dropped_plan(old, host));
        }
        let revived = delta.changes.iter().filter(|change| is_revived(change, plan));
        let revived = listing(revived, MAX_NAMED, |change| named(&change.after));
        if !revived.is_empty() {
            deeds.push(format!("brought back what you had taken out: {revived}."));
        }
        deeds.extend(weakened_checks(delta, plan.era(), host));
        for task in delta.given(Status::Completed) {
            let failed = self.model.failed_unstored_checks.remove(&task.id);
            if let Some(command) = failed.filter(|command| !task.commands().any(|own| own == command)) {
                let (task, command) = (named(task), shown_command(&command));
                deeds.push(format!("completed {task} without the check that had just failed: {command}"));
            }
        }
        for deed in deeds {
            self.effects.tell(Level::Warning, format!("{who} {deed}"));
        }
    }
}

fn dropped_plan(old: &Plan, host: &impl Host) -> String {
    let mut text = format!("dropped {}", count(old.overall().open(), "open task"));
    if old.has_open_check() {
        let failed = failed_checks(old.era(), host);
        let locked = listing(old.open_tasks().filter(|task| task.has_persons_check()), MAX_NAMED, named);
        let failing = listing(
            old.open_tasks().filter(|task| !task.has_persons_check() && failed.contains(&task.id)),
            MAX_NAMED,
            named,
        );
        for (tasks, what) in [(locked, "with your check"), (failing, "whose check had failed")] {
            if !tasks.is_empty() {
                text += &format!(", among them {tasks} {what}");
            }
        }
    }
    text + ". /todos restore brings that plan back."
}

fn is_revived(change: &Change, plan: &Plan) -> bool {
    let is_wanted = !change.after.status.is_dropped();
    match &change.before {
        Some(before) if before.is_withdrawn() => is_wanted && before.closed_by == Author::Person,
        Some(before) if before.subject == change.after.subject => false,
        _ => is_wanted && plan.was_withdrawn(&change.after.subject),
    }
}

/// A sentence for each way in which a task was let off its check.
fn weakened_checks(delta: &Delta, era: u32, host: &impl Host) -> Vec<String> {
    let mut let_off: Vec<(&Task, &Task)> = Vec::new();
    for Change { before, after, .. } in &delta.changes {
        let Some(before) = before.as_deref().filter(|before| before.has_check() && !before.checked) else {
            continue;
        };
        if after.check != before.check || (after.status.is_dropped() && before.status.is_open()) {
            let_off.push((before, after));
        }
    }
    if let_off.is_empty() {
        return Vec::new();
    }
    let failed = failed_checks(era, host);
    // A check of the model's own beside the list's takes nothing away.
    let_off.retain(|(before, after)| match after.status.is_dropped() {
        true => before.has_persons_check() || failed.contains(&before.id),
        false => !before.check.is_empty() && failed.contains(&before.id),
    });

    let mut sentences = Vec::new();
    for &(before, after) in let_off.iter().take(MAX_NAMED) {
        let (task, old) = (named(after), shown_command(&before.check_text()));
        sentences.push(match after.status.is_dropped() {
            true if before.has_persons_check() => {
                format!("{} {task}, which has your check: {old}", after.status.words())
            }
            true => format!("{} {task} after its check had failed: {old}", after.status.words()),
            false if after.has_check() => {
                format!(
                    "changed the check of {task} after it had failed, from \"{old}\" to \"{}\".",
                    shown_command(&after.check_text())
                )
            }
            false => format!("removed the check of {task} after it had failed: {old}"),
        });
    }
    if let Some(rest) = let_off.get(MAX_NAMED..).filter(|rest| !rest.is_empty()) {
        sentences.push(format!("did the like to {}.", listing(rest, 50, |(task, _)| task.id.to_string())));
    }
    sentences
}

fn shown_command(command: &str) -> String {
    clip(&Line::new(command), 200).into_owned()
}

/// The tasks of `era` whose check has ever not passed. The branch has this, so it holds after a restart too.
fn failed_checks(era: u32, host: &impl Host) -> BTreeSet<TaskId> {
    let runs = saved_data::<CheckRun>(CHECK_ENTRY, host);
    runs.filter(|run| run.era == era && !run.passed).flat_map(|run| run.tasks).collect()
}
