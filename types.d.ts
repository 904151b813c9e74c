// Generated from the Rust source by `npm run types`. Do not edit.
export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
/**
 * What a call does.
 */
export type Action = "set" | "add" | "transition" | "view" | "list" | "get" | "create" | "update" | "delete" | "clear";
/**
 * Where a task stands. The first three are open, and `deleted` is a tombstone.
 */
export type Status = "pending" | "in_progress" | "waiting" | "completed" | "cancelled" | "deleted";
/**
 * Whatever JSON the caller keeps on a task. In a call it merges, and `null` removes a key.
 */
export type Metadata = {[key: string]: Json};
/**
 * A [`Step`] as Pi needs it.
 */
export type StepData =
  | {
      kind: "done";
      text: string;
      details: {
        [k: string]: unknown;
      };
      data: ResultData;
      /**
       * In RPC mode, more `details`, which are for the client and are not to be saved.
       */
      mirror?: {
        [k: string]: unknown;
      };
    }
  | {
      kind: "refused";
      code: RefusalCode;
      text: string;
      /**
       * Whether a gate asked for the agent to stop.
       */
      terminate: boolean;
    }
  | {
      kind: "check";
      ticket: number;
      tool: string;
      command: string;
      /**
       * In seconds.
       */
      timeout: number;
    };
/**
 * What programs match on. A code never changes its meaning.
 */
export type RefusalCode =
  | "invalid_call"
  | "limit"
  | "open_work"
  | "unknown_task"
  | "unknown_phase"
  | "ambiguous"
  | "bad_place"
  | "duplicate"
  | "deleted"
  | "completed"
  | "two_phases"
  | "bad_dependency"
  | "cycle"
  | "check_locked"
  | "check_failed"
  | "out_of_scope"
  | "unseen_edit"
  | "not_saved";
export type Level = "info" | "warning" | "error";
export type Placement = "aboveEditor" | "belowEditor" | "off";
export type Visibility = "all" | "progress" | "set-only" | "none";
/**
 * What Pi is to do next for a command. A dialog's reply goes to `answer` with its ticket.
 */
export type Answer =
  | {
      kind: "done";
    }
  | {
      kind: "panel";
    }
  | {
      kind: "run";
      message: RunMessage | null;
    }
  | {
      kind: "confirm";
      ticket: number;
      title: string;
      text: string;
    }
  | {
      kind: "select";
      ticket: number;
      title: string;
      options: string[];
    }
  | {
      kind: "editor";
      ticket: number;
      title: string;
      text: string;
    };
/**
 * What Pi is to do after an input.
 */
export type PanelAction =
  | {
      kind: "stay";
    }
  | {
      kind: "close";
    }
  | {
      kind: "ask";
      text: string;
    }
  | {
      kind: "command";
      line: string;
    };
export type AfterStop =
  | {
      kind: "settle";
    }
  | {
      kind: "send";
      message: RunMessage;
    }
  | {
      kind: "retry";
    };
export type AfterTurn = "nothing" | "omitAnswer" | "mayStartFresh";
export type Mode = "tui" | "rpc" | "json" | "print";
export type PanelInput =
  | {
      kind: "key";
      key: string;
    }
  | {
      kind: "wheel";
      lines: number;
    }
  | {
      kind: "click";
      line: number;
      count: number;
    }
  | {
      kind: "typing";
      text: string;
    }
  | {
      kind: "text";
      text?: string;
    };
/**
 * The codes that open and close each tone. A tone without any is plain.
 */
export type Palette = {[tone: string]: string[]};

/**
 * A call as it was read: plainly spelled, cleaned, and without placeholders. `tool_call` handlers get this.
 */
