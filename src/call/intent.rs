//! What a call asks for. In a [`Call`], the meaning of the call's own fields depends on its action. Here it does not.

use super::{Action, Call, Edit, Fields, Todo};
use crate::plan::{Status, TaskId};
use crate::text::Line;

pub enum Intent<'a> {
    Read(Reading<'a>),
    Write(Writing<'a>),
}

pub enum Reading<'a> {
    View(Filter<'a>),
    Get { task: TaskName<'a>, offset: usize },
}

pub enum Writing<'a> {
    /// The whole list sent again or, if it `is_partial`, some of it.
    Resend {
        items: &'a [Todo],
        is_partial: bool,
        working_on: &'a Line,
    },
    Batch(Box<Batch<'a>>),
}

/// Which tasks `view` lists.
pub struct Filter<'a> {
    pub phase: &'a Line,
    pub statuses: Vec<Status>,
    pub include_deleted: bool,
    pub offset: usize,
}

/// A task by its id, or by its name and perhaps its phase. A name beside an id must be that task's.
#[derive(Clone, Copy)]
pub struct TaskName<'a> {
    pub id: Option<TaskId>,
    pub name: &'a Line,
    pub phase: &'a Line,
}

/// Changes that are made together, in the order of these fields.
pub struct Batch<'a> {
    pub old_plan: OldPlan,
    pub new_tasks: Vec<NewTasks<'a>>,
    /// The place that all the new tasks go to, if its links give one.
    pub new_place: Option<&'a Fields>,
    pub done: SameForEach<'a>,
    pub start: SameForEach<'a>,
    pub edits: Vec<TaskEdit<'a>>,
    pub may_reopen: bool,
    pub working_on: &'a Line,
}

#[derive(Clone, Copy, PartialEq)]
pub enum OldPlan {
    Stays,
    Goes,
    GoesIfFinished,
}

pub struct NewTasks<'a> {
    /// `None` is the current phase.
    pub phase: Option<&'a Line>,
    pub tasks: Vec<NewTask<'a>>,
}

pub struct NewTask<'a> {
    pub subject: &'a Line,
    pub depth: usize,
    /// Its other fields, and the id that the caller expects it to get.
    pub details: Option<&'a Edit>,
}

pub struct SameForEach<'a> {
    pub ids: &'a [TaskId],
    pub fields: Fields,
}

pub struct TaskEdit<'a> {
    pub task: TaskName<'a>,
    pub subject: SubjectGiven<'a>,
    pub fields: &'a Fields,
}

pub enum SubjectGiven<'a> {
    /// It says which task is meant. It is empty if none was given.
    ToConfirm(&'a Line),
    ToRename(&'a Line),
}

impl Call {
    pub fn intent(&self) -> Intent<'_> {
        let Self { own, offset, working_on, .. } = self;
        match (self.action, &self.todos) {
            (Action::View | Action::List, _) => Intent::Read(Reading::View(Filter {
                phase: &own.phase,
                statuses: self.statuses.iter().copied().chain(own.fields.status).collect(),
                include_deleted: self.include_deleted,
                offset: *offset,
            })),
            (Action::Get, _) => Intent::Read(Reading::Get { task: own.task_name(), offset: *offset }),
            (_, Some(items)) => Intent::Write(Writing::Resend { items, is_partial: self.merge, working_on }),
            (_, None) => Intent::Write(Writing::Batch(self.batch().into())),
        }
    }

    fn batch(&self) -> Batch<'_> {
        let own = &self.own.fields;
        let for_done =
            Fields { note: own.note.clone(), check: own.check.clone(), ..Fields::status(Status::Completed) };
        let for_start = Fields { active_form: own.active_form.clone(), ..Fields::status(Status::InProgress) };
        let own_edit = Some(&self.own).filter(|own| own.names_a_task());
        Batch {
            old_plan: match self.action {
                Action::Set | Action::Clear if self.if_idle => OldPlan::GoesIfFinished,
                Action::Set | Action::Clear => OldPlan::Goes,
                _ => OldPlan::Stays,
            },
            new_tasks: self.new_tasks(),
            new_place: Some(own).filter(|_| !self.phases.is_empty()),
            done: SameForEach { ids: &self.done, fields: for_done },
            start: SameForEach { ids: &self.start, fields: for_start },
            edits: own_edit.into_iter().chain(&self.transitions).map(|edit| self.task_edit(edit)).collect(),
            may_reopen: self.action != Action::Update,
            working_on: &self.working_on,
        }
    }

    fn new_tasks<'a>(&'a self) -> Vec<NewTasks<'a>> {
        // With no name, `create` means the current phase, and the other actions mean the unnamed one.
        let phase =
            |name: &'a Line| Some(name).filter(|name| !name.is_empty() || self.action != Action::Create);
        if self.action == Action::Create && !self.own.subject.is_empty() {
            let task = NewTask { subject: &self.own.subject, depth: 0, details: Some(&self.own) };
            return vec![NewTasks { phase: phase(&self.own.phase), tasks: vec![task] }];
        }
        let mut groups = Vec::new();
        for group in &self.phases {
            let task = |(at, subject)| NewTask {
                subject,
                depth: group.depths.get(at).copied().unwrap_or(0),
                details: group.details.get(at),
            };
            groups.push(NewTasks {
                phase: phase(&group.name),
                tasks: group.tasks.iter().enumerate().map(task).collect(),
            });
        }
        groups
    }

    fn task_edit<'a>(&self, edit: &'a Edit) -> TaskEdit<'a> {
        let renames = self.action == Action::Update && edit.id.is_some() && !edit.subject.is_empty();
        let subject = if renames {
            SubjectGiven::ToRename(&edit.subject)
        } else {
            SubjectGiven::ToConfirm(&edit.subject)
        };
        TaskEdit { task: edit.task_name(), subject, fields: &edit.fields }
    }
}

impl Edit {
    fn task_name(&self) -> TaskName<'_> {
        TaskName { id: self.id, name: &self.task, phase: &self.phase }
    }
}
