// JavaScript values to and from the forms that the addon takes. Shared by `index.js` and the extension.
/** @import { Json, Refused } from "./addon.js" */

/**
 * @param {string} code
 * @param {string} text
 */
function refusal(code, text) {
  return Object.assign(new Error(text), { code });
}

/**
 * @template T
 * @param {T} value
 * @returns {Json<T>}
 */
function encode(value) {
  return /** @type {Json<T>} */ (JSON.stringify(value));
}

/**
 * @template T
 * @param {Json<T>} json
 * @returns {T}
 */
function decode(json) {
  return JSON.parse(json);
}

/**
 * A call, which may be anything, as JSON.
 * @param {unknown} call
 * @returns {string}
 */
function encodeCall(call) {
  try {
    return JSON.stringify(call) ?? "null";
  } catch (error) {
    const reason = /** @type {Error} */ (error)?.message;
    throw refusal("invalid_call", `Error: The call cannot be written as JSON: ${reason}`);
  }
}

/**
 * How the addon reads a stored value. One that cannot be written as JSON is damage, and no reason to stop.
 * @param {unknown} value
 * @returns {string | undefined}
 */
function stringify(value) {
  try {
    return JSON.stringify(value);
  } catch {
    return undefined;
  }
}

/**
 * The addon's answer, or its refusal thrown.
 * @template T
 * @param {Json<T> | Refused} answer
 * @returns {T}
 */
function decodeOrThrow(answer) {
  if (typeof answer !== "string") throw refusal(answer.code, answer.text);
  return decode(answer);
}

/** @param {ReadonlyArray<{ type: string, text?: string }>} content The parts of a tool's result. */
function textOf(content) {
  return content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
}

/** @param {{ structuredContent?: unknown }} result A shell tool's result. */
function exitCodeOf({ structuredContent }) {
  const code = /** @type {{ exit_code?: unknown } | undefined} */ (structuredContent)?.exit_code;
  return Number.isInteger(code) ? Number(code) : undefined;
}

/** @param {string} joined */
function lines(joined) {
  return joined ? joined.split("\n") : [];
}

/**
 * The codes that open and close each style, found by styling a marker.
 * @param {Record<string, ((text: string) => string) | undefined>} styles
 */
function palette(styles) {
  /** @type {import("./types.js").Palette} */
  const codes = {};
  for (const [tone, style] of Object.entries(styles)) {
    if (style) codes[tone] = style("\uFFFC").split("\uFFFC");
  }
  return encode(codes);
}

module.exports = { decode, decodeOrThrow, encode, encodeCall, exitCodeOf, lines, palette, refusal, stringify, textOf };