export interface CallAsRead {
  action: Action;
  /**
   * The new tasks of `set` and `add`.
   */
  phases?: NewPhase[];
  transitions?: Edit[];
  /**
   * Ids to complete. The call's own `note` and `check` go to them.
   */
  done?: number[];
  /**
   * Ids to set in progress. The call's own `activeForm` goes to them.
   */
  start?: number[];
  id?: number;
  /**
   * The task's subject, in place of its id.
   */
  task?: string;
  /**
   * The subject of a new task, or a new subject under `update` with an `id`.
   */
  subject?: string;
  /**
   * Beside an `id` alone, the phase to move the task to. Beside another change, the phase that it must be in.
   */
  phase?: string;
  status?: Status;
  description?: string;
  /**
   * What is being done, or waited for.
   */
  activeForm?: string;
  /**
   * What came of the task, or why it waits or was cancelled.
   */
  note?: string;
  /**
   * A shell command that proves the task done, or `"off"` to remove one.
   */
  check?: string;
  /**
   * Replaces the tasks that it waits on.
   */
  blockedBy?: number[];
  addBlockedBy?: number[];
  removeBlockedBy?: number[];
  /**
   * Replaces the tasks that wait on it.
   */
  blocks?: number[];
  addBlocks?: number[];
  removeBlocks?: number[];
  /**
   * Makes it the last sub-task of this task, unless it is one already.
   */
  parent?: number;
  /**
   * Puts it right before this task, as its sibling.
   */
  before?: number;
  /**
   * Puts it after this task, as its sibling.
   */
  after?: number;
  /**
   * The same links, where tasks were given by their subjects.
   */
  byName?: Links;
  owner?: string;
  metadata?: Metadata;
  includeDeleted?: boolean;
  /**
   * How many tasks `view` skips, or how many characters `get` does.
   */
  offset?: number;
  /**
   * In place of `status`, where a read asks for several.
   */
  statuses?: Status[];
  /**
   * The whole list, sent again. Its action is `update`.
   */
  todos?: Todo[];
  /**
   * Whether `todos` may leave out open tasks.
   */
  merge?: boolean;
  /**
   * The `activeForm` of what the call starts, or else of the task in progress.
   */
  workingOn?: string;
  /**
   * Marks a `set` that came with no action. It is refused while any task is open.
   */
  ifIdle?: boolean;
}
/**
 * New tasks, and the phase that they go to.
 */
export interface NewPhase {
  /**
   * Empty for the unnamed phase, or under `create` for the current one.
   */
  name: string;
  tasks: string[];
  /**
   * Where tasks came as objects: their other fields, one item for each of `tasks`.
   */
  details?: Edit[];
  /**
   * Where tasks held sub-tasks: how deep each of `tasks` is. A task is under the last one that is less deep.
   */
  depths?: number[];
}
/**
 * Which task is meant, and what is said of it.
 */
export interface Edit {
  id?: number;
  /**
   * The task's subject, in place of its id.
   */
  task?: string;
  /**
   * The subject of a new task, or a new subject under `update` with an `id`.
   */
  subject?: string;
  /**
   * Beside an `id` alone, the phase to move the task to. Beside another change, the phase that it must be in.
   */
  phase?: string;
  status?: Status;
  description?: string;
  /**
   * What is being done, or waited for.
   */
  activeForm?: string;
  /**
   * What came of the task, or why it waits or was cancelled.
   */
  note?: string;
  /**
   * A shell command that proves the task done, or `"off"` to remove one.
   */
  check?: string;
  /**
   * Replaces the tasks that it waits on.
   */
  blockedBy?: number[];
  addBlockedBy?: number[];
  removeBlockedBy?: number[];
  /**
   * Replaces the tasks that wait on it.
   */
  blocks?: number[];
  addBlocks?: number[];
  removeBlocks?: number[];
  /**
   * Makes it the last sub-task of this task, unless it is one already.
   */
  parent?: number;
  /**
   * Puts it right before this task, as its sibling.
   */
  before?: number;
  /**
   * Puts it after this task, as its sibling.
   */
  after?: number;
  /**
   * The same links, where tasks were given by their subjects.
   */
  byName?: Links;
  owner?: string;
  metadata?: Metadata;
}
/**
 * An item of `todos`.
 */
