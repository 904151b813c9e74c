// The addon's own interface, which `index.js` and the extension are built on. It is not public.
// A `Json` is one JSON string, and `Lines` are joined by "\n".

type Json = string;
type Lines = string;

export interface BranchReader {
  count: number;
  kind(index: number): string | undefined;
  payload(index: number): Json;
}

export interface Host {
  /** Returns the reason if it fails. */
  append(customType: string, data: Json): string | undefined;
  branch(): BranchReader;
}

export interface Area {
  width: number;
  height?: number;
  margin: number;
  expanded: boolean;
}

export interface ToolRow {
  action: string;
  expandKey: string;
  /** Absent while the call is still arriving. */
  text?: string;
  isError: boolean;
  details(): Json;
}

export interface RenderOptions {
  width: number;
  height?: number;
  expanded: boolean;
  maxVisibleTasks?: number;
  fallbackGlyphs: boolean;
  palette?: Json;
}

export interface PlanHandle {
  apply(call: Json): Json;
  render(options: RenderOptions): Lines;
  json(): Json;
  warnings(): string[];
}

export interface SessionHandle {
  /** Reads the settings files, and returns the settings. */
  configure(global: string, project?: string): Json;
  /** Takes up the plan of this branch. */
  open(branch: BranchReader): void;
  /** What has changed, and any warnings, since it was last asked. */
  news(): Json;
  prepare(call: Json): Json;
  call(call: Json, byModel: boolean, host: Host): Json;
  /** The notes that belong in a request. `after` and `summary` are its last assistant and compaction timestamps. */
  beginRequest(
    request: { after: number; summary: number; usedTools: boolean; toolIsActive: boolean },
    host: Host,
  ): Json;
  promptStarted(): void;
  command(line: string, how: { cwd: string; hasPanel: boolean; saved: boolean; confirmed: boolean }, host: Host): Json;
  complete(typed: string): Json;
  restyle(palette: Json): void;
  toggleFold(): void;
  widget(area: Area): Lines;
  /** For a client whose width and colours are unknown. */
  plainWidget(): Lines;
  row(area: Area, row: ToolRow): Lines;
  record(area: Area, saved: Json): Lines;
  panel(area: Area, confirmKey: string, cancelKey: string): Lines;
  panelKey(key: string, area: Area, host: Host): Json;
  panelAnswer(text: string | undefined, host: Host): Json;
}

export interface Addon {
  version(): string;
  declaration(): Json;
  restore(branch: BranchReader): PlanHandle;
  SessionHandle: new () => SessionHandle;
}

/** Throws an error that names the platform and says what to do. */
export function load(): Addon;
export function platform(): string;
