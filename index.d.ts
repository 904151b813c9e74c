/** The plan of a Pi branch, root first. `restore([])` is the empty plan. */
export function restore(entries: ReadonlyArray<SessionEntry>): Plan;

/** Runs one `todo` call. It changes `plan` in place, or throws a {@link TodoError} and leaves it alone. */
export function apply(plan: Plan, call: Call): Applied;

/** The widget. It has no lines while no task is open. */
export function render(plan: Plan, options: RenderOptions): string[];

/** The JSON Schema of the tool's parameters. */
export function schema(): Schema;

export interface Plan {
  /** What `restore` found damaged, or saved by a newer version. */
  readonly warnings: string[];
  /** The whole plan, tombstones included. */
  toJSON(): PlanData;
}

export interface PlanData {
  nextId: number;
  phases: Array<{ name: string | null; tasks: Task[] }>;
}

export type Status = "pending" | "in_progress" | "waiting" | "completed" | "cancelled" | "deleted";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export interface Task {
  id: number;
  subject: string;
  status: Status;
  description?: string;
  activeForm?: string;
  blockedBy?: number[];
  owner?: string;
  metadata?: { [key: string]: Json };
}

/** What can be set on a task. */
export type Fields = Omit<Partial<Task>, "id" | "subject">;

export type NewTask = string | ({ subject: string } & Fields);

export interface NewPhase {
  name: string;
  tasks: NewTask[];
}

export type Transition = ({ id: number } | { task: string; phase?: string }) & Fields;

export interface Transitions {
  transitions?: Transition[];
  /** Ids to complete. */
  done?: number[];
  /** Ids to set in progress. */
  start?: number[];
}

export type Call =
  | ({ action: "set" | "add" } & ({ phases: NewPhase[] } | { tasks: NewTask[]; phase?: string }) & Transitions)
  | ({ action: "transition" } & Transitions)
  | { action: "view" | "list"; phase?: string; status?: Status; includeDeleted?: boolean; offset?: number }
  | { action: "get"; id: number; offset?: number }
  | ({ action: "create"; subject: string; phase?: string } & Fields)
  | ({ action: "update"; id: number; subject?: string; addBlockedBy?: number[]; removeBlockedBy?: number[] } & Fields)
  | { action: "delete"; id: number }
  | { action: "clear" }
  | { todos: Array<{ content: string; status?: Status; activeForm?: string }> };

export interface Applied {
  /** What the model would read. */
  text: string;
  /** What to append to the session. Absent when nothing changed. */
  entry?: Entry;
}

export interface Entry {
  type: "custom";
  customType: "pi-todo-native";
  data: { v: number; [key: string]: Json };
}

/** Any entry of a Pi session. Those that hold no plan are passed over. */
export interface SessionEntry {
  type: string;
  customType?: string;
  data?: unknown;
  message?: unknown;
}

export type ErrorCode =
  | "invalid_call"
  | "limit"
  | "open_work"
  | "unknown_task"
  | "unknown_phase"
  | "ambiguous"
  | "duplicate"
  | "deleted"
  | "completed"
  | "two_phases"
  | "bad_dependency"
  | "cycle"
  | "invalid_argument"
  | "not_saved"
  | "no_binary";

export interface TodoError extends Error {
  code: ErrorCode;
}

export type Styles = {
  [tone in "text" | "title" | "accent" | "muted" | "dim" | "success" | "warning" | "struck"]?: (text: string) => string;
};

export interface RenderOptions {
  /** Columns. No line is wider. */
  width: number;
  /** The terminal's rows. A short terminal gets a shorter widget. */
  height?: number;
  /** Every task of every phase, as far as `height` allows. */
  expanded?: boolean;
  maxVisibleTasks?: number;
  /** `false` takes the glyphs from a Nerd Font. */
  fallbackGlyphs?: boolean;
  /** Functions that wrap text in escape codes. Without them the lines are plain. */
  styles?: Styles;
}

export interface Schema {
  type: "object" | "array" | "string" | "integer" | "boolean";
  properties?: { [name: string]: Schema };
  required?: string[];
  items?: Schema;
  enum?: string[];
}

/** The `structuredContent` of a call in Pi: the current list's progress, and the tasks changed or read. */
export interface ResultData {
  done: number;
  total: number;
  tasks: Array<Task & { phase: string | null; blocks?: number[] }>;
  /** Present when a read was cut: the `offset` of the rest. */
  nextOffset?: number;
}

/** The payload of `todo:changed` on `pi.events`. */
export interface ChangedEvent {
  sessionId: string;
  done: number;
  total: number;
  active: { id: number; subject: string; activeForm: string | null } | null;
}

/** The payload of `todo:request` on `pi.events`. */
export interface RequestEvent {
  request: Call;
  reply?(answer: { ok: true; text: string; data: ResultData } | { ok: false; code: ErrorCode; text: string }): void;
  /** Only this session answers. For where several share one event bus. */
  sessionId?: string;
}
