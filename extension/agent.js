// The agent's loop: memos go into its requests, and a run sends it on when it stops.
/** @import { ContextWithSystemEvent } from "@earendil-works/pi-coding-agent" */
/** @import { MemoPlacement } from "../types.js" */
/** @import { Link } from "./link.js" */
/** @typedef {ContextWithSystemEvent["messages"]} Messages */
const { encode } = require("../convert.js");

/**
 * @param {Link} link
 * @param {string} memoType
 */
function connectAgent(link, memoType) {
  const { pi, session, host } = link;

  // Unlike `context`, this event leaves the system messages where they are, and so the provider's cache.
  pi.on("context_with_system", ({ messages }, ctx) => {
    link.enter(ctx);
    const memos = link.take(session.beginRequest(messages, link.isToolActive(), host));
    return memos.length ? { messages: withMemos(messages, memos, memoType) } : undefined;
  });

  // The summariser reads the session's entries, so it has seen no memo.
  pi.on("session_before_compact", ({ preparation }) => {
    const text = session.memoForSummary();
    if (text) preparation.messagesToSummarize.push(memoMessage(text, Date.now(), memoType));
  });

  pi.on("input", ({ source }) => link.take(session.messageSent(source)) ?? undefined);
  pi.on("before_agent_start", () => link.take(session.promptStarted()) ?? undefined);
  pi.on("agent_start", () => link.take(session.agentStarted()) ?? undefined);
  pi.on("agent_settled", () => link.take(session.agentSettled()) ?? undefined);

  pi.on("agent_before_settle", ({ outcome, context, entries, continue: isContinued }) => {
    const lastRole = context.contextMessages.at(-1)?.role ?? "";
    const goesOn = isContinued || context.pendingMessages.length > 0;
    const message = link.take(
      session.agentStopping(encode({ outcome: String(outcome), lastRole: String(lastRole), goesOn })),
    );
    return message ? { entries: [...entries, { type: "custom_message", ...message }], continue: true } : undefined;
  });
}

/**
 * @param {string} text
 * @param {number} timestamp
 * @param {string} customType
 * @returns {Messages[number]}
 */
function memoMessage(text, timestamp, customType) {
  return { role: "custom", customType, content: text, display: false, timestamp };
}

/**
 * @param {Messages} messages
 * @param {MemoPlacement[]} memos In the order of the messages.
 * @param {string} memoType
 */
function withMemos(messages, memos, memoType) {
  const merged = [...messages];
  let inserted = 0;
  for (const { text, onResult, index, timestamp } of memos) {
    const message = merged[index + inserted];
    if (onResult && message?.role === "toolResult") {
      merged[index + inserted] = { ...message, content: [...message.content, { type: "text", text }] };
    } else {
      merged.splice(index + inserted, 0, memoMessage(text, timestamp, memoType));
      inserted++;
    }
  }
  return merged;
}

exports.connectAgent = connectAgent;
