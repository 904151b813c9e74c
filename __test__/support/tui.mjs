// Runs Pi's real TUI in a pseudo-terminal, and reads its screen through a terminal emulator.
import { setTimeout as sleep } from "node:timers/promises";
import pty from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { prepare, until } from "./pi.mjs";

export const KEYS = {
  enter: "\r",
  escape: "\x1b",
  up: "\x1b[A",
  down: "\x1b[B",
  end: "\x1b[4~", // as tmux sends it
  pageDown: "\x1b[6~",
  tab: "\t",
  ctrlG: "\x07",
  ctrlO: "\x0f",
  ctrlU: "\x15",
  altT: "\x1bt",
};

/** Pi is stopped when the test `t` ends. With `isLive`, this terminal shows Pi and sends it keys too. */
export async function startTui(t, { cols = 100, rows = 40, isLive = false, ...options } = {}) {
  const run = await prepare(options);
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true, scrollback: 5000 });
  const env = { ...run.options.env, COLORTERM: "truecolor" };
  const child = pty.spawn(run.argv[0], run.argv.slice(1), { ...run.options, env, name: "xterm-256color", cols, rows });
  let lastOutput = Date.now();
  if (isLive) {
    process.stdin.setRawMode(true).on("data", (keys) => child.write(keys));
    child.onData((data) => process.stdout.write(data));
  } else {
    terminal.onData((reply) => child.write(reply));
  }
  child.onData((data) => {
    pi.bytes += data.length;
    lastOutput = Date.now();
    terminal.write(data);
  });

  const text = (from) => {
    const buffer = terminal.buffer.active;
    const line = (_, index) =>
      buffer
        .getLine(from + index)
        .translateToString(true)
        .trimEnd();
    return Array.from({ length: buffer.length - from }, line).join("\n");
  };
  const pi = Object.assign(run, {
    terminal,
    exited: false,
    exit: new Promise((resolve) => child.onExit(resolve)).then(() => (pi.exited = true)),
    bytes: 0,
    screen: () => text(terminal.buffer.active.baseY),
    /** The screen and all that has scrolled off it. */
    history: () => text(0),
    /** Waits until the screen matches, and resolves to it. */
    async sees(pattern, shown = true) {
      const check = () => {
        if (pi.exited) throw new Error(`Pi exited:\n${pi.history()}`);
        return pattern.test(pi.screen()) === shown;
      };
      await until(check, () => `${shown ? "" : "no "}${pattern} in:\n${pi.screen()}`);
      return pi.screen();
    },
    seesNo: (pattern) => pi.sees(pattern, false),
    /** Waits until Pi has stopped drawing, or is only turning its spinner. */
    async settle(quiet = 150) {
      const start = Date.now();
      await until(() => Date.now() - Math.max(start, lastOutput) > quiet || Date.now() - start > 3 * quiet);
    },
    async press(...keys) {
      for (const key of keys) {
        child.write(key);
        await sleep(key === KEYS.escape ? 120 : 20); // a lone escape is told from a sequence by time
      }
      await pi.settle();
    },
    async type(line) {
      await pi.press(line);
      await pi.press(KEYS.enter);
    },
    /** Sends a message, plays `turns`, and resolves when the run is over. */
    async prompt(turns = [], message = "Go on.") {
      const from = run.entries().length;
      run.model.script.push(...turns);
      await pi.type(message);
      const stopped = () =>
        run
          .entries()
          .slice(from)
          .findLast((entry) => entry.message)?.message.stopReason === "stop";
      await until(() => pi.exited || (!run.model.script.length && stopped()), pi.screen);
      await pi.settle();
    },
    async resize(cols, rows) {
      terminal.resize(cols, rows);
      child.resize(cols, rows);
      await pi.settle(250);
    },
    async stop() {
      if (!pi.exited) child.kill("SIGKILL");
      await until(() => pi.exited);
      run.model.close();
    },
  });
  t.after(pi.stop);
  // The editor is drawn before extensions are bound, and their commands are known only then.
  await pi.sees(/──────/);
  await pi.settle(700);
  return pi;
}
