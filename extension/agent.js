// The agent's requests and tool calls: memos go into the requests, and the addon hears of each call of another tool.
/** @import { ContextWithSystemEvent } from "@earendil-works/pi-coding-agent" */
/** @import { MemoPlacement } from "../types.js" */
/** @import { Link } from "./link.js" */
/** @typedef {ContextWithSystemEvent["messages"]} Messages */
const { decode, exitCodeOf } = require("../convert.js");
const { afterFreshStart } = require("./fresh.js");
const { TOOL_NAME } = require("./link.js");

/**
 * @param {Link} link
 * @param {string} memoType
 */
function connectAgent(link, memoType) {
  const { pi, session, host } = link;

  // Unlike `context`, this event leaves the system messages where they are, and so the provider's cache.
  pi.on("context_with_system", (event, ctx) => {
    link.enter(ctx);
    const messages = afterFreshStart(event.messages, link);
    const memos = link.take(session.beginRequest(messages, link.isToolActive(), host));
    if (memos.length) return { messages: withMemos(messages, memos, memoType) };
    return messages === event.messages ? undefined : { messages };
  });

  // The summariser reads the session's entries, so it has seen no memo, and nothing that a fresh start has removed.
  pi.on("session_before_compact", ({ preparation }) => {
    const removed = decode(session.removedWork(host));
    for (const path of removed?.read ?? []) preparation.fileOps.read.add(path);
    for (const path of removed?.changed ?? []) preparation.fileOps.edited.add(path);
    for (const text of [removed?.memo, session.memoForSummary()]) {
      if (text) preparation.messagesToSummarize.push(memoMessage(text, Date.now(), memoType));
    }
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
