// Ties one session in the addon to one session in Pi.
// Plain JavaScript, because it needs nothing of Pi's at run time and Pi would transpile TypeScript at start-up.
/** @import { ContextWithSystemEvent, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent" */
/** @import { Host, SessionHandle } from "../binding.js" */
/** @import { RequestEvent, ResultData, TodoError } from "../index.js" */
const { branchReader, decode, ENTRY_TYPE, encode } = require("../convert.js");

class Link {
  /** Called after each change of the plan. */
  onChange = () => {};
  /** @type {ExtensionContext | undefined} */
  #ctx;
  #sessionId = "";
  /** @type {unknown[]} */
  #earlyRequests = [];

  /**
   * @param {ExtensionAPI} pi
   * @param {SessionHandle} session
   */
  constructor(pi, session) {
    this.pi = pi;
    this.session = session;
    /** @type {Host} */
    this.host = {
      append(customType, data) {
        try {
          pi.appendEntry(customType, JSON.parse(data));
          return undefined;
        } catch (error) {
          return String(error);
        }
      },
      branch: () => branchReader(this.#ctx?.sessionManager.getBranch() ?? []),
    };
  }

  /**
   * Takes up the plan of the active branch.
   * @param {ExtensionContext} ctx
   */
  open(ctx) {
    this.#ctx = ctx;
    this.#sessionId = ctx.sessionManager.getSessionId();
    this.session.open(this.host.branch());
    this.onChange();
    this.#publish(ctx);
    for (const event of this.#earlyRequests.splice(0)) this.answer(event);
  }

  /**
   * Runs `work` on the plan of `ctx`, whose session may never have had a `session_start`.
   * @template T
   * @param {ExtensionContext} ctx
   * @param {() => T} work
   */
  run(ctx, work) {
    if (ctx.sessionManager.getSessionId() !== this.#sessionId) this.open(ctx);
    const result = work();
    this.#publish(ctx);
    return result;
  }

  /**
   * Runs a call, or throws its refusal.
   * @param {ExtensionContext} ctx
   * @param {string} request
   * @param {boolean} byModel
   * @returns {{ text: string, details: unknown, data: ResultData }}
   */
  call(ctx, request, byModel) {
    return this.run(ctx, () => decode(this.session.call(request, byModel, this.host)));
  }

  /**
   * Answers a `todo:request`. One from a `session_start` handler that runs before ours has to wait for it.
   * @param {unknown} event
   * @returns {unknown}
   */
  answer(event) {
    if (!this.#ctx) return this.#earlyRequests.push(event);
    const { request, reply, sessionId = this.#sessionId } = /** @type {RequestEvent} */ (event ?? {});
    if (sessionId !== this.#sessionId) return;
    /** @type {Parameters<NonNullable<typeof reply>>[0]} */
    let outcome;
    try {
      const { text, data } = this.call(this.#ctx, encode(request), false);
      outcome = { ok: true, text, data };
    } catch (error) {
      const { code, message } = /** @type {TodoError} */ (error);
      outcome = { ok: false, code, text: message };
    }
    if (typeof reply === "function") reply(outcome);
  }

  /**
   * A request's messages, with each note in front of the first assistant message that came after it.
   * @param {ExtensionContext} ctx
   * @param {ContextWithSystemEvent["messages"]} messages
   */
  withNotes(ctx, messages) {
    const answers = messages.filter((message) => message.role === "assistant");
    const request = {
      after: answers.at(-1)?.timestamp ?? 0,
      summary: messages.find((message) => message.role === "compactionSummary")?.timestamp ?? 0,
      usedTools: answers.at(-1)?.content.some((part) => part.type === "toolCall") ?? false,
      toolIsActive: this.pi.getActiveTools().includes("todo"),
    };
    /** @type {Array<{ after: number, text: string }>} */
    const notes = JSON.parse(this.run(ctx, () => this.session.beginRequest(request, this.host)));
    if (!notes.length) return undefined;

    const merged = [...messages];
    for (const { after, text } of notes) {
      // Clocks can be set back, so times are compared only where the message itself is gone.
      const exact = answers.findLastIndex((answer) => answer.timestamp === after);
      const next = answers[1 + (exact >= 0 ? exact : answers.findLastIndex((answer) => answer.timestamp < after))];
      const note = { customType: ENTRY_TYPE, content: text, display: false, timestamp: after };
      merged.splice(next ? merged.indexOf(next) : merged.length, 0, { role: "custom", ...note });
    }
    return { messages: merged };
  }

  /**
   * @param {ExtensionContext} ctx
   * @param {string} text
   * @param {"info" | "warning" | "error"} level
   */
  tell(ctx, text, level) {
    if (ctx.hasUI) ctx.ui.notify(text, level);
    else console.error(text);
  }

  /** @param {ExtensionContext} ctx */
  #publish(ctx) {
    const { changed, warnings } = JSON.parse(this.session.news());
    for (const warning of warnings) this.tell(ctx, warning, "warning");
    if (!changed) return;
    this.onChange();
    this.pi.events.emit("todo:changed", { sessionId: this.#sessionId, ...changed });
  }
}

exports.Link = Link;
