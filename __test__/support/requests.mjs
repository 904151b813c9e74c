// Reads the requests that the scripted model received.
import assert from "node:assert/strict";

const MEMO_START = /(?=^\[From the todo tool)/m;

export const textOf = ({ content }) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text).join("\n");

/** What the tool told the model unasked, as a message of its own or at the end of a tool result. */
export function memos({ messages }) {
  const parts = messages.flatMap((message) => textOf(message).split(MEMO_START));
  return parts.filter((part) => part.startsWith("[From the todo tool")).map((part) => part.trim());
}

/** The provider's cache holds only while each request starts with the one before it. */
export function assertEachExtendsTheLast(requests) {
  const bytes = requests.map(({ tools, messages }) => JSON.stringify([tools, messages]).slice(0, -2));
  for (let at = 1; at < bytes.length; at++) assert.ok(bytes[at].startsWith(bytes[at - 1]), `request ${at}`);
}