export interface Todo {
  /**
   * The list's own label for the task. Ids and names in this item mean a label first.
   */
  id?: string;
  content?: string;
  /**
   * Where items held sub-tasks: how deep this one is. It is under the last one that is less deep.
   */
  depth?: number;
  status?: Status;
  description?: string;
  /**
   * What is being done, or waited for.
   */
  activeForm?: string;
  /**
   * What came of the task, or why it waits or was cancelled.
   */
  note?: string;
  /**
   * A shell command that proves the task done, or `"off"` to remove one.
   */
  check?: string;
  /**
   * Replaces the tasks that it waits on.
   */
  blockedBy?: number[];
  addBlockedBy?: number[];
  removeBlockedBy?: number[];
  /**
   * Replaces the tasks that wait on it.
   */
  blocks?: number[];
  addBlocks?: number[];
  removeBlocks?: number[];
  /**
   * Makes it the last sub-task of this task, unless it is one already.
   */
  parent?: number;
  /**
   * Puts it right before this task, as its sibling.
   */
  before?: number;
  /**
   * Puts it after this task, as its sibling.
   */
  after?: number;
  /**
   * The same links, where tasks were given by their subjects.
   */
  byName?: Links;
  owner?: string;
  metadata?: Metadata;
}
/**
 * How a task stands to other tasks.
 */
export interface Links {
  /**
   * Replaces the tasks that it waits on.
   */
  blockedBy?: string[];
  addBlockedBy?: string[];
  removeBlockedBy?: string[];
  /**
   * Replaces the tasks that wait on it.
   */
  blocks?: string[];
  addBlocks?: string[];
  removeBlocks?: string[];
  /**
   * Makes it the last sub-task of this task, unless it is one already.
   */
  parent?: string;
  /**
   * Puts it right before this task, as its sibling.
   */
  before?: string;
  /**
   * Puts it after this task, as its sibling.
   */
  after?: string;
}
export interface Applied {
  /**
   * What the model would read.
   */
  text: string;
  /**
   * What to append to the session. Absent when nothing changed.
   */
  entry?: Entry;
}
/**
 * A custom entry of a Pi session.
 */
export interface Entry {
  type: "custom";
  customType: "pi-todo-native";
  data: {v: number; [key: string]: Json};
}
/**
 * The whole plan, tombstones included.
 */
export interface PlanData {
  nextId: number;
  phases: PhaseData[];
}
export interface PhaseData {
  /**
   * `null` for the unnamed phase.
   */
  name: string | null;
  tasks: Task[];
}
/**
 * A task. A field that is empty is left out.
 */
export interface Task {
  id: number;
  subject: string;
  status: Status;
  /**
   * The task that this is a sub-task of.
   */
  parent?: number;
  /**
   * While an optional task is pending, it and its sub-tasks are no open work.
   */
  optional?: boolean;
  description?: string;
  activeForm?: string;
  blockedBy?: number[];
  note?: string;
  /**
   * The commands that must pass, each starting a line: the task's own, and then the list's.
   */
  check?: string;
  /**
   * Whether it was completed by passing its check.
   */
  checked?: boolean;
  /**
   * When it was first started, in ISO 8601.
   */
  startedAt?: string;
  /**
   * When it was last closed, in ISO 8601.
   */
  finishedAt?: string;
  owner?: string;
  metadata?: Metadata;
}
/**
 * The `structuredContent` of a call in Pi: the current list's progress, and the tasks changed or read.
 */
export interface ResultData {
  done: number;
  total: number;
  tasks: ResultTask[];
  /**
   * Present when a read was cut: the `offset` of the rest.
   */
  nextOffset?: number;
}
/**
 * A task in a result. Only `get` gives its times.
 */
