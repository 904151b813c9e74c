//! A call of the tool: the one type that the reader makes, the schema describes and other extensions see.
//!
//! The doc comments of these types are also those of `types.d.ts`.

pub mod intent;
mod malformed;
mod read;
mod schema;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use malformed::{Fault, Malformed};
pub use read::{action_named, read};
pub use schema::schema;

use crate::json::{is_default, stringify};
use crate::plan::{Metadata, Status, TaskId};
use crate::text::{Line, Text};

/// The value of `check` that removes one, since an empty value erases nothing.
pub const NO_CHECK: &str = "off";

/// What a call does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Set,
    Add,
    #[default]
    Transition,
    View,
    List,
    Get,
    Create,
    Update,
    Delete,
    Clear,
}

impl Action {
    pub fn name(self) -> String {
        stringify(&self).replace('"', "")
    }
}

/// A call as it was read: plainly spelled, cleaned, and without placeholders. `tool_call` handlers get this.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "CallAsRead")]
pub struct Call {
    pub action: Action,
    /// The new tasks of `set` and `add`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub phases: Vec<NewPhase>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub transitions: Vec<Edit>,
    /// Ids to complete. The call's own `note` and `check` go to them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub done: Vec<TaskId>,
    /// Ids to set in progress. The call's own `activeForm` goes to them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub start: Vec<TaskId>,
    #[serde(flatten)]
    pub own: Edit,
    #[serde(skip_serializing_if = "is_default")]
    pub include_deleted: bool,
    /// How many tasks `view` skips, or how many characters `get` does.
    #[serde(skip_serializing_if = "is_default")]
    pub offset: usize,
    /// In place of `status`, where a read asks for several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub statuses: Vec<Status>,
    /// The whole list, sent again. Its action is `update`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub todos: Option<Vec<Todo>>,
    /// Whether `todos` may leave out open tasks.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub merge: bool,
    /// The `activeForm` of what the call starts, or else of the task in progress.
    #[serde(skip_serializing_if = "Line::is_empty")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub working_on: Line,
    /// Marks a `set` that came with no action. It is refused while any task is open.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub if_idle: bool,
}

/// New tasks, and the phase that they go to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct NewPhase {
    /// Empty for the unnamed phase, or under `create` for the current one.
    pub name: Line,
    pub tasks: Vec<Line>,
    /// Where tasks came as objects: their other fields, one item for each of `tasks`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub details: Vec<Edit>,
    /// Where tasks held sub-tasks: how deep each of `tasks` is. A task is under the last one that is less deep.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub depths: Vec<usize>,
}

/// Which task is meant, and what is said of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Edit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<TaskId>,
    /// The task's subject, in place of its id.
    #[serde(skip_serializing_if = "Line::is_empty")]
    #[schemars(extend("x-listed" = "items"))]
    pub task: Line,
    /// The subject of a new task, or a new subject under `update` with an `id`.
    #[serde(skip_serializing_if = "Line::is_empty")]
    #[schemars(extend("x-listed" = "call"))]
    pub subject: Line,
    /// Beside an `id` alone, the phase to move the task to. Beside another change, the phase that it must be in.
    #[serde(skip_serializing_if = "Line::is_empty")]
    pub phase: Line,
    #[serde(flatten)]
    pub fields: Fields,
}

/// An item of `todos`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Todo {
    /// The list's own label for the task. Ids and names in this item mean a label first.
    #[serde(skip_serializing_if = "Line::is_empty")]
    pub id: Line,
    #[serde(skip_serializing_if = "Line::is_empty")]
    pub content: Line,
    /// Where items held sub-tasks: how deep this one is. It is under the last one that is less deep.
    #[serde(skip_serializing_if = "is_default")]
    pub depth: usize,
    #[serde(flatten)]
    pub fields: Fields,
}

