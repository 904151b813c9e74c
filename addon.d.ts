// Generated from the Rust source by `npm run types`. Do not edit.
import type { AfterStop, AfterTurn, Answer, Applied, CallAsRead, CheckOutcome, Completion, Declaration, Effects, HostInfo, Invocation, MemoPlacement, MessageEdit, OldMessages, Palette, PanelAction, PanelInput, PlanData, Printed, Progress, RefusalCode, RemovedWork, RunMessage, Settings, Settling, StepData, TurnEnd } from "./types.js";

/** A `T` as one JSON string. */
export type Json<T> = string & { readonly holds: T };
type Parsed<T> = Json<T>;

export interface WithEffects<T> {
  value: T;
  effects?: Effects;
}

export interface WidgetOptions {
  width: number
  height?: number
  expanded: boolean
  maxVisibleTasks?: number
  fallbackGlyphs: boolean
}

/** `entries` is a branch, root first. */
export function restore(entries: unknown, stringify: (value: unknown) => string | undefined): PlanHandle

/** The plan of a task file's text, or why it has none. */
export function fromMarkdown(text: string, path?: string | undefined | null): PlanHandle | string

export class PlanHandle {
  apply(call: string): Json<Applied> | Refused
  render(options: WidgetOptions, palette: Parsed<Palette>): string
  data(): Json<PlanData>
  markdown(): string
  progress(): Json<Progress>
  warnings(): Array<string>
}

export interface PiHost {
  /** Returns the reason if it fails. */
  append: (customType: string, data: string) => string | undefined
  /** Returns the entry before this one on the active branch or, given none, the newest. */
  entryBefore: (entry: { parentId: string | null } | null) => unknown
  stringify: (value: unknown) => string | undefined
  /** Returns Pi's word for where an active tool comes from. */
  toolSource: (name: string) => string | undefined
}

export interface Area {
  width: number
  height?: number
  margin: number
  expanded: boolean
}

export interface ToolRow {
  action: string
  expandKey: string
  /** Absent while the call is still arriving. */
  text?: string
  isError: boolean
  isExported: boolean
  details: unknown
  stringify: (value: unknown) => string | undefined
}

export class SessionHandle {
  constructor()
  /** Reads the settings files. Their warnings come with the next effects. */
  configure(global: string, project?: string | undefined | null): Json<Settings>
  /** Takes up the plan of the active branch. */
  open(hostInfo: Parsed<HostInfo>, host: PiHost): Json<WithEffects<undefined>>
  pointToPrevious(sessionFile: string): Json<WithEffects<undefined>>
  close(host: PiHost): Json<WithEffects<undefined>>
  /** Reads a call's raw arguments. */
  prepare(args: string): Json<CallAsRead> | Refused
  /** Runs a call of the tool. */
  call(call: string, id: string, host: PiHost): Json<WithEffects<StepData>>
  /** Runs the call of a `todo:request`. */
  request(call: string, host: PiHost): Json<WithEffects<StepData>>
  checkFinished(ticket: number, outcome: Parsed<CheckOutcome>, host: PiHost): Json<WithEffects<StepData>>
  /** The memos that belong among the messages of a request. */
  beginRequest(messages: unknown, isToolActive: boolean, host: PiHost): Json<WithEffects<Array<MemoPlacement>>>
  memoForSummary(): string | null
  messageSent(source: string, host: PiHost): Json<WithEffects<undefined>>
  /** The model is about to use a tool other than this one. */
  toolStarting(id: string, host: PiHost): Json<WithEffects<undefined>>
  toolRan(id: string, isError: boolean, exitCode: number | undefined | null, host: PiHost): Json<WithEffects<undefined>>
  toolEnded(id: string, host: PiHost): Json<WithEffects<undefined>>
  /** Returns how many milliseconds to wait first. */
  turnStarting(host: PiHost): number
  waitEnded(): Json<WithEffects<undefined>>
  turnEnded(end: Parsed<TurnEnd>, host: PiHost): Json<WithEffects<AfterTurn>>
  /** Makes a fresh start if enough of these messages can go, and returns the edits to them. */
  startFresh(messages: unknown, host: PiHost): Json<Array<MessageEdit>>
  /** Those of a request's messages that are from before the latest fresh start. */
  oldMessages(messages: unknown, host: PiHost): Json<OldMessages | undefined | null>
  /** What fresh starts have taken out of the context, for a compaction. */
  removedWork(host: PiHost): Json<RemovedWork | undefined | null>
  closingMessage(host: PiHost): Json<RunMessage | undefined | null>
  compactionEnded(reason: string): void
  isRunOn(): boolean
  /** Returns the message that sends the agent on, if a run is on and was not interrupted. */
  agentIdle(host: PiHost): Json<WithEffects<RunMessage | undefined | null>>
  promptStarted(): Json<WithEffects<undefined>>
  agentStarted(): Json<WithEffects<undefined>>
  agentStopping(settling: Parsed<Settling>, host: PiHost): Json<WithEffects<AfterStop>>
  agentSettled(): Json<WithEffects<undefined>>
  command(line: string, isToolActive: boolean, host: PiHost): Json<WithEffects<Answer>>
  setTerminal(columns: number, rows: number): void
  /** Takes the reply to a dialog: its text, anything for a yes, or nothing for a no. */
  answer(ticket: number, reply: string | undefined | null, host: PiHost): Json<WithEffects<Answer>>
  complete(typed: string): Json<Array<Completion>>
  panelInput(input: Parsed<PanelInput>, host: PiHost): Json<WithEffects<PanelAction>>
  toggleFold(): Json<WithEffects<undefined>>
  restyle(palette: Parsed<Palette>): void
  /** It is drawn after every change, so it takes plain numbers, which cross faster than an `Area`. */
  widget(width: number, height: number, margin: number, expanded: boolean): string
  /** For a client whose width and colours are unknown. */
  plainWidget(): string
  row(area: Area, row: ToolRow): string
  record(area: Area, saved: string): string
  checkRow(area: Area, saved: string): string
  freshStartRow(area: Area, saved: string): string
  reportRow(area: Area, saved: string): string
  runMessageRow(area: Area, content: string): string
  panel(area: Area, confirmKey: string, cancelKey: string): string
}

export interface Refused {
  code: RefusalCode
  text: string
}

/** The `customType` of each kind of entry and message that is drawn. */
export interface CustomTypes {
  plan: string
  memo: string
  check: string
  freshStart: string
  runMessage: string
  report: string
  peerRecord: string
}

export function version(): string

export function declaration(): Json<Declaration>

export function customTypes(): CustomTypes

/** Runs `pi-todo`. */
export function cli(invocation: Parsed<Invocation>): Json<Printed>
