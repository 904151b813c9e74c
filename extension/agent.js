// The agent's requests and tool calls: memos go into the requests, and the addon hears of each call of another tool.
/** @import { ContextWithSystemEvent } from "@earendil-works/pi-coding-agent" */
/** @import { MemoPlacement } from "../types.js" */
/** @import { Link } from "./link.js" */
/** @typedef {ContextWithSystemEvent["messages"]} Messages */
const { exitCodeOf } = require("../convert.js");
const { TOOL_NAME } = require("./link.js");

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

  pi.on("tool_call", ({ toolName, toolCallId }) => {
    if (toolName !== TOOL_NAME) link.take(session.toolStarting(toolCallId, host));
  });
  pi.on("tool_result", (event) => {
    if (event.toolName !== TOOL_NAME)
      link.take(session.toolRan(event.toolCallId, event.isError, exitCodeOf(event), host));
  });
  pi.on("tool_execution_end", ({ toolName, toolCallId }) => {
    if (toolName !== TOOL_NAME) link.take(session.toolEnded(toolCallId, host));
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
