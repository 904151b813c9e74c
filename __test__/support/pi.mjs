// Runs the real Pi against the scripted model, in a scratch folder.
import { execFile, spawn } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { serveModel } from "./model.mjs";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url)).replace(/[\\/]$/, "");
export const fixture = (...parts) => path.join(ROOT, "__test__", "fixtures", ...parts);

/** `PI_COMMAND`, a JSON array, puts another Pi under test. */
export const PI = JSON.parse(process.env.PI_COMMAND ?? "null") ?? [
  process.execPath,
  path.join(ROOT, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js"),
];

if (Number(process.versions.node.split(".")[0]) < 22) {
  throw new Error("Pi needs Node 22.19 or later. Run this through npm, after an install that allowed scripts.");
}

const scratchRoot = fs.mkdtempSync(path.join(os.tmpdir(), "pi-todo-"));
process.on("exit", () => fs.rmSync(scratchRoot, { recursive: true, force: true, maxRetries: 3 }));
export const scratch = () => fs.mkdtempSync(path.join(scratchRoot, "run-"));

export async function until(check, describe = () => String(check)) {
  for (const end = Date.now() + Number(process.env.PATIENCE_MS ?? 60_000); Date.now() < end; await sleep(15)) {
    const value = check();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${describe()}`);
}

export const readEntries = (file) =>
  fs
    .readFileSync(file, "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/**
 * The folders, the model and the command line of one run.
 * `files` maps "agent/…" and "work/…" to text or JSON. `dir` reuses an earlier run's folder; add "-c" to resume it.
 */
export async function prepare({
  extensions = [ROOT],
  args = [],
  settings = {},
  files = {},
  env,
  dir = scratch(),
  ownSessionDir = true,
} = {}) {
  const model = await serveModel();
  const at = (...parts) => path.join(dir, ...parts);
  for (const name of ["work", "sessions", "tmp"]) fs.mkdirSync(at(name), { recursive: true });
  const saved = fs.existsSync(at("agent/settings.json")) && JSON.parse(fs.readFileSync(at("agent/settings.json")));
  const all = {
    "agent/models.json": { providers: { scripted: model.provider } },
    "agent/settings.json": { quietStartup: true, ...saved, ...settings },
    ...files,
  };
  for (const [name, value] of Object.entries(all)) {
    fs.mkdirSync(path.dirname(at(name)), { recursive: true });
    fs.writeFileSync(at(name), typeof value === "string" || Buffer.isBuffer(value) ? value : JSON.stringify(value));
  }
  const modified = (file) => fs.statSync(file).mtimeMs;
  const loads = extensions.flatMap((extension) => ["-e", extension]);
  const sessionDir = ownSessionDir ? ["--session-dir", at("sessions")] : [];
  const home = { HOME: dir, TMPDIR: at("tmp"), PI_CODING_AGENT_DIR: at("agent") };
  return {
    dir,
    at,
    model,
    requests: model.requests,
    argv: [...PI, "--model", "scripted/model", ...sessionDir, ...loads, ...args],
    options: { cwd: at("work"), env: { PATH: process.env.PATH, LANG: "C.UTF-8", PI_OFFLINE: "1", ...home, ...env } },
    /** The session file that was written last. */
    sessionFile() {
      const files = fs.readdirSync(at("sessions")).map((name) => at("sessions", name));
      return files.sort((a, b) => modified(a) - modified(b)).at(-1);
    },
    entries() {
      return this.sessionFile() ? readEntries(this.sessionFile()) : [];
    },
    /** The saved results of a tool, each with its `text`. */
    results(tool = "todo") {
      const messages = this.entries().map((entry) => entry.message);
      const results = messages.filter((message) => message?.role === "toolResult" && message.toolName === tool);
      return results.map((result) => ({ ...result, text: result.content.map((part) => part.text).join("\n") }));
    },
  };
}

async function responseTo(dialog, answer) {
  if (typeof answer === "boolean") return { confirmed: answer };
  if (answer instanceof RegExp) return { value: dialog.options.find((option) => answer.test(option)) };
  return { value: await answer(dialog) };
}

/** `pi -p` with `prompts` as its arguments, while the model plays `turns`. Resolves when Pi has exited. */
export async function print(prompts, turns = [], options = {}) {
  const run = await prepare({ ...options, args: [...(options.args ?? []), "-p", ...prompts] });
  run.model.script.push(...turns);
  const exit = await new Promise((resolve) => {
    const onExit = (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr });
    execFile(run.argv[0], run.argv.slice(1), { ...run.options, timeout: 60_000 }, onExit).stdin.end();
  });
  run.model.close();
  return Object.assign(run, exit);
}

/** Pi in RPC mode. It is stopped when the test `t` ends. */
export async function startRpc(t, options) {
  const run = await prepare(options);
  const child = spawn(run.argv[0], [...run.argv.slice(1), "--mode", "rpc"], run.options);
  const events = [];
  let unfinished = "";
  let stderr = "";
  let closed = false;
  child.on("close", () => (closed = true));
  child.stdin.on("error", () => {}); // `event` reports an early exit
  child.stderr.on("data", (data) => (stderr += data));
  child.stdout.setEncoding("utf8").on("data", (data) => {
    const records = (unfinished + data).split("\n"); // not readline, which also splits at U+2028
    unfinished = records.pop();
    for (const record of records) events.push(JSON.parse(record));
  });

  const requestsOf = (method, from = 0) => events.slice(from).filter((event) => event.method === method);
  const pi = Object.assign(run, {
    events,
    write: (record) => child.stdin.write(`${JSON.stringify(record)}\n`),
    event: (matches, from = 0) =>
      until(() => {
        const found = events.slice(from).find(matches);
        if (!found && closed) throw new Error(`Pi exited (${child.exitCode ?? child.signalCode}): ${stderr}`);
        return found;
      }),
    async send(command, id = crypto.randomUUID()) {
      pi.write({ id, ...command });
      const response = await pi.event((event) => event.type === "response" && event.id === id);
      if (!response.success) throw new Error(response.error);
      return response.data;
    },
    /** Sends a message, plays `turns`, and resolves when the run is over. */
    async prompt(turns = [], message = "Go on.") {
      const from = events.length;
      run.model.script.push(...turns);
      await pi.send({ type: "prompt", message });
      await pi.event((event) => event.type === "agent_settled", from);
    },
    /**
     * Runs a slash command, and resolves to what it told the person. Each of `answers` is for one dialog: a boolean
     * to confirm, a pattern to choose an option, or a function of the dialog that gives the text.
     */
    async command(line, ...answers) {
      const from = events.length;
      const sent = pi.send({ type: "prompt", message: line });
      let seen = from;
      for (const answer of answers) {
        const dialog = await pi.event((event) => /^(confirm|select|editor)$/.test(event.method), seen);
        seen = events.indexOf(dialog) + 1;
        pi.write({ type: "extension_ui_response", id: dialog.id, ...(await responseTo(dialog, answer)) });
      }
      await sent;
      return pi.notices(from).join("\n");
    },
    notices: (from) => requestsOf("notify", from).map((event) => event.message),
    widget: () => requestsOf("setWidget").at(-1)?.widgetLines ?? [],
    async stop(signal) {
      if (signal) child.kill(signal);
      else child.stdin.end();
      await until(() => closed);
      run.model.close();
    },
  });
  t.after(() => pi.stop("SIGKILL"));
  await pi.send({ type: "get_state" });
  return pi;
}

/** Starts Pi again on the session that `pi` wrote last. */
export const resume = (t, pi) => startRpc(t, { dir: pi.dir, args: ["-c"] });
