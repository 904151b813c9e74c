// Registers the tool, the command and the handlers of Pi's events.
/** @import { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent" */
const { join } = require("node:path");
const { load } = require("../binding.js");
const { decode } = require("../convert.js");
const { connectAgent } = require("./agent.js");
const { Link } = require("./link.js");
const { connectRun } = require("./run.js");
const { Screen } = require("./screen.js");
const { connectTool } = require("./tool.js");

/**
 * What comes from Pi's packages, which only a transpiled file can import.
 * @typedef {object} FromPi
 * @property {string} version
 * @property {string} agentDir
 * @property {string} configDirName
 * @property {(line: string, width: number) => string} fit Cuts a line that is too wide by Pi's own measure.
 * @property {(failed: import("@earendil-works/pi-ai").AssistantMessage) => boolean} mayPass Whether an error is worth waiting out.
 * @property {() => Promise<typeof import("./panel.ts")>} loadPanel
 */

/**
 * @param {ExtensionAPI} pi
 * @param {FromPi} fromPi
 */
function connect(pi, fromPi) {
  let addon;
  try {
    addon = load();
  } catch (error) {
    // A throw from here would stop Pi from starting.
    const { message } = /** @type {Error} */ (error);
    pi.on("session_start", (_event, ctx) => (ctx.hasUI ? ctx.ui.notify(message, "error") : console.error(message)));
    return;
  }
  const link = new Link(pi, new addon.SessionHandle(), fromPi);
  const screen = new Screen(link, fromPi.fit);
  const types = addon.customTypes();
  const { session } = link;

  connectTool(link, screen, decode(addon.declaration()));
  connectAgent(link, types.memo);
  connectRun(link, fromPi.mayPass);
  screen.drawEntries(types);

  pi.registerCommand("todos", {
    description: "Show, edit and run the plan",
    getArgumentCompletions: (typed) => decode(session.complete(typed)),
    handler: (line, ctx) => require("./command.js").runCommand(line, ctx, { link, screen, fromPi }),
  });

  /** @param {ExtensionContext} ctx */
  const configure = (ctx) => {
    const file = (/** @type {string[]} */ ...folder) => join(...folder, "todo", "settings.json");
    const project = ctx.isProjectTrusted() ? file(ctx.cwd, fromPi.configDirName) : undefined;
    const { widgetPlacement, collapseKey } = decode(session.configure(file(fromPi.agentDir), project));
    screen.mount(ctx, widgetPlacement);
    if (collapseKey === "off" || widgetPlacement === "off") return;
    pi.registerShortcut(/** @type {import("@earendil-works/pi-tui").KeyId} */ (collapseKey), {
      description: "Fold or unfold the todo list",
      handler: () => link.take(session.toggleFold()),
    });
  };

  pi.on("session_start", ({ reason, previousSessionFile }, ctx) => {
    configure(ctx);
    link.open(ctx);
    if (reason === "new" && previousSessionFile) link.take(session.pointToPrevious(previousSessionFile));
  });
  pi.on("session_tree", (_event, ctx) => link.open(ctx));

  const stopListening = pi.events.on("todo:request", (event) => link.answer(event));
  pi.on("session_shutdown", () => {
    stopListening();
    link.take(session.close(link.host));
    screen.unmount();
  });
}

exports.connect = connect;
