// Opens the real Pi with the extension and a scripted model. With no terminal it prints the job's screens.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { prepare } from "../__test__/support/pi.mjs";
import { KEYS, startTui } from "../__test__/support/tui.mjs";
import { ANSWER, FIRST_HALF, PROMPT, SECOND_HALF } from "./job.mjs";

async function play() {
  const run = await prepare({ env: { TERM: process.env.TERM, COLORTERM: process.env.COLORTERM } });
  const hint = "\n\n(Demo: try /todos, Ctrl+O and Alt+T. Any answer plays the rest, and Ctrl+D quits.)";
  const turns = [...FIRST_HALF.slice(0, -1), FIRST_HALF.at(-1) + hint, ...SECOND_HALF];
  run.model.script.push(...turns.map((turn) => () => sleep(1500, turn)));
  await once(spawn(run.argv[0], [...run.argv.slice(1), PROMPT], { ...run.options, stdio: "inherit" }), "exit");
  run.model.close();
}

async function print() {
  const pi = await startTui({ after() {} }, { cols: 90, rows: 36 });
  const show = (title) => console.log(`\n=== ${title} ===\n${pi.screen()}`);
  await pi.prompt(FIRST_HALF, PROMPT);
  show("Halfway through the job");
  await pi.type("/todos");
  show("The /todos panel");
  await pi.press(KEYS.escape);
  await pi.prompt(SECOND_HALF, ANSWER);
  show("The finished list");
  await pi.stop();
}

await (process.stdin.isTTY && process.stdout.isTTY ? play() : print());
