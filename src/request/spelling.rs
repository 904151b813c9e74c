//! The words that models use for keys, actions and statuses.

use super::Action;
use crate::plan::Status;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    Action,
    Id,
    Task,
    Subject,
    Phase,
    Phases,
    Tasks,
    Todos,
    Transitions,
    Start,
    Done,
    Status,
    Description,
    ActiveForm,
    WorkingOn,
    BlockedBy,
    AddBlockedBy,
    RemoveBlockedBy,
    Owner,
    Metadata,
    Priority,
    IncludeDeleted,
    Offset,
}

/// An action, and the status that its word implies: `complete` is a transition to `completed`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verb(pub Action, pub Option<Status>);

pub fn key(word: &str) -> Option<Key> {
    Some(match &*bare(word) {
        "action" | "op" | "operation" | "command" => Key::Action,
        "id" | "ids" | "taskid" | "taskids" | "todoid" => Key::Id,
        "task" | "taskname" => Key::Task,
        "subject" | "name" | "content" | "title" | "text" | "step" => Key::Subject,
        "phase" | "phasename" => Key::Phase,
        "phases" => Key::Phases,
        "tasks" | "items" => Key::Tasks,
        "todos" | "todolist" | "plan" => Key::Todos,
        "transitions" | "transition" | "updates" | "changes" => Key::Transitions,
        "start" => Key::Start,
        "done" | "complete" | "completed" => Key::Done,
        "status" | "state" | "newstatus" | "to" => Key::Status,
        "description" | "desc" | "details" | "detail" => Key::Description,
        "activeform" => Key::ActiveForm,
        "workingon" => Key::WorkingOn,
        "blockedby" | "dependson" | "dependencies" => Key::BlockedBy,
        "addblockedby" => Key::AddBlockedBy,
        "removeblockedby" => Key::RemoveBlockedBy,
        "owner" => Key::Owner,
        "metadata" => Key::Metadata,
        "priority" => Key::Priority,
        "includedeleted" => Key::IncludeDeleted,
        "offset" => Key::Offset,
        _ => return None,
    })
}

pub fn action(word: &str) -> Option<Action> {
    verb(word).map(|Verb(action, _)| action)
}

/// `set` and `clear` destroy work, so they have no loose synonyms.
pub fn verb(word: &str) -> Option<Verb> {
    let action = match &*bare(word) {
        "set" | "replace" => Action::Set,
        "add" | "append" => Action::Add,
        "transition" | "transitions" => Action::Transition,
        "view" | "show" | "read" => Action::View,
        "list" => Action::List,
        "get" => Action::Get,
        "create" | "new" => Action::Create,
        "update" | "edit" | "modify" => Action::Update,
        "delete" | "remove" => Action::Delete,
        "clear" => Action::Clear,
        "reopen" => return Some(Verb(Action::Transition, Some(Status::Pending))),
        "start" | "complete" | "done" | "finish" | "cancel" => {
            return Some(Verb(Action::Transition, status(word)));
        }
        _ => return None,
    };
    Some(Verb(action, None))
}

pub fn status(word: &str) -> Option<Status> {
    Some(match &*bare(word) {
        "pending" | "todo" | "notstarted" | "open" | "queued" | "planned" => Status::Pending,
        "inprogress" | "active" | "doing" | "start" | "started" | "running" | "working" | "wip" => {
            Status::InProgress
        }
        "waiting" | "blocked" | "onhold" | "paused" => Status::Waiting,
        "completed" | "complete" | "done" | "finish" | "finished" => Status::Completed,
        "cancelled" | "canceled" | "cancel" | "skipped" | "abandoned" | "dropped" => Status::Cancelled,
        "deleted" | "delete" | "removed" => Status::Deleted,
        _ => return None,
    })
}

/// The word without case, spacing, hyphens or quotes.
fn bare(word: &str) -> String {
    let is_noise = |c: char| c.is_whitespace() || "_-\"'`“”‘’\\".contains(c);
    word.chars().filter(|&c| !is_noise(c)).map(|c| c.to_ascii_lowercase()).collect()
}
