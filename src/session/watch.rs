//! The followed files as they were last read, so that an unchanged one costs a `stat` and a tick needs no parsing.

use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::checklist::{Checklist, Dialect, Mark};
use crate::files::{Stamp, TextFile, read_text, real_path, replace_if_unchanged};
use crate::memo::Whereabouts;
use crate::plan::{Delta, Link, Plan, Status, TaskId};
use crate::sync::{read_task_file, with_ticks};
use crate::text::Line;

#[derive(Default)]
pub struct Watches(HashMap<Line, Watch>);

pub struct Watch {
    name: Line,
    pub path: PathBuf,
    /// The stamp that the file had before it was last read, and whether that was sure to show any later change.
    stamp: Option<(Stamp, bool)>,
    file: Option<TextFile>,
    /// What the text holds, or why it cannot be followed.
    checklist: Result<Rc<Checklist>, String>,
    /// The link that was last merged with that text, and why that failed if it did.
    merged: Option<(Rc<Link>, Result<(), String>)>,
    /// Whether any of its tasks may have been completed or reopened since its ticks were last written.
    pub may_owe_ticks: bool,
    /// How many of its boxes were no tasks when it was last merged.
    pub unread_boxes: Option<usize>,
    /// Why it is out of step, as the person has been told.
    pub trouble: Option<String>,
}

impl Watches {
    pub fn of(&mut self, name: &Line, cwd: &Path) -> &mut Watch {
        self.0.entry(name.clone()).or_insert_with(|| Watch {
            name: name.clone(),
            path: cwd.join(&**name),
            stamp: None,
            file: None,
            checklist: Err(String::new()),
            merged: None,
            may_owe_ticks: false,
            unread_boxes: None,
            trouble: None,
        })
    }

    pub fn trouble_with(&self, name: &Line) -> Option<&String> {
        self.0.get(name)?.trouble.as_ref()
    }

    pub fn keep_followed(&mut self, plan: &Plan) {
        self.0.retain(|name, _| plan.link(name).is_some_and(|link| link.is_followed));
    }

    pub fn follow(&mut self, plan: &Plan, delta: &Delta) {
        if self.0.is_empty() {
            return;
        }
        self.keep_followed(plan);
        let moves_tick = delta.changes.iter().any(|change| {
            change.new_status().is_some_and(|status| {
                status == Status::Completed
                    || change.before.as_ref().is_some_and(|before| !before.status.is_open())
            })
        });
        for watch in self.0.values_mut() {
            watch.may_owe_ticks |= moves_tick;
        }
    }

    /// The file that a task is an item of, a followed one before any other.
    pub fn whereabouts<'a>(&self, plan: &'a Plan, task: TaskId) -> Option<Whereabouts<'a>> {
        let link =
            plan.links().iter().filter(|link| link.holds(task)).min_by_key(|link| !link.is_followed)?;
        let checklist = self.0.get(&link.file).and_then(|watch| watch.in_step_with(link));
        let line = checklist.and_then(|checklist| Some(checklist.items.get(link.position(task)?)?.line));
        Some(Whereabouts { file: &link.file, line })
    }
}

impl Watch {
    /// Reads the file again if it may have changed, and parses it if it has.
    pub fn refresh(&mut self) {
        let stamp = Stamp::of(&self.path);
        if stamp.as_ref().is_ok_and(|&stamp| self.stamp == Some((stamp, true))) {
            return;
        }
        self.stamp = stamp.as_ref().ok().map(|&stamp| (stamp, stamp.is_settled()));
        if stamp.is_ok() && self.file.as_ref().is_some_and(|file| file.is_saved_at(&self.path)) {
            return;
        }
        match stamp.and_then(|_| read_text(&self.path)) {
            Ok(file) => {
                self.checklist = self.parse(&file.text).map(Rc::new);
                (self.file, self.merged) = (Some(file), None);
            }
            Err(error) => {
                (self.file, self.merged, self.stamp) = (None, None, None);
                self.checklist = Err(cannot_read(&self.name, &error));
            }
        }
    }

    /// Takes up a reading that an import has made, so that the same text is not parsed again.
    pub fn start_from(&mut self, file: TextFile, checklist: Rc<Checklist>) {
        (self.stamp, self.file, self.checklist, self.merged) = (None, Some(file), Ok(checklist), None);
    }

    fn parse(&self, text: &str) -> Result<Checklist, String> {
        match read_task_file(text, Dialect::of_file(&real_path(&self.path))) {
            Ok(checklist) if checklist.has_boxes => Ok(checklist),
            Ok(_) => Err(format!("{} has no checkboxes any more.", self.name)),
            Err(problem) => Err(problem.in_file(&self.name)),
        }
    }

    /// The items, if they have yet to be merged into `link`. `Err` says why the file is out of step.
    pub fn unmerged(&self, link: &Rc<Link>) -> Result<Option<Rc<Checklist>>, String> {
        match &self.merged {
            Some((merged, outcome)) if Rc::ptr_eq(merged, link) => outcome.clone().map(|()| None),
            _ => self.checklist.clone().map(Some),
        }
    }

    pub fn note_merge(&mut self, link: &Rc<Link>, outcome: Result<(), String>) {
        self.merged = Some((link.clone(), outcome));
        self.may_owe_ticks = true;
    }

    pub fn forget_merge(&mut self) {
        self.merged = None;
    }

    fn in_step_with(&self, link: &Rc<Link>) -> Option<&Checklist> {
        self.checklist.as_deref().ok().filter(|_| matches!(self.unmerged(link), Ok(None)))
    }

    /// Changes these boxes, and returns the status that each item then has. `None` if someone saved the file meanwhile.
    pub fn write_ticks(&mut self, ticks: &[(usize, Mark)]) -> Result<Option<Vec<Status>>, String> {
        // Whatever goes wrong from here on, the file is read afresh.
        let (Some((stamp, _)), Some(mut file), Ok(checklist)) =
            (self.stamp.take(), self.file.take(), &mut self.checklist)
        else {
            return Ok(None);
        };
        let checklist = Rc::make_mut(checklist);
        file.text = with_ticks(&file.text, checklist, ticks).map_err(|problem| problem.reason)?;
        if !replace_if_unchanged(&self.path, &file.encoding.encode(&file.text), stamp)
            .map_err(|error| format!("{error}."))?
        {
            return Ok(None);
        }
        self.file = Some(file);
        Ok(Some(ticks.iter().map(|&(at, _)| checklist.items[at].status).collect()))
    }
}

pub fn cannot_read(name: &Line, error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => format!("Cannot read {name}: there is no such file."),
        _ => format!("Cannot read {name}: {error}."),
    }
}