export interface ResultTask {
  id: number;
  subject: string;
  status: Status;
  /**
   * The task that this is a sub-task of.
   */
  parent?: number;
  /**
   * While an optional task is pending, it and its sub-tasks are no open work.
   */
  optional?: boolean;
  description?: string;
  activeForm?: string;
  blockedBy?: number[];
  note?: string;
  /**
   * The commands that must pass, each starting a line: the task's own, and then the list's.
   */
  check?: string;
  /**
   * Whether it was completed by passing its check.
   */
  checked?: boolean;
  /**
   * When it was first started, in ISO 8601.
   */
  startedAt?: string;
  /**
   * When it was last closed, in ISO 8601.
   */
  finishedAt?: string;
  owner?: string;
  metadata?: Metadata;
  phase: string | null;
  blocks?: number[];
}
export interface Effects {
  /**
   * Present when the plan has changed.
   */
  progress?: Progress;
  notices?: Notice[];
  /**
   * Present when the tool's batches are to start, or stop, running one call at a time.
   */
  serial?: boolean;
  /**
   * Whether the widget is to be drawn again although the plan has not changed.
   */
  redraw?: boolean;
  redrawTranscript?: boolean;
  /**
   * Present when a run has ended.
   */
  report?: RunReport;
  /**
   * Whether the agent is to be stopped at once.
   */
  abort?: boolean;
  /**
   * Whether Pi is to exit with an error.
   */
  failed?: boolean;
}
/**
 * Something to tell the person.
 */
export interface Notice {
  level: Level;
  text: string;
}
/**
 * The current list's progress, as the widget counts it.
 */
export interface Progress {
  done: number;
  /**
   * The tasks that are neither cancelled nor deleted.
   */
  total: number;
  /**
   * The pending tasks that no blocker, parent or open sub-task holds, less the optional ones.
   */
  ready: number;
  /**
   * The first task in progress.
   */
  active: Active | null;
}
export interface Active {
  id: number;
  subject: string;
  activeForm: string | null;
}
/**
 * How a run ended, and what it did.
 */
export interface RunReport {
  /**
   * Whether every task of the run is completed, the model dropped none, and its files are in step.
   */
  success: boolean;
  /**
   * Why it ended, in words.
   */
  reason: string;
  /**
   * The whole report, as the person reads it.
   */
  text: string;
  /**
   * What was given to `/todos run`. It is empty for the whole plan.
   */
  scope: string;
  /**
   * The tasks that were completed during the run.
   */
  completed: ReportedTask[];
  /**
   * The open tasks that wait, are blocked, or have a check that awaits a yes.
   */
  waiting: ReportedTask[];
  /**
   * The tasks that the model cancelled, removed or made optional, or whose check it took out of their file.
   */
  dropped: ReportedTask[];
  /**
   * The tasks outside the run that were ticked in their file without their check.
   */
  unproven: ReportedTask[];
  /**
   * How many tasks of the run are still open.
   */
  open: number;
  seconds: number;
  /**
   * In dollars, as Pi counts them.
   */
  cost: number;
  /**
   * The command that goes on from here, unless the run succeeded.
   */
  command?: string;
}
export interface ReportedTask {
  id: number;
  subject: string;
  /**
   * Whether it was completed by passing its check.
   */
  checked: boolean;
  note?: string;
  /**
   * Why it is in this list, in words.
   */
  reason?: string;
}
/**
 * The part of Pi's tool definition that is data.
 */
export interface Declaration {
  name: string;
  label: string;
  description: string;
  promptSnippet: string;
  promptGuidelines: string[];
  parameters: import("pi-todo-native").Schema;
  /**
   * Pi hands `structuredContent` to codemode scripts only if it has this.
   */
  outputSchema: {
    [k: string]: unknown;
  };
  annotations: Annotations;
}
/**
 * All false: a replaced plan can be restored, and a check is gated as `bash`.
 */
export interface Annotations {
  readOnlyHint: boolean;
  destructiveHint: boolean;
  openWorldHint: boolean;
}
/**
 * Settings of pi-todo-native.
 */
