import type {
  Applied,
  CallAsRead,
  Edit,
  PlanData,
  Progress,
  RefusalCode,
  ResultData,
  RunReport,
  Todo,
} from "./types.js";

export type {
  Applied,
  CallAsRead,
  Entry,
  Json,
  PlanData,
  Progress,
  ReportedTask,
  ResultData,
  Status,
  Task,
  Todo,
} from "./types.js";

/** The plan of a Pi branch, root first. `restore([])` is the empty plan. */
export function restore(entries: ReadonlyArray<SessionEntry>): Plan;

/**
 * The plan in the text of a task file. It throws a {@link TodoError} if the text has no tasks or cannot be trusted.
 * Nothing is read from disk, and no check is run.
 */
export function fromMarkdown(text: string, options?: MarkdownOptions): Plan;

/** Runs one `todo` call. It changes `plan` in place, or throws a {@link TodoError} and leaves it alone. */
export function apply(plan: Plan, call: Call): Applied;

/** The widget. It has no lines while no task is open. */
export function render(plan: Plan, options: RenderOptions): string[];

/** The JSON Schema of the tool's parameters. */
export function schema(): Schema;

export interface Plan {
  /** What `restore` found damaged, or saved by a newer version, or the lines that `fromMarkdown` did not read. */
  readonly warnings: string[];
  readonly progress: Progress;
  /** The whole plan, tombstones included. */
  toJSON(): PlanData;
  /** The plan as a new checklist. It does not keep the prose or the layout of a text that the plan was read from. */
  toMarkdown(): string;
}

export interface MarkdownOptions {
  /** Where the text is from. Errors name it, and under `.kiro/` Kiro's marks are read and written. */
  path?: string;
}

/** What a call can say of a task, beside which task it is. */
export type Fields = Omit<Edit, "id" | "task" | "subject" | "phase" | "byName">;

export type NewTask = string | ({ subject: string; subtasks?: NewTask[] } & Fields);

export interface NewPhase {
  name: string;
  tasks: NewTask[];
}

export type Transition = ({ id: number } | { task: string }) & Pick<Edit, "phase"> & Fields;

export interface Transitions extends Pick<CallAsRead, "done" | "start" | "note" | "check" | "activeForm"> {
  transitions?: Transition[];
}

type NewTasks = { phases: NewPhase[] } | { tasks: NewTask[]; phase?: string };

/** A call as a program writes it. The reader takes more than this; {@link CallAsRead} is what it makes of it. */
export type Call =
  | ({ action: "set" } & NewTasks & Transitions)
  | ({ action: "add" } & NewTasks & Transitions & Pick<Edit, "parent" | "before" | "after">)
  | ({ action: "transition" } & Transitions)
  | ({ action: "view" | "list" } & Pick<CallAsRead, "phase" | "status" | "includeDeleted" | "offset">)
  | ({ action: "get"; id: number } & Pick<CallAsRead, "offset">)
  | ({ action: "create"; subject: string; subtasks?: NewTask[] } & Pick<Edit, "phase"> & Fields)
  | ({ action: "update"; id: number } & Pick<Edit, "subject" | "phase"> & Fields)
  | { action: "delete"; id: number }
  | { action: "clear" }
  | { todos: Todo[]; merge?: boolean };

/** Any entry of a Pi session. Those that hold no plan are passed over. */
export interface SessionEntry {
  type: string;
  customType?: string;
  data?: unknown;
  message?: unknown;
}

export type ErrorCode = RefusalCode | "invalid_argument" | "invalid_markdown" | "no_binary";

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

/** The payload of `todo:changed` on `pi.events`. */
export interface ChangedEvent extends Omit<Progress, "ready"> {
  sessionId: string;
}

/** The payload of `todo:run` on `pi.events`, which is emitted when a run ends. */
export interface RunEvent extends RunReport {
  sessionId: string;
}

/** The payload of `todo:request` on `pi.events`. */
export interface RequestEvent {
  request: Call;
  reply?(answer: { ok: true; text: string; data: ResultData } | { ok: false; code: ErrorCode; text: string }): void;
  /** Only this session answers. For where several share one event bus. */
  sessionId?: string;
}
