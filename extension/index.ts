// Connects Pi's tool, command and events to the addon, which makes every decision.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CONFIG_DIR_NAME, type ExtensionAPI, getAgentDir } from "@earendil-works/pi-coding-agent";
import { type Addon, load } from "../binding.js";
import { decode, ENTRY_TYPE, encode } from "../convert.js";
import { Link } from "./link.js";
import { Screen } from "./screen.ts";

export default function todoExtension(pi: ExtensionAPI): void {
  let addon: Addon;
  try {
    addon = load();
  } catch (error) {
    // A throw from here would stop Pi from starting.
    const { message } = error as Error;
    pi.on("session_start", (_event, ctx) => (ctx.hasUI ? ctx.ui.notify(message, "error") : console.error(message)));
    return;
  }
  const link = new Link(pi, new addon.SessionHandle());
  const { session, host } = link;
  const screen = new Screen(link);

  pi.registerTool({
    ...JSON.parse(addon.declaration()),
    name: "todo",
    label: "Todo",
    // Pi's coercion would alter the call, so it travels past validation as text.
    prepareArguments(args) {
      const request = encode(args);
      return { action: decode(session.prepare(request)).action, request };
    },
    async execute(_id, params: { request?: string }, _signal, _onUpdate, ctx) {
      const { text, details, data } = link.call(ctx, params.request ?? encode(params), true);
      return { content: [{ type: "text", text }], details, structuredContent: data };
    },
    renderShell: "self",
    renderCall: (args, theme, context) => screen.call(args, theme, context),
    renderResult: (result, _options, theme, context) => screen.result(result, theme, context),
  });

  pi.registerEntryRenderer<{ record?: unknown }>(ENTRY_TYPE, ({ data }, _options, theme) =>
    screen.record(data?.record, theme),
  );
  pi.registerEntryRenderer("pi-todo-agent:completed", ({ data }, _options, theme) => screen.record(data, theme));

  pi.registerCommand("todos", {
    description: "Show and edit the plan",
    getArgumentCompletions: (typed) => JSON.parse(session.complete(typed)),
    async handler(line, ctx) {
      const file = ctx.sessionManager.getSessionFile();
      const how = { cwd: ctx.cwd, hasPanel: ctx.mode === "tui", saved: !file || existsSync(file) };
      const run = (confirmed: boolean): { kind: "panel" | "confirm" | "info" | "error"; text: string } =>
        link.run(ctx, () => JSON.parse(session.command(line, { ...how, confirmed }, host)));
      let { kind, text } = run(false);
      if (kind === "confirm" && !ctx.hasUI) console.error(`${text} There is no one to ask, so it was left alone.`);
      else if (kind === "confirm" && (await ctx.ui.confirm("Export the plan", text))) ({ kind, text } = run(true));

      if (kind === "panel") await (await import("./panel.ts")).showPanel(ctx, link, screen);
      else if (kind !== "confirm") link.tell(ctx, text, kind);
    },
  });

  pi.on("session_start", (_event, ctx) => {
    const project = ctx.isProjectTrusted() ? join(ctx.cwd, CONFIG_DIR_NAME, "todo", "settings.json") : undefined;
    const settings = JSON.parse(session.configure(join(getAgentDir(), "todo", "settings.json"), project));
    screen.mount(ctx, settings.widgetPlacement);
    if (settings.collapseKey !== "off" && settings.widgetPlacement !== "off") {
      pi.registerShortcut(settings.collapseKey, {
        description: "Fold or unfold the todo list",
        handler: () => screen.redraw(() => session.toggleFold()),
      });
    }
    link.open(ctx);
  });
  pi.on("session_tree", (_event, ctx) => link.open(ctx));

  pi.on("before_agent_start", () => screen.redraw(() => session.promptStarted()));

  // Unlike `context`, this event leaves the system messages where they are, and so the provider's cache.
  pi.on("context_with_system", ({ messages }, ctx) => link.withNotes(ctx, messages));

  const stopListening = pi.events.on("todo:request", (event) => link.answer(event));
  pi.on("session_shutdown", () => {
    stopListening();
    screen.unmount();
  });
}
