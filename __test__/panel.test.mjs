// The /todos panel and completion, driven by keys in the real TUI.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { todo } from "./support/model.mjs";
import { done, numbered, outline, SET } from "./support/plans.mjs";
import { SPEC_KIT_PATH, specKitFile } from "./support/spec-kit.mjs";
import { KEYS, startTui } from "./support/tui.mjs";

test("every key makes its edit, and the edits are there after resume", async (t) => {
  const pi = await startTui(t);
  await pi.prompt([SET, todo({ id: 2, description: "Two rows", blockedBy: [1] })]);
  await pi.type("/todos");
  await pi.sees(/→ ▶ #1 Dig(.*\n)+ +Blocks: ○ #2 Plant/);
  await pi.press("d", KEYS.down);
  await pi.sees(/Depends on: ✓ #1 Dig\n +Two rows/);
  await pi.press("s", "r", KEYS.ctrlU, "種をまく", KEYS.enter, "j", "c", "o", "x", "u", "a", "Rake", KEYS.enter, "c");
  await pi.press("r", "never mind", KEYS.escape, KEYS.escape);
  await pi.seesNo(/↑↓ select/);
  assert.deepEqual(outline(pi.entries()), [
    "Dig / completed",
    "種をまく / in_progress",
    "Water / pending",
    "Rake / cancelled",
  ]);
  await pi.stop();
  await (await startTui(t, { dir: pi.dir, args: ["-c"] })).sees(/Todos \(1\/3\).*\n.*Dig\n +○ #2 種をまく · paused/);
});

test("it follows the plan and takes edits while the agent runs", async (t) => {
  const pi = await startTui(t);
  const gates = [Promise.withResolvers(), Promise.withResolvers()];
  pi.model.script.push(SET, ...gates.map((gate) => () => gate.promise));
  await pi.type("Go.");
  await pi.sees(/Todos \(0\/3\)/);
  await pi.type("/todos");
  await pi.press(KEYS.end, "c");
  gates[0].resolve(done(1));
  await pi.sees(/✓ #1 Dig\n.*\n → × #3 Water/);
  await pi.press(KEYS.escape);
  gates[1].resolve("All went well.");
  await pi.sees(/All went well/);
  assert.match(JSON.stringify(pi.requests.at(-1)), /The user edited the plan: Cancelled #3/);
});

test("it scrolls through 1,000 tasks and a long description, in a short terminal too", async (t) => {
  const pi = await startTui(t, { rows: 30 });
  await pi.prompt([
    todo({ tasks: numbered(1000), transitions: [{ id: 1000, description: numbered(60, "Line").join("\n") }] }),
  ]);
  await pi.type("/todos");
  await pi.press(KEYS.pageDown, KEYS.pageDown, KEYS.up);
  await pi.sees(/28 of 1000(.*\n)+ → ○ #28 Task 28/);
  await pi.press(KEYS.end, KEYS.enter, KEYS.end);
  await pi.sees(/Line 60/);
  await pi.press(KEYS.escape);
  await pi.resize(60, 10);
  await pi.sees(/→ ○ #1000 Task 1000/);
});

test("verbs and ids complete", async (t) => {
  const pi = await startTui(t);
  await pi.prompt([SET]);
  await pi.press(..."/todos ca");
  await pi.sees(/cancel ID… +Cancel tasks/);
  await pi.press(KEYS.tab, ..." wa");
  await pi.sees(/#3 +Water\n/);
  await pi.press(KEYS.tab, KEYS.enter);
  await pi.sees(/Cancelled #3 Water/);
});

test("it moves tasks across phases, adds at the cursor, sets waiting and sets a check", async (t) => {
  const pi = await startTui(t);
  const phases = [
    { name: "Prep", tasks: ["Dig", "Rake"] },
    { name: "Plant", tasks: ["Sow"] },
  ];
  await pi.prompt([todo({ phases })]);
  await pi.type("/todos ");
  await pi.press("a", "Weed", KEYS.enter, "J", "J", "w", "No gloves", KEYS.enter, "t", "make weed", KEYS.enter);
  await pi.sees(/→ ◊ #4 Weed · No gloves(.*\n)+.*make weed/);
  await pi.press(KEYS.end, "K");
  assert.deepEqual(outline(pi.entries()), [
    "Prep / Dig / pending",
    "Prep / Rake / pending",
    "Plant / Sow / pending",
    "Plant / Weed / waiting",
  ]);
});

test("it takes clicks and the wheel", async (t) => {
  const pi = await startTui(t, { args: ["--tui-mode", "fullscreen"] });
  await pi.prompt([todo({ tasks: numbered(100) })]);
  await pi.type("/todos");
  const row = (await pi.sees(/→ ○ #1 /)).split("\n").findIndex((line) => line.includes("#7 Task")) + 1;
  await pi.press(`\x1b[<0;12;${row}M`, `\x1b[<0;12;${row}m`);
  await pi.sees(/→ ○ #7 /);
  await pi.press(...Array(40).fill(`\x1b[<65;12;${row}M`));
  await pi.seesNo(/#7 Task/);
});

/** A terminal of 80×24, with the panel open on a followed file. */
async function startOnFile(t) {
  const pi = await startTui(t, { cols: 80, rows: 24, files: { [`work/${SPEC_KIT_PATH}`]: specKitFile() } });
  await pi.type(`/todos import ${SPEC_KIT_PATH}`);
  await pi.type("/todos");
  await pi.sees(/\/ search(.*\n)+.*>\/< nest\/unnest +R run task +P run phase/);
  return pi;
}

test("a search edits nothing, and tasks are nested and taken out again", async (t) => {
  const pi = await startOnFile(t);
  await pi.press(..."/T039 dates");
  await pi.sees(/→ ○ #39 T039(.*\n)+ Match 1 of 1/);
  await pi.press(KEYS.enter, ">");
  await pi.sees(/\n {9}○ #38 .*\n {7}→ ○ #39 /);
  await pi.press("<", "<");
  await pi.sees(/○ #40 .* · optional\n {3}→ ○ #39 /);
  await pi.press(..."/query", KEYS.enter, "n", "n", "N");
  await pi.sees(/Todos \(4\/90\)(.*\n)+ +→ ○ #18 (.*\n)+ Match 2 of 8/);
  assert.equal(fs.readFileSync(pi.at("work", SPEC_KIT_PATH), "utf8"), specKitFile());
});

test("R and P run the selected task or its phase, and the run is driven to its end", async (t) => {
  const pi = await startOnFile(t);
  pi.model.script.push("Shall I?", done(5), "Done.");
  await pi.press("R");
  await pi.sees(/> T005/);
  await pi.press(KEYS.enter);
  await pi.sees(/The run of T005 succeeded/);

  const held = Promise.withResolvers();
  t.after(() => held.resolve("Too late."));
  pi.model.script.push(() => held.promise);
  await pi.type("/todos");
  await pi.press("P", KEYS.enter);
  await pi.sees(/running Phase 2: 0 done, 5 left/);
  await pi.press(KEYS.escape);
  await pi.sees(/To go on: \/todos run Phase 2/);
});
