//! The unfinished plans of a project that have not gone on in another session.

use std::collections::HashSet;
use std::path::Path;
use std::thread;

use super::clones::{Lineage, overtaken};
use super::folder::Found;
use super::{SessionFile, catch_up};
use crate::journal::Restored;
use crate::plan::Carried;

const MAX_THREADS: usize = 8;

/// A plan with open tasks in another session.
pub struct Unfinished {
    pub file: Found,
    /// Those by which a session that carried it on may know it.
    digests: [u64; 2],
    pub done: usize,
    pub total: usize,
    pub open: usize,
    /// The subject of its most pressing task.
    pub next: String,
}

#[derive(Default)]
pub struct Survey {
    /// Newest first.
    pub plans: Vec<Unfinished>,
    /// How many files are damaged or are no sessions.
    pub unreadable: usize,
    carried: Vec<Carried>,
    lineages: Vec<Lineage>,
}

/// The session that asks.
pub struct Asker<'a> {
    pub cwd: &'a Path,
    /// The name of its file.
    pub name: Option<&'a str>,
    /// The plans that it has taken up on its active branch, which need not be the one that its file ends in.
    pub carried: &'a [Carried],
}

/// The plans in `files` that can be carried on.
pub fn unfinished_plans(mut files: Vec<Found>, asker: &Asker) -> Survey {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let share = files.len().div_ceil(threads);
    let mut all = Survey { carried: asker.carried.to_vec(), ..Survey::default() };
    thread::scope(|scope| {
        let mut workers = Vec::new();
        while !files.is_empty() {
            let own: Vec<Found> = files.drain(..share.min(files.len())).collect();
            workers.push(scope.spawn(move || survey(own, asker)));
        }
        for worker in workers {
            let part = worker.join().unwrap_or_else(|_| Survey { unreadable: 1, ..Survey::default() });
            all.plans.extend(part.plans);
            all.carried.extend(part.carried);
            all.lineages.extend(part.lineages);
            all.unreadable += part.unreadable;
        }
    });
    let carried: HashSet<(&str, u64)> =
        all.carried.iter().map(|source| (&*source.session, source.digest)).collect();
    let overtaken = overtaken(&all.lineages);
    all.plans.retain(|plan| {
        let name = plan.file.name();
        let was_carried = plan.digests.iter().any(|&digest| carried.contains(&(&*name, digest)));
        !was_carried && !overtaken.contains(&*plan.file.path)
    });
    all
}

fn survey(files: Vec<Found>, asker: &Asker) -> Survey {
    let mut survey = Survey::default();
    for file in files {
        match SessionFile::open(&file.path) {
            Ok(session) if session.belongs_to(asker.cwd) => survey.take(file, session, asker),
            Ok(_) => {}
            Err(_) => survey.unreadable += 1,
        }
    }
    survey
}

impl Survey {
    fn take(&mut self, file: Found, session: SessionFile, asker: &Asker) {
        let parent = session.parent.clone();
        let restored = session.restore();
        self.lineages.push(Lineage::new(file.path.clone(), parent, &restored.plan));
        if asker.name == Some(&file.name()) {
            return;
        }
        self.carried.extend(restored.plan.history().carried.iter().cloned());
        let is_too_new = restored.flaws.iter().any(|flaw| flaw.is_too_new());
        if restored.plan.overall().open() > 0 && !is_too_new {
            self.plans.extend(Unfinished::of(file, restored, asker.cwd));
        } else if restored.flaws.iter().any(|flaw| !flaw.is_cut()) {
            self.unreadable += 1;
        }
    }
}

impl Unfinished {
    /// `None` if the work has since been finished in the files that the plan follows.
    fn of(file: Found, restored: Restored, cwd: &Path) -> Option<Self> {
        let digests = restored.digests();
        let mut plan = restored.plan;
        catch_up(&mut plan, cwd);
        let next = plan.most_pressing()?.subject.to_string();
        let tally = plan.progress();
        Some(Self { file, digests, done: tally.done(), total: tally.total(), open: tally.open(), next })
    }
}
