// Calls and readings that many tests share.
import { restore } from "../../index.js";
import { todo } from "./model.mjs";
import { fixture, ROOT } from "./pi.mjs";

export const WITH_CONTROLS = [ROOT, fixture("extensions", "controls.js")];
export const WITH_GATES = [ROOT, fixture("extensions", "gates.js")];

export const SET = todo({ action: "set", tasks: ["Dig", "Plant", "Water"], start: [1] });
export const VIEW = todo({ action: "view" });
export const done = (...ids) => todo({ action: "transition", done: ids });
export const numbered = (count, name = "Task") => Array.from({ length: count }, (_, index) => `${name} ${index + 1}`);

/** Each task of a plan, with the name of its phase. */
export const tasksOf = (plan) =>
  plan.toJSON().phases.flatMap(({ name, tasks }) => tasks.map((task) => ({ phase: name, ...task })));

/** A task as the session that `pi` wrote last has it. */
export const taskIn = (pi, id) => tasksOf(restore(pi.entries())).find((task) => task.id === id);

/** The plan that these entries hold, as `phase / subject / status`. */
export const outline = (entries) =>
  tasksOf(restore(entries)).map(({ phase, subject, status }) => [phase, subject, status].filter(Boolean).join(" / "));

/** The plan that a running Pi has, as the glyphs and subjects that `/todos` prints over RPC. */
export async function shown(pi) {
  const rows = (await pi.command("/todos")).matchAll(/(\S) #\d+ (.*)/g);
  return [...rows].map(([, glyph, subject]) => `${glyph} ${subject}`).join(", ");
}

/** Pi's options for loading `shells.js` as one of its kinds, before this extension. */
export const beside = (kind, env) => ({
  extensions: [fixture("extensions/shells.js"), ROOT],
  env: { SHELLS: kind, ...env },
});