/// What a call can say of a task. An absent field is left alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fields {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub description: Text,
    /// What is being done, or waited for.
    #[serde(skip_serializing_if = "Line::is_empty")]
    pub active_form: Line,
    /// What came of the task, or why it waits or was cancelled.
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub note: Text,
    /// A shell command that proves the task done, or `"off"` to remove one.
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub check: Text,
    #[serde(flatten)]
    pub by_id: Links<TaskId>,
    /// The same links, where tasks were given by their subjects.
    #[serde(skip_serializing_if = "is_default")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub by_name: Links<Line>,
    #[serde(skip_serializing_if = "Line::is_empty")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub owner: Line,
    #[serde(skip_serializing_if = "Metadata::is_empty")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub metadata: Metadata,
}

/// How a task stands to other tasks.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Links<T> {
    /// Replaces the tasks that it waits on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocked_by: Vec<T>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-listed" = "call"))]
    pub add_blocked_by: Vec<T>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-listed" = "call"))]
    pub remove_blocked_by: Vec<T>,
    /// Replaces the tasks that wait on it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub blocks: Vec<T>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub add_blocks: Vec<T>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(extend("x-listed" = "nowhere"))]
    pub remove_blocks: Vec<T>,
    /// Makes it the last sub-task of this task, unless it is one already.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<T>,
    /// Puts it right before this task, as its sibling.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<T>,
    /// Puts it after this task, as its sibling.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<T>,
}

impl<T> Default for Links<T> {
    fn default() -> Self {
        Self {
            blocked_by: Vec::new(),
            add_blocked_by: Vec::new(),
            remove_blocked_by: Vec::new(),
            blocks: Vec::new(),
            add_blocks: Vec::new(),
            remove_blocks: Vec::new(),
            parent: None,
            before: None,
            after: None,
        }
    }
}

impl<T> Links<T> {
    /// Every task that is pointed to.
    pub fn all(&self) -> impl Iterator<Item = &T> {
        let Self {
            blocked_by,
            add_blocked_by,
            remove_blocked_by,
            blocks,
            add_blocks,
            remove_blocks,
            parent,
            before,
            after,
        } = self;
        let lists = [blocked_by, add_blocked_by, remove_blocked_by, blocks, add_blocks, remove_blocks];
        lists.into_iter().flatten().chain(parent).chain(before).chain(after)
    }

    pub fn has_place(&self) -> bool {
        self.parent.is_some() || self.before.is_some() || self.after.is_some()
    }
}

impl Fields {
    /// Whether this value of `check` removes one.
    pub fn removes_check(given: &str) -> bool {
        [NO_CHECK, "none"].iter().any(|word| given.trim().eq_ignore_ascii_case(word))
    }

    pub fn status(status: Status) -> Self {
        Self { status: Some(status), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        is_default(self)
    }
}

impl Edit {
    pub fn of(id: TaskId, fields: Fields) -> Self {
        Self { id: Some(id), fields, ..Self::default() }
    }

    pub fn names_a_task(&self) -> bool {
        self.id.is_some() || !self.task.is_empty()
    }

    /// Whether it says more than which task is meant.
    pub fn changes_something(&self) -> bool {
        !self.fields.is_empty() || !self.subject.is_empty() || (self.id.is_some() && !self.phase.is_empty())
    }
}

impl Call {
    pub fn of(action: Action) -> Self {
        Self { action, ..Self::default() }
    }

    pub fn transition(transitions: Vec<Edit>) -> Self {
        Self { transitions, ..Self::of(Action::Transition) }
    }

    /// The plan's ids that the call points to. Those in `todos` are labels first, and are left out.
    pub fn ids(&self) -> Vec<TaskId> {
        let details = self.phases.iter().flat_map(|phase| &phase.details);
        let mut ids = [&self.done[..], &self.start[..]].concat();
        for edit in details.chain(&self.transitions).chain([&self.own]) {
            ids.extend(edit.id);
            ids.extend(edit.fields.by_id.all());
        }
        ids
    }
}
