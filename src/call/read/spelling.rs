//! The words that models use for keys, actions and statuses.

use std::borrow::Cow;

use crate::call::Action;
use crate::plan::Status;

/// What a key means. Each is named as a call spells it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Action,
    Id,
    Task,
    Subject,
    Phase,
    Phases,
    Tasks,
    List,
    Todos,
    Merge,
    Transitions,
    Start,
    Done,
    Status,
    Description,
    Details,
    ActiveForm,
    WorkingOn,
    Note,
    Check,
    BlockedBy,
    AddBlockedBy,
    RemoveBlockedBy,
    Blocks,
    AddBlocks,
    RemoveBlocks,
    Parent,
    Before,
    After,
    Subtasks,
    Depth,
    ByName,
    Owner,
    Metadata,
    Priority,
    Explanation,
    IncludeDeleted,
    Offset,
    IfIdle,
}

impl Key {
    pub fn name(self) -> String {
        let mut name = format!("{self:?}");
        name[..1].make_ascii_lowercase();
        name
    }
}

/// An action as it was worded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verb {
    pub action: Action,
    /// The status that the word stands for: `complete` is a transition to `completed`.
    pub status: Option<Status>,
    /// Whether the word says plainly enough that the plan is to go, so that `phases: []` clears it.
    pub may_clear: bool,
}

impl From<Action> for Verb {
    fn from(action: Action) -> Self {
        Self { action, status: None, may_clear: false }
    }
}

pub fn key(word: &str) -> Option<Key> {
    let key = match &*bare(word) {
        "action" | "op" | "operation" | "command" => Key::Action,
        "id" | "ids" | "taskid" | "taskids" | "todoid" => Key::Id,
        "task" | "taskname" => Key::Task,
        "subject" | "name" | "content" | "title" | "text" | "step" => Key::Subject,
        "phase" | "phasename" => Key::Phase,
        "phases" => Key::Phases,
        "tasks" | "items" | "steps" | "tasklist" => Key::Tasks,
        "list" => Key::List,
        "todos" | "todolist" | "todoitems" | "plan" | "checklist" => Key::Todos,
        "merge" => Key::Merge,
        "transitions" | "transition" | "updates" | "changes" => Key::Transitions,
        "start" => Key::Start,
        "done" | "complete" | "completed" => Key::Done,
        "status" | "statuses" | "state" | "newstatus" | "to" => Key::Status,
        "description" | "desc" | "detail" => Key::Description,
        "details" => Key::Details,
        "activeform" => Key::ActiveForm,
        "workingon" => Key::WorkingOn,
        "note" | "notes" | "reason" | "evidence" => Key::Note,
        "check" => Key::Check,
        "blockedby" | "dependson" | "dependencies" => Key::BlockedBy,
        "addblockedby" => Key::AddBlockedBy,
        "removeblockedby" => Key::RemoveBlockedBy,
        "blocks" => Key::Blocks,
        "addblocks" => Key::AddBlocks,
        "removeblocks" => Key::RemoveBlocks,
        "parent" | "parentid" | "parenttask" | "parenttaskid" => Key::Parent,
        "subtasks" | "children" => Key::Subtasks,
        "depth" | "depths" => Key::Depth,
        "before" | "beforeid" => Key::Before,
        "after" | "afterid" => Key::After,
        "byname" => Key::ByName,
        "owner" => Key::Owner,
        "metadata" => Key::Metadata,
        "priority" => Key::Priority,
        "explanation" => Key::Explanation,
        "includedeleted" => Key::IncludeDeleted,
        "offset" => Key::Offset,
        "ifidle" => Key::IfIdle,
        _ => return None,
    };
    Some(key)
}

/// `clear` destroys work with nothing in its place, so it has no synonym.
pub fn verb(word: &str) -> Option<Verb> {
    let to_status = |status| Verb { status: Some(status), ..Action::Transition.into() };
    let verb = match &*bare(word) {
        "set" | "replace" => Verb { may_clear: true, ..Action::Set.into() },
        "init" | "write" | "todowrite" | "writetodos" | "updateplan" => Action::Set.into(),
        "add" | "append" | "insert" => Action::Add.into(),
        "transition" | "transitions" | "move" | "reorder" => Action::Transition.into(),
        "view" | "show" | "read" | "todoread" => Action::View.into(),
        "list" | "ls" | "tasklist" => Action::List.into(),
        "get" | "taskget" => Action::Get.into(),
        "create" | "new" | "taskcreate" => Action::Create.into(),
        "update" | "edit" | "modify" | "taskupdate" => Action::Update.into(),
        "delete" | "remove" | "rm" => Action::Delete.into(),
        "clear" => Action::Clear.into(),
        "reopen" => to_status(Status::Pending),
        "start" => to_status(Status::InProgress),
        "complete" | "done" | "finish" => to_status(Status::Completed),
        "cancel" | "drop" | "skip" => to_status(Status::Cancelled),
        _ => return None,
    };
    Some(verb)
}

pub fn status(word: &str) -> Option<Status> {
    let status = match &*bare(word) {
        "pending" | "todo" | "notstarted" | "open" | "queued" | "planned" => Status::Pending,
        "inprogress" | "active" | "doing" | "start" | "started" | "running" | "working" | "wip" => {
            Status::InProgress
        }
        "waiting" | "blocked" | "onhold" | "paused" => Status::Waiting,
        "completed" | "complete" | "done" | "finish" | "finished" => Status::Completed,
        "cancelled" | "canceled" | "cancel" | "skipped" | "abandoned" | "dropped" => Status::Cancelled,
        "deleted" | "delete" | "removed" => Status::Deleted,
        _ => return None,
    };
    Some(status)
}

/// The word without case, spacing, hyphens or quotes.
pub fn bare(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.into();
    }
    let mut bare = word.to_ascii_lowercase();
    bare.retain(|c| {
        !c.is_whitespace() && !matches!(c, '_' | '-' | '"' | '\'' | '`' | '“' | '”' | '‘' | '’' | '\\')
    });
    bare.into()
}
