// Ties one session in the addon to one session in Pi.
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Host, SessionHandle } from "../binding.js";
import { branchReader } from "../convert.js";

export class Link {
  readonly session: SessionHandle;
  readonly host: Host;
  readonly pi: ExtensionAPI;
  /** Called after each change of the plan. */
  onChange: () => void = () => {};
  private ctx?: ExtensionContext;
  private sessionId?: string;
  private readonly waiting: Array<(ctx: ExtensionContext) => void> = [];

  constructor(pi: ExtensionAPI, session: SessionHandle) {
    this.pi = pi;
    this.session = session;
    this.host = {
      append(customType, data) {
        try {
          pi.appendEntry(customType, JSON.parse(data));
          return undefined;
        } catch (error) {
          return String((error as Error)?.message ?? error);
        }
      },
      branch: () => branchReader(this.ctx?.sessionManager.getBranch() ?? []),
    };
  }

  /** Takes up the plan of the active branch. */
  open(ctx: ExtensionContext): void {
    this.ctx = ctx;
    this.sessionId = ctx.sessionManager.getSessionId();
    this.session.open(this.host.branch());
    this.onChange();
    this.publish(ctx);
    for (const work of this.waiting.splice(0)) work(ctx);
  }

  /** Runs `work` on the plan of `ctx`, whose session may never have had a `session_start`. */
  run<T>(ctx: ExtensionContext, work: () => T): T {
    if (ctx.sessionManager.getSessionId() !== this.sessionId) this.open(ctx);
    const result = work();
    this.publish(ctx);
    return result;
  }

  /** For events, which carry no context and may come from a `session_start` handler that runs before ours. */
  whenOpen(work: (ctx: ExtensionContext) => void): void {
    if (this.ctx) work(this.ctx);
    else this.waiting.push(work);
  }

  tell(ctx: ExtensionContext, text: string, level: "info" | "warning" | "error"): void {
    if (ctx.hasUI) ctx.ui.notify(text, level);
    else console.error(text);
  }

  private publish(ctx: ExtensionContext): void {
    const { changed, warnings } = JSON.parse(this.session.news());
    for (const warning of warnings) this.tell(ctx, warning, "warning");
    if (!changed) return;
    this.onChange();
    this.pi.events.emit("todo:changed", { sessionId: this.sessionId, ...changed });
  }
}
