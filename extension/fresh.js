// `/todos run --fresh`: Pi's messages go to the addon, and its edits come back.
/** @import { BoundaryContextPreview, ContextEditEntryDraft, ContextWithSystemEvent } from "@earendil-works/pi-coding-agent" */
/** @import { Link } from "./link.js" */
/** @typedef {ContextWithSystemEvent["messages"][number]} Message */
const { decode } = require("../convert.js");

/**
 * The entries that make a fresh start. There are none if too little can go.
 * @param {BoundaryContextPreview} context
 * @param {Link} link
 */
function freshStartEntries({ contextEntries }, { session, host }) {
  const messages = contextEntries.flatMap((entry) => entry.messages);
  const ids = contextEntries.flatMap((entry) => entry.messages.map(() => entry.sourceEntry.id));
  return decode(session.startFresh(messages, host)).map(({ index, content }) => {
    const replacement = content.length ? { content } : null;
    return /** @type {ContextEditEntryDraft} */ ({ type: "context_edit", targetId: ids[index], replacement });
  });
}

/**
 * A request's messages, as the latest fresh start leaves them.
 * @param {Message[]} messages
 * @param {Link} link
 */
function afterFreshStart(messages, { session, host }) {
  const old = decode(session.oldMessages(messages, host));
  if (!old) return messages;
  const edits = new Map(old.edits.map(({ index, content }) => [index, content]));
  const trimmed = messages.slice(0, old.count).flatMap((message, index) => {
    const content = edits.get(index);
    if (content?.length === 0) return [];
    return withoutItemIds(content ? Object.assign({}, message, { content }) : message);
  });
  return [...trimmed, ...messages.slice(old.count)];
}

/**
 * Pi stores a call of OpenAI's Responses API as `CALL|ITEM`, and OpenAI refuses an item whose reasoning has gone.
 * A `context_edit` cannot change the id in a result, so this is done in each request.
 * @param {Message} message
 * @returns {Message}
 */
function withoutItemIds(message) {
  const callId = (/** @type {string} */ id) => id.replace(/\|.*/, "");
  if (message.role === "toolResult") return { ...message, toolCallId: callId(message.toolCallId) };
  if (message.role !== "assistant") return message;
  const content = message.content.map((part) => (part.type === "toolCall" ? { ...part, id: callId(part.id) } : part));
  return { ...message, content };
}

exports.afterFreshStart = afterFreshStart;
exports.freshStartEntries = freshStartEntries;
