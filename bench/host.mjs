// An extension loaded by Pi's own loader, on Pi's own runner, session manager and theme. Only the terminal is absent.
import fs from "node:fs";
import path from "node:path";
import { validateToolArguments } from "@earendil-works/pi-ai";
import { ROOT, scratch } from "../__test__/support/pi.mjs";

/** The working folder of every session, and Pi's own folder too. */
export const HOME = scratch();
Object.assign(process.env, { HOME, XDG_CONFIG_HOME: HOME, PI_CODING_AGENT_DIR: HOME, COLORTERM: "truecolor" });
const pi = await import(path.join(ROOT, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/index.js"));
pi.initTheme("dark");
const theme = globalThis[Symbol.for("@earendil-works/pi-coding-agent:theme")];

export const OURS = ROOT;
export const PEER = path.join(ROOT, "node_modules/@juicesharp/rpiv-todo");
export const WIDTH = 100;

export async function load(extension) {
  const loaded = await pi.discoverAndLoadExtensions([extension], HOME, HOME);
  if (loaded.errors.length) throw new Error(JSON.stringify(loaded.errors));
  return loaded;
}

/** A session on disk, as after its first exchange. */
export function newSession(folder = scratch()) {
  const session = pi.SessionManager.create(HOME, folder);
  session.appendMessage({ role: "user", content: "Go.", timestamp: 1 });
  session.appendMessage({ role: "assistant", content: [], stopReason: "stop", timestamp: 2 });
  return session;
}

export const openSession = (file) => pi.SessionManager.open(file);

/** Starts `session` with a loaded extension. */
export async function start({ extensions, runtime }, session = newSession()) {
  const runner = new pi.ExtensionRunner(extensions, runtime, HOME, session, {});
  const appendEntry = (type, data) => session.appendCustomEntry(type, data);
  runner.bindCore(
    {
      appendEntry,
      getSettings: () => ({}),
      getActiveTools: () => ["todo", "bash"],
      getAllTools: () => [{ name: "bash", sourceInfo: { source: "builtin" } }],
      setActiveTools() {},
      refreshTools() {},
    },
    { isProjectTrusted: () => false },
  );
  runner.onError((error) => {
    throw new Error(JSON.stringify(error));
  });
  const tui = { terminal: { rows: 50, columns: WIDTH }, requestRender() {} };
  const keybindings = { getKeys: () => ["key"], matches: () => false };
  const host = { session, runner, theme, tool: runner.getToolDefinition("todo") };
  const ui = {
    theme,
    getToolsExpanded: () => false,
    setWidget: (_key, factory) => (host.widget = factory?.(tui, theme)),
    notify: (text) => (host.notice = text),
    select: async (_title, options) => {
      host.options = options;
    },
    editor: async (_title, text) => `${text}- [ ] One more\n`,
    custom: async (factory) => (host.panel = factory(tui, theme, keybindings, () => {})),
  };
  runner.setUIContext(ui, "tui");
  await runner.emit({ type: "session_start", reason: "startup" });

  // A check's command is not what is measured, so it passes at once.
  const executeTool = async () => ({ isError: false, result: { content: [], structuredContent: { exit_code: 0 } } });
  const toolContext = () => Object.assign(runner.createContext(), { executeTool });

  return Object.assign(host, {
    /** The steps of Pi's agent loop for one call, from raw arguments to the saved result. */
    async call(raw) {
      const { tool } = host;
      const id = `toolu_${crypto.randomUUID().slice(0, 24)}`;
      const args = validateToolArguments(tool, { id, name: "todo", arguments: tool.prepareArguments?.(raw) ?? raw });
      const shared = { toolCallId: id, toolName: "todo", isError: false };
      if (runner.hasHandlers("tool_call")) await runner.emitToolCall({ type: "tool_call", input: args, ...shared });
      const result = await tool.execute(id, args, undefined, undefined, toolContext());
      if (runner.hasHandlers("tool_result")) {
        await runner.emitToolResult({ type: "tool_result", input: args, ...result, ...shared });
      }
      await runner.emit({ type: "tool_execution_end", result, ...shared });
      const { content, details } = result;
      session.appendMessage({ role: "toolResult", ...shared, content, details, timestamp: Date.now() });
      if (content[0].text.startsWith("Error")) throw new Error(content[0].text);
      return content[0].text;
    },
    /** Our part of a model request. */
    request(messages = []) {
      const [handler] = extensions[0].handlers.get("context_with_system");
      return handler({ messages }, runner.createContext());
    },
    command: (line) => runner.getCommand("todos").handler(line, runner.createContext()),
    bytes: () => fs.statSync(session.getSessionFile()).size,
    stop: () => runner.emit({ type: "session_shutdown", reason: "quit" }),
  });
}
