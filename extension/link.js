// Ties one session in the addon to one session in Pi, and carries out the addon's effects.
/** @import { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent" */
/** @import { Json, PiHost, SessionHandle, WithEffects } from "../addon.js" */
/** @import { ChangedEvent, RequestEvent, RunEvent, TodoError } from "pi-todo-native" */
/** @import { Effects, Notice, HostInfo } from "../types.js" */
/** @import { FromPi } from "./connect.js" */
const { decode, encode, encodeCall, stringify } = require("../convert.js");

const TOOL_NAME = "todo";

class Link {
  /** @type {(transcriptToo: boolean) => void} */
  onRedraw = () => {};
  /** @type {(serial: boolean) => void} */
  onSerial = () => {};
  onRunStart = () => {};
  /** Stops the agent. */
  onAbort = () => {};
  #run = new AbortController();
  /**
   * The parts of a `ctx` that are kept, since the `ctx` itself throws once its session is replaced.
   * @type {Pick<ExtensionContext, "sessionManager" | "ui" | "hasUI"> | undefined}
   */
  #context;
  #sessionId = "";
  #fromPi;
  /** @type {unknown[]} */
  #earlyRequests = [];

  /**
   * @param {ExtensionAPI} pi
   * @param {SessionHandle} session
   * @param {FromPi} fromPi
   */
  constructor(pi, session, fromPi) {
    this.pi = pi;
    this.session = session;
    this.#fromPi = fromPi;
    /** @type {PiHost} */
    this.host = {
      append(customType, data) {
        try {
          pi.appendEntry(customType, JSON.parse(data));
          return undefined;
        } catch (error) {
          return String(error);
        }
      },
      entryBefore: (entry) => {
        const manager = this.#context?.sessionManager;
        if (!entry) return manager?.getLeafEntry();
        return entry.parentId ? manager?.getEntry(entry.parentId) : undefined;
      },
      stringify,
      toolSource: (name) => {
        if (!pi.getActiveTools().includes(name)) return undefined;
        return pi.getAllTools().find((tool) => tool.name === name)?.sourceInfo.source;
      },
    };
  }

  /** It is aborted when the run that is on ends. */
  get runSignal() {
    return this.#run.signal;
  }

  /**
   * Takes up the plan of the active branch.
   * @param {ExtensionContext} ctx
   */
  open({ sessionManager, ui, hasUI, mode, cwd }) {
    this.#context = { sessionManager, ui, hasUI };
    this.#sessionId = sessionManager.getSessionId();
    const sessionDir = sessionManager.getSessionDir();
    /** @type {HostInfo} */
    const hostInfo = {
      mode,
      cwd,
      piVersion: this.#fromPi.version,
      agentDir: this.#fromPi.agentDir,
      sessionDir,
      sessionFile: sessionManager.getSessionFile(),
    };
    this.take(this.session.open(encode(hostInfo), this.host));
    for (const event of this.#earlyRequests.splice(0)) this.answer(event);
  }

  /**
   * Makes sure that the plan is that of `ctx`, whose session may never have had a `session_start`.
   * @param {ExtensionContext} ctx
   */
  enter(ctx) {
    if (ctx.sessionManager.getSessionId() !== this.#sessionId) this.open(ctx);
  }

  /**
   * The value of one of the addon's results. The effects that came with it are carried out.
   * @template T
   * @param {Json<WithEffects<T>>} result
   * @returns {T}
   */
  take(result) {
    const { value, effects } = decode(result);
    if (effects) this.#publish(effects);
    return value;
  }

  /**
   * Answers a `todo:request`. One from a `session_start` handler that runs before ours has to wait for it.
   * @param {unknown} event
   */
  answer(event) {
    if (!this.#context) {
      this.#earlyRequests.push(event);
      return;
    }
    const { request, reply, sessionId = this.#sessionId } = /** @type {RequestEvent} */ (event ?? {});
    if (sessionId !== this.#sessionId) return;
    const outcome = this.#carryOut(request);
    if (typeof reply === "function") reply(outcome);
  }

  isToolActive() {
    return this.pi.getActiveTools().includes(TOOL_NAME);
  }

  /**
   * @param {unknown} request
   * @returns {Parameters<NonNullable<RequestEvent["reply"]>>[0]}
   */
  #carryOut(request) {
    try {
      const step = this.take(this.session.request(encodeCall(request), this.host));
      if (step.kind === "check") throw new Error("A request runs no check.");
      return step.kind === "done"
        ? { ok: true, text: step.text, data: step.data }
        : { ok: false, code: step.code, text: step.text };
    } catch (error) {
      const { code, message } = /** @type {TodoError} */ (error);
      return { ok: false, code, text: message };
    }
  }

  /** @param {Effects} effects */
  #publish({ progress, notices, serial, redraw, redrawTranscript = false, report, abort, failed }) {
    if (failed) process.exitCode = 1;
    if (abort) attempt(this.onAbort);
    if (serial !== undefined) attempt(() => this.onSerial(serial));
    if (progress || redraw || redrawTranscript) attempt(() => this.onRedraw(redrawTranscript));
    for (const notice of notices ?? []) attempt(() => this.#tell(notice));
    if (report) this.#runEnded({ sessionId: this.#sessionId, ...report });
    if (!progress) return;
    /** @type {ChangedEvent} */
    const changed = { sessionId: this.#sessionId, done: progress.done, total: progress.total, active: progress.active };
    attempt(() => this.pi.events.emit("todo:changed", changed));
  }

  /** @param {RunEvent} event */
  #runEnded(event) {
    this.#run.abort();
    this.#run = new AbortController();
    attempt(() => this.pi.events.emit("todo:run", event));
  }

  /** @param {Notice} notice */
  #tell({ text, level }) {
    if (this.#context?.hasUI) this.#context.ui.notify(text, level);
    else console.error(text);
  }
}

/**
 * The change is saved by now, so a part of Pi that throws must not make its call fail.
 * @param {() => void} step
 */
function attempt(step) {
  try {
    step();
  } catch {
    // The next change draws and announces the plan again.
  }
}

exports.Link = Link;
exports.TOOL_NAME = TOOL_NAME;
