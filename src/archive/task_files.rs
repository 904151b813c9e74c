//! Task files, read without Pi. Plans are changed in memory only, and no file is written.

use std::path::Path;

use crate::checklist::{Checklist, ChecklistError, Dialect};
use crate::files::{read_text, real_path};
use crate::plan::{Author, Draft, Link, Plan};
use crate::refusal::Refusal;
use crate::sync::{Merged, read_task_file, to_plan};
use crate::text::Line;

/// A followed file as it is now.
pub struct FollowedFile {
    pub name: Line,
    /// `Err` says why it is out of step.
    pub checklist: Result<Checklist, String>,
}

/// `Err` says what is wrong with the file, and calls it `name`.
pub fn read_checklist(path: &Path, name: &str) -> Result<Checklist, String> {
    let file = read_text(path).map_err(|error| format!("cannot read {name}: {error}."))?;
    read_task_file(&file.text, Dialect::of_file(&real_path(path))).map_err(|problem| problem.in_file(name))
}

/// The plan that importing the checklist with its checks would give, tied to no file.
pub fn plan_of(checklist: &Checklist) -> Result<Plan, ChecklistError> {
    let (mut plan, base) = (Plan::default(), Link::default());
    merge(checklist, &base, &mut plan, |draft, merged| {
        draft.end_link(&base.file);
        for &id in &merged.tasks {
            if draft[id].awaits_yes() {
                draft.edit(id, |task| {
                    let check = std::mem::take(&mut task.proposed_check);
                    task.set_check(check, Author::Person);
                });
            }
        }
    })?;
    Ok(plan)
}

/// Takes in what has changed in the followed files since a session saved `plan`, as Pi would on opening that session.
pub fn catch_up(plan: &mut Plan, cwd: &Path) -> Vec<FollowedFile> {
    let links: Vec<Link> = plan.followed().cloned().collect();
    let follow = |link: Link| FollowedFile { checklist: take_changes(&link, plan, cwd), name: link.file };
    links.into_iter().map(follow).collect()
}

fn take_changes(link: &Link, plan: &mut Plan, cwd: &Path) -> Result<Checklist, String> {
    let checklist = read_checklist(&cwd.join(&*link.file), &link.file)?;
    if !checklist.has_boxes {
        return Err(format!("{} has no checkboxes any more.", link.file));
    }
    merge(&checklist, link, plan, |_, _| {}).map_err(|problem| problem.in_file(&link.file))?;
    Ok(checklist)
}

/// Merges the checklist into the plan, and lets `finish` add to that change. A failure leaves the plan as it was.
fn merge(
    checklist: &Checklist,
    base: &Link,
    plan: &mut Plan,
    finish: impl FnOnce(&mut Draft, &Merged),
) -> Result<(), ChecklistError> {
    let mut draft = Draft::new(plan, Author::Person);
    let mut merged = Merged::default();
    let outcome = to_plan(checklist, base, &mut draft, &mut merged).and_then(|()| {
        finish(&mut draft, &merged);
        let delta = draft.settle();
        draft.check(&delta).map_err(Refusal::from)
    });
    outcome.map_err(|refusal| checklist.blame(&refusal, &merged.tasks))?;
    draft.commit();
    Ok(())
}
