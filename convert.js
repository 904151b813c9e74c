// JavaScript values to and from the forms that the addon takes. Shared by `index.js` and the extension.

const ENTRY_TYPE = /** @type {const} */ ("pi-todo-native");

/**
 * @param {string} code
 * @param {string} text
 */
function refusal(code, text) {
  return Object.assign(new Error(text), { code });
}

/**
 * A call as JSON.
 * @param {unknown} call
 * @returns {string}
 */
function encode(call) {
  try {
    return JSON.stringify(call) ?? "null";
  } catch (error) {
    throw refusal(
      "invalid_call",
      `Error: The call cannot be written as JSON: ${/** @type {Error} */ (error)?.message}`,
    );
  }
}

/**
 * The addon's answer, or its refusal thrown.
 * @param {string} json
 */
function decode(json) {
  const answer = JSON.parse(json);
  if (answer.refused) throw refusal(answer.refused.code, answer.refused.text);
  return answer;
}

/** @param {string} joined */
function lines(joined) {
  return joined ? joined.split("\n") : [];
}

/**
 * Lets the addon walk a branch without copying it.
 * @param {ReadonlyArray<import("./index").SessionEntry>} entries
 * @returns {import("./binding").BranchReader}
 */
function branchReader(entries) {
  /** @param {number} index */
  const result = (index) => /** @type {Record<string, unknown> | undefined} */ (entries[index]?.message);
  return {
    count: entries.length,
    kind(index) {
      const { type, customType } = entries[index] ?? {};
      if (type === "custom")
        return customType === ENTRY_TYPE ? "plan" : customType === `${ENTRY_TYPE}:note` ? "note" : undefined;
      if (type === "compaction" || type === "branch_summary") return type;
      const { role, stopReason, toolName, isError, details } = result(index) ?? {};
      if (role === "assistant") return stopReason === "error" ? undefined : "answer";
      if (role !== "toolResult" || toolName !== "todo" || isError) return undefined;
      return details && typeof details === "object" && ("tasks" in details || "state" in details)
        ? "snapshot"
        : "result";
    },
    payload: (index) => JSON.stringify(result(index)?.details ?? entries[index]?.data ?? null),
  };
}

/**
 * The codes that open and close each style, found by styling a marker.
 * @param {Record<string, ((text: string) => string) | undefined>} styles
 */
function palette(styles) {
  const codes = Object.entries(styles).flatMap(([tone, style]) =>
    style ? [[tone, style("\uFFFC").split("\uFFFC")]] : [],
  );
  return JSON.stringify(Object.fromEntries(codes));
}

module.exports = { ENTRY_TYPE, branchReader, decode, encode, lines, palette, refusal };
