// The public API. `index.d.ts` documents it.
const { load } = require("./binding.js");
const { decode, decodeOrThrow, encodeCall, lines, palette, refusal, stringify } = require("./convert.js");

const addon = load();

const TONES = ["text", "title", "accent", "muted", "dim", "success", "warning", "struck"];
const MAX_SIZE = 65_535;

/** @type {(plan: unknown) => import("./addon.js").PlanHandle} */
let handleOf;

// The handle is private, so that no script can hand the addon a forged one.
class Plan {
  #handle;

  static {
    handleOf = (plan) => {
      if (plan instanceof Object && #handle in plan) return plan.#handle;
      throw invalid("plan must be what restore() or fromMarkdown() returned");
    };
  }

  /** @param {import("./addon.js").PlanHandle} handle */
  constructor(handle) {
    this.#handle = handle;
  }

  get warnings() {
    return this.#handle.warnings();
  }

  get progress() {
    return decode(this.#handle.progress());
  }

  toJSON() {
    return decode(this.#handle.data());
  }

  toMarkdown() {
    return this.#handle.markdown();
  }
}

/** @param {string} reason */
function invalid(reason) {
  return refusal("invalid_argument", `Error: ${reason}.`);
}

/**
 * @param {string} name
 * @param {number} value
 */
function size(name, value) {
  if (Number.isInteger(value) && value >= 1 && value <= MAX_SIZE) return value;
  throw invalid(`${name} must be a whole number from 1 to ${MAX_SIZE}`);
}

/** @param {import("pi-todo-native").Styles} styles */
function checkedPalette(styles) {
  for (const [tone, style] of Object.entries(styles)) {
    if (!TONES.includes(tone)) throw invalid(`styles has no ${tone}; it takes ${TONES.join(", ")}`);
    if (style === undefined) continue;
    const sample = typeof style === "function" && style("\uFFFC");
    if (typeof sample !== "string" || sample.split("\uFFFC").length !== 2 || sample.includes("\n")) {
      throw invalid(`styles.${tone} must be a function that wraps its text`);
    }
  }
  return palette(styles);
}

/** @type {typeof import("pi-todo-native").restore} */
function restore(entries) {
  if (!Array.isArray(entries)) throw invalid("entries must be an array of session entries");
  const stray = entries.findIndex((entry) => typeof entry === "string" || typeof entry?.v === "number");
  if (stray >= 0) throw invalid(`entries[${stray}] is not a whole, parsed session entry`);
  return new Plan(addon.restore(entries, stringify));
}

/** @type {typeof import("pi-todo-native").fromMarkdown} */
function fromMarkdown(text, options) {
  if (typeof text !== "string") throw invalid('text must be a string; read the file as "utf8"');
  if (typeof (options ?? {}) !== "object") throw invalid("options must be an object, such as { path }");
  const path = options?.path;
  if (path !== undefined && typeof path !== "string") throw invalid("path must be a string");
  const handleOrReason = addon.fromMarkdown(text, path);
  if (typeof handleOrReason === "string") throw refusal("invalid_markdown", `Error: ${handleOrReason}`);
  return new Plan(handleOrReason);
}

/** @type {typeof import("pi-todo-native").apply} */
function apply(plan, call) {
  return decodeOrThrow(handleOf(plan).apply(encodeCall(call)));
}

/** @type {typeof import("pi-todo-native").render} */
function render(plan, options) {
  const { width, height, expanded, maxVisibleTasks, fallbackGlyphs, styles } = options ?? {};
  const handle = handleOf(plan);
  const checked = {
    width: size("width", width),
    height: height === undefined ? undefined : size("height", height),
    maxVisibleTasks: maxVisibleTasks === undefined ? undefined : size("maxVisibleTasks", maxVisibleTasks),
    expanded: Boolean(expanded),
    fallbackGlyphs: fallbackGlyphs !== false,
  };
  return lines(handle.render(checked, checkedPalette(styles || {})));
}

/** @type {typeof import("pi-todo-native").schema} */
function schema() {
  return decode(addon.declaration()).parameters;
}

module.exports = { apply, fromMarkdown, render, restore, schema };
