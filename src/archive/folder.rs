//! The sessions of a project, and the unfinished plans among them.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::SystemTime;

use super::SessionFile;
use crate::files::real_path;
use crate::journal::{Restored, plan_digest};
use crate::plan::Carried;
use crate::time::Moment;

const MAX_THREADS: usize = 8;

pub struct Found {
    pub path: PathBuf,
    pub modified: Moment,
}

impl Found {
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Every `.jsonl` file in these folders.
pub fn sessions_newest_first(folders: &[&Path]) -> Vec<Found> {
    let mut files = Vec::new();
    for entry in folders.iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten() {
        let path = entry.path();
        if path.extension().is_some_and(|extension| extension == "jsonl") {
            let modified = path.metadata().and_then(|metadata| metadata.modified());
            files.push((modified.unwrap_or(SystemTime::UNIX_EPOCH), path));
        }
    }
    files.sort_by_key(|file| Reverse(file.clone()));
    files.into_iter().map(|(modified, path)| Found { path, modified: modified.into() }).collect()
}

impl SessionFile {
    pub fn belongs_to(&self, cwd: &Path) -> bool {
        self.cwd == cwd || real_path(&self.cwd) == real_path(cwd)
    }
}

/// A plan with open tasks in another session.
pub struct Unfinished {
    pub file: Found,
    pub digest: u64,
    pub done: usize,
    pub total: usize,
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
}

/// The plans in `files` that can be carried on. `carried` has those that the caller has taken up.
pub fn unfinished_plans(mut files: Vec<Found>, cwd: &Path, carried: &[Carried]) -> Survey {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let share = files.len().div_ceil(threads);
    let mut all = Survey { carried: carried.to_vec(), ..Survey::default() };
    thread::scope(|scope| {
        let mut workers = Vec::new();
        while !files.is_empty() {
            let own: Vec<Found> = files.drain(..share.min(files.len())).collect();
            workers.push(scope.spawn(move || survey(own, cwd)));
        }
        for worker in workers {
            let part = worker.join().unwrap_or_else(|_| Survey { unreadable: 1, ..Survey::default() });
            all.plans.extend(part.plans);
            all.carried.extend(part.carried);
            all.unreadable += part.unreadable;
        }
    });
    let gone_on: HashSet<(&str, u64)> =
        all.carried.iter().map(|source| (&*source.session, source.digest)).collect();
    all.plans.retain(|plan| !gone_on.contains(&(&*plan.file.name(), plan.digest)));
    all
}

fn survey(files: Vec<Found>, cwd: &Path) -> Survey {
    let mut survey = Survey::default();
    for file in files {
        let Ok(session) = SessionFile::open(&file.path) else {
            survey.unreadable += 1;
            continue;
        };
        if !session.belongs_to(cwd) {
            continue;
        }
        let Restored { plan, flaws, .. } = session.restore();
        survey.carried.extend(plan.history().carried.iter().cloned());
        let is_too_new = flaws.iter().any(|flaw| flaw.is_too_new());
        match plan.most_pressing() {
            Some(next) if !is_too_new => {
                let (done, total) = (plan.progress().done(), plan.progress().total());
                survey.plans.push(Unfinished {
                    file,
                    digest: plan_digest(&plan),
                    done,
                    total,
                    next: next.subject.to_string(),
                });
            }
            _ if flaws.iter().any(|flaw| !flaw.is_cut()) => survey.unreadable += 1,
            _ => {}
        }
    }
    survey
}