export interface Settings {
  /**
   * Where the widget is drawn.
   */
  widgetPlacement: Placement;
  /**
   * How many task rows the widget shows.
   */
  maxVisibleTasks: number | null;
  /**
   * Glyphs that every font has. False takes them from a Nerd Font.
   */
  fallbackGlyphs: boolean;
  /**
   * Which todo calls the transcript shows. Errors and checks always show.
   */
  toolVisibility: Visibility;
  /**
   * Whether the model is reminded of a plan that it has stopped updating.
   */
  dynamicReminders: boolean;
  /**
   * The key that folds the widget, or "off". Read from the global file only.
   */
  collapseKey: string;
}
/**
 * A custom message for Pi to send.
 */
export interface RunMessage {
  customType: string;
  content: string;
  display: boolean;
  details: RunMessageDetails;
}
export interface RunMessageDetails {
  /**
   * The tasks that the message gives whole.
   */
  whole: number[];
}
export interface Completion {
  /**
   * It replaces all that was typed after `/todos`.
   */
  value: string;
  label: string;
  description: string;
}
/**
 * A memo's text, and where it goes.
 */
export interface MemoPlacement {
  text: string;
  /**
   * Whether the text is added to the tool result at `index`. Otherwise it is a message that goes in front of there.
   */
  onResult: boolean;
  index: number;
  timestamp: number;
}
export interface Printed {
  stdout: string;
  stderr: string;
  exitCode: number;
}
/**
 * What a request needs because of the latest fresh start.
 */
export interface OldMessages {
  /**
   * How many of its messages are from before that.
   */
  count: number;
  /**
   * The edits to them that the session lacks.
   */
  edits: MessageEdit[];
}
/**
 * A change to one message.
 */
export interface MessageEdit {
  index: number;
  /**
   * What is left of the message. With nothing left, it goes.
   */
  content: {
    [k: string]: unknown;
  }[];
}
/**
 * What a compaction cannot learn from the messages, since they have left the context.
 */
export interface RemovedWork {
  read: string[];
  changed: string[];
  memo?: string;
}
/**
 * Where a session is, and how Pi was started.
 */
export interface HostInfo {
  mode: Mode;
  /**
   * Empty where it is not known.
   */
  piVersion?: string;
  cwd: string;
  agentDir: string;
  sessionDir: string;
  /**
   * Absent under `--no-session`. The file need not exist yet.
   */
  sessionFile?: string;
}
/**
 * What the shell tool returned, after other extensions have had their say.
 */
export interface CheckOutcome {
  isError: boolean;
  /**
   * Absent where the command did not run to its end, or an extension has replaced the tool or its output.
   */
  exitCode?: number;
  text: string;
  aborted: boolean;
  terminate: boolean;
}
/**
 * How the agent has come to a stop.
 */
export interface Settling {
  /**
   * Pi's word: `completed`, `aborted` or `error`.
   */
  outcome: string;
  /**
   * Whether the last message is a tool's result, as it is when a tool has ended the turn.
   */
  endsInResult: boolean;
  /**
   * Whether a queued message or another extension makes the agent go on anyway.
   */
  goesOn: boolean;
  /**
   * The provider's words, and whether Pi takes them for a rate limit, an overload or a network error.
   */
  error: string;
  mayPass: boolean;
}
/**
 * The end of one of the model's turns.
 */
export interface TurnEnd {
  /**
   * Pi's word: `completed`, `aborted` or `error`.
   */
  outcome: string;
  /**
   * How many calls the answer made, and how many of their results are errors.
   */
  calls: number;
  errors: number;
}
/**
 * What the command was started with.
 */
export interface Invocation {
  args: string[];
  cwd: string;
  home: string;
  sessionFileVariable?: string;
  sessionDirVariable?: string;
  agentDirVariable?: string;
  /**
   * Whether the output goes to a terminal that takes colour.
   */
  hasColour: boolean;
}
