// The /todos panel and completion, driven by keys in the real TUI.
import assert from "node:assert/strict";
import { test } from "node:test";
import { todo } from "./support/model.mjs";
import { done, numbered, outline, SET } from "./support/plans.mjs";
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
  await pi.seesNo(/↑↓ move/);
  assert.deepEqual(outline(pi.entries()), [
    "Dig / completed",
    "種をまく / in_progress",
    "Water / pending",
    "Rake / cancelled",
  ]);
  await pi.stop();
  await (await startTui(t, { dir: pi.dir, args: ["-c"] })).sees(/Todos \(1\/3\).*\n.*Dig\n +▶ #2 種をまく/);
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
  await pi.sees(/20 of 1000(.*\n)+ → ○ #20 Task 20/);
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
