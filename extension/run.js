// The agent's turns and stops, which a run needs in order to send it on, wait, or end it.
/** @import { AssistantMessage } from "@earendil-works/pi-ai" */
/** @import { ExtensionCommandContext, ExtensionHandler, SessionBoundaryDraft, TurnEndEvent, TurnEndEventResult } from "@earendil-works/pi-coding-agent" */
/** @import { RunMessage } from "../types.js" */
/** @import { FromPi } from "./connect.js" */
/** @import { Link } from "./link.js" */
const { setImmediate: nextTick, setTimeout: sleep } = require("node:timers/promises");
const { encode } = require("../convert.js");
const { freshStartEntries } = require("./fresh.js");

/**
 * @param {Link} link
 * @param {FromPi["mayPass"]} mayPass
 */
function connectRun(link, mayPass) {
  const { pi, session, host } = link;
  /** @type {{ id: string, message: AssistantMessage } | undefined} */
  let lastAnswer;

  pi.on("input", ({ source }) => link.take(session.messageSent(source, host)) ?? undefined);
  pi.on("before_agent_start", () => link.take(session.promptStarted()) ?? undefined);
  pi.on("agent_start", () => link.take(session.agentStarted()) ?? undefined);
  pi.on("agent_settled", () => link.take(session.agentSettled()) ?? undefined);
  pi.on("session_compact", ({ reason }) => session.compactionEnded(String(reason)));
  pi.on("session_compact_failed", ({ reason, aborted }) => (aborted ? undefined : session.compactionEnded(reason)));

  // A wait in `agent_before_settle` could not be ended by Escape.
  pi.on("turn_start", async (_event, ctx) => {
    link.onAbort = () => ctx.abort();
    const milliseconds = session.turnStarting(host);
    if (milliseconds === 0) return;
    const signal = AbortSignal.any(ctx.signal ? [ctx.signal, link.runSignal] : [link.runSignal]);
    await sleep(milliseconds, undefined, { signal }).catch(() => {});
    link.take(session.waitEnded());
  });

  /** @type {ExtensionHandler<TurnEndEvent, TurnEndEventResult>} */
  const turnEnded = ({ outcome, message, messageEntryId, toolResults, entries, context }) => {
    if (message.role === "assistant") lastAnswer = { id: messageEntryId, message };
    const errors = toolResults.filter((result) => result.isError).length;
    const end = { outcome: String(outcome), calls: toolResults.length, errors };
    const after = link.take(session.turnEnded(encode(end), host));
    if (after === "mayStartFresh") return { entries: [...entries, ...freshStartEntries(context, link)] };
    return after === "omitAnswer" ? { entries: [...entries, omission(messageEntryId)] } : undefined;
  };
  // For any `turn_end` handler Pi rebuilds the whole context at each turn, so there is none before the first run.
  link.onRunStart = () => {
    pi.on("turn_end", turnEnded);
    link.onRunStart = () => {};
  };

  pi.on("agent_before_settle", ({ outcome, context, entries, continue: isContinued }) => {
    const failed = outcome === "error" ? lastAnswer : undefined;
    const settling = {
      outcome: String(outcome),
      endsInResult: context.contextMessages.at(-1)?.role === "toolResult",
      goesOn: isContinued || context.pendingMessages.length > 0,
      error: failed?.message.errorMessage ?? "",
      mayPass: failed !== undefined && mayPass(failed.message),
    };
    const after = link.take(session.agentStopping(encode(settling), host));
    if (after.kind === "send")
      return { entries: [...entries, { type: "custom_message", ...after.message }], continue: true };
    if (after.kind === "settle" || !failed) return undefined;
    return { entries: [...entries, omission(failed.id)], continue: true };
  });
}

/**
 * @param {string} targetId
 * @returns {SessionBoundaryDraft}
 */
function omission(targetId) {
  return { type: "context_edit", targetId, replacement: null };
}

/**
 * Starts the agent, and starts it again each time that a compaction has stopped it. Resolves when the run is over.
 * @param {RunMessage | null | undefined} message
 * @param {ExtensionCommandContext} ctx
 * @param {Link} link
 */
async function driveRun(message, ctx, link) {
  const { pi, session, host } = link;
  const { runSignal } = link;
  link.onRunStart();
  do {
    if (message) pi.sendMessage(message, { triggerTurn: true });
    // A compaction starts only once the agent is idle, so there are two waits.
    for (let wait = 0; wait < 2; wait++) {
      await ctx.waitForIdle();
      await nextTick();
      if (runSignal.aborted) return;
    }
    message = link.take(session.agentIdle(host));
  } while (message);
}

exports.connectRun = connectRun;
exports.driveRun = driveRun;
