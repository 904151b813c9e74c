// `/todos` over RPC, events for other extensions, and the modes that draw nothing.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { todo } from "./support/model.mjs";
import { print, ROOT, resume, startRpc } from "./support/pi.mjs";
import { done, SET, shown } from "./support/plans.mjs";

test("an edit before the first exchange says that it is not saved yet, and then is", async (t) => {
  const pi = await startRpc(t);
  assert.match(await pi.command("/todos add Dig"), /^Added #1 Dig\. .*\/todos carry/);
  await pi.prompt();
  assert.equal(await pi.command("/todos start 1"), "Started #1 Dig.");
  assert.match(await pi.command("/todos strat 1"), /Did you mean \/todos start\?/);
  await pi.command("/todos undo");
  await pi.stop();
  assert.equal(await shown(await resume(t, pi)), "○ Dig");
});

test("a careless set is told to the person, and restored after a restart", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET, todo({ action: "set", tasks: ["Other"] })]);
  assert.deepEqual(pi.notices(), ["The model dropped 3 open tasks. /todos restore brings that plan back."]);
  await pi.stop();
  const again = await resume(t, pi);
  await again.command("/todos restore");
  assert.equal(await shown(again), "▶ Dig, ○ Plant, ○ Water");
});

test("a plan moves to another session through Markdown, and no file is overwritten unasked", async (t) => {
  const pi = await startRpc(t, { files: { "work/TODO.md": "mine" } });
  await pi.prompt([SET, todo({ subject: "<b>*Rake*</b>", blockedBy: [1] })]);
  await pi.command("/todos export", /Leave/);
  assert.equal(fs.readFileSync(pi.at("work/TODO.md"), "utf8"), "mine");
  await pi.command("/todos export", /Replace/);
  await pi.send({ type: "new_session" });
  await pi.command("/todos import TODO.md");
  assert.equal(await shown(pi), "▶ Dig, ○ Plant, ○ Water, ○ <b>*Rake*</b> · blocked by #1");
});

test("the example extension hears of changes and makes calls", async (t) => {
  const pi = await startRpc(t, { extensions: [ROOT, path.join(ROOT, "examples/follow-up.ts")] });
  await pi.prompt([SET]);
  assert.equal(await pi.command("/later Rake"), "Added to Later:\n#4 Rake");
  assert.match(await pi.command("/later Rake"), /^Error: There is already #4/);
  await pi.prompt([done(1)]);
  const statuses = pi.events.flatMap((event) => event.statusText ?? []);
  assert.deepEqual(statuses, ["0/3 Dig", "0/4 Dig", "1/4"]);
  assert.match(JSON.stringify(pi.requests.at(-1)), /Another extension edited the plan: Added #4/);
});

test("a project's settings count only where Pi trusts it, and a fault is named", async (t) => {
  const files = { "work/.pi/todo/settings.json": { widgetPlacement: "off", colour: 1 } };
  for (const [flag, rows, warnings] of [
    ["--approve", 0, /settings\.json: "colour" is not a setting/],
    ["--no-approve", 4, /^$/],
  ]) {
    const pi = await startRpc(t, { files, args: [flag] });
    await pi.prompt([SET]);
    assert.equal(pi.widget().length, rows);
    assert.match(pi.notices().join("\n"), warnings);
  }
});

test("pi -p draws nothing and exits by itself", async () => {
  const { code, stdout, stderr } = await print(["Go."], [SET, "Planned."]);
  assert.deepEqual([code, stdout, stderr], [0, "Planned.\n", ""]);
});
