// Plays a job in the real Pi, in a scratch project. A terminal shows it live; anything else gets a few of its screens.
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startTui } from "../__test__/support/tui.mjs";
import { FILES, play } from "./job.mjs";

const { stdin, stdout } = process;
const isLive = stdin.isTTY && stdout.isTTY;
const size = isLive ? { cols: stdout.columns, rows: stdout.rows } : { cols: 90, rows: 44 };
const pi = await startTui({ after() {} }, { ...size, files: FILES, isLive });

if (isLive) {
  pi.exit.then(finish);
  await play(pi, { look() {}, pause: () => sleep(2000) });
  await pi.type("!cat TODO.md # The demo is over. Try /todos or Ctrl+O, and quit with Ctrl+D.");
} else {
  await play(pi, { look: (title) => console.log(`\n=== ${title} ===\n${pi.screen()}`) });
  await pi.stop();
  finish();
}

function finish() {
  console.log(`\n=== TODO.md ===\n${fs.readFileSync(pi.at("work/TODO.md"), "utf8")}`);
  process.exit();
}
