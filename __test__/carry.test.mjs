// A plan outlives its session.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { restore } from "../index.js";
import { todo } from "./support/model.mjs";
import { fixture, print, startRpc } from "./support/pi.mjs";
import { done, SET, shown, taskIn } from "./support/plans.mjs";
import { memos } from "./support/requests.mjs";
import { KEYS, startTui } from "./support/tui.mjs";

const newSession = (pi) => pi.send({ type: "new_session" });
const copies = (pi) => fs.globSync("agent/todo/**/*.jsonl", { cwd: pi.dir });

test("after /new one line points to the plan, which comes over whole and can be sent back", async (t) => {
  const pi = await startRpc(t);
  const reshape = todo({ done: [1], note: "Deep", transitions: [{ id: 3, before: 2, check: "test -f can" }] });
  await pi.prompt([SET, reshape]);
  const [source, plan] = [pi.sessionFile(), restore(pi.entries()).toJSON()];
  const bytes = fs.readFileSync(source);
  await newSession(pi);
  assert.deepEqual(pi.notices(), ["The last session left 2 open tasks. /todos carry brings its plan here."]);
  assert.deepEqual(pi.widget(), []);

  assert.match(await pi.command("/todos carry"), /1\/3 done.*test -f can/s);
  assert.match(await pi.command("/todos carry"), /This session has 2 open tasks/);
  await pi.command("/todos undo");
  assert.equal(await shown(pi), "");
  await pi.command("/todos carry");
  await pi.prompt();
  assert.match(memos(pi.requests.at(-1)).join(), /#3 "Water"\n#2 "Plant"/);
  assert.deepEqual([restore(pi.entries()).toJSON(), fs.readFileSync(source)], [plan, bytes]);
});

test("the person chooses among plans, each offered from where it went, and bad files are counted", async (t) => {
  const foreign = `${JSON.stringify({ type: "session", version: 3, id: "x", cwd: "/elsewhere" })}\n`;
  const pi = await startRpc(t, { files: { "sessions/junk.jsonl": "junk\n", "sessions/foreign.jsonl": foreign } });
  await pi.prompt([SET]);
  await newSession(pi);
  await pi.command("/todos carry");
  await pi.prompt([done(1)]);
  await newSession(pi);
  await pi.prompt([todo({ tasks: ["Paint"] })]);
  await newSession(pi);
  await pi.command("/todos carry", ({ title, options }) => {
    assert.match(title, /Passed over 1 file/);
    assert.match(options.join("\n"), /^.*0\/1 done.*Paint\n.*1\/3 done.*Plant$/);
    return options[1];
  });
  assert.equal(await shown(pi), "✓ Dig, ○ Plant, ○ Water");
});

test("tasks typed before the first exchange outlive a quit, and their copy goes once they are saved", async (t) => {
  const first = await startRpc(t);
  await first.command("/todos add Dig");
  await first.stop();
  assert.deepEqual([first.sessionFile(), copies(first).length], [undefined, 1]);
  const pi = await startRpc(t, { dir: first.dir });
  assert.equal(await shown(pi), "");
  await pi.command("/todos carry");
  await pi.prompt();
  assert.deepEqual([taskIn(pi, 1).subject, copies(pi)], ["Dig", []]);
});

test("with no one to ask the newest plan comes, and --no-session writes nothing", async () => {
  const { dir } = await print(["Plan."], [SET]);
  await print(["Plan."], [todo({ tasks: ["Paint"] })], { dir });
  assert.equal(taskIn(await print(["/todos carry", "Go."], [], { dir }), 1).subject, "Paint");
  const unsaved = await print(["/todos add Dig"], [], { args: ["--no-session"] });
  assert.deepEqual([unsaved.code, unsaved.sessionFile(), copies(unsaved)], [0, undefined, []]);
});

test("a carried plan that is finished before the first exchange is not offered again", async () => {
  const { dir } = await print(["Plan."], [SET]);
  assert.equal((await print(["/todos carry", "/todos done 1-3"], [], { dir })).code, 0);
  assert.match((await print(["/todos carry"], [], { dir })).stderr, /No other session/);
});

test("a carried plan that the model lays out again is not offered from its source", async () => {
  const { dir } = await print(["Plan."], [SET]);
  await print(["/todos carry", "Go."], [todo({ action: "set", tasks: ["Dig", "Rake"], done: [1, 2] })], { dir });
  assert.match((await print(["/todos carry"], [], { dir })).stderr, /No other session/);
});

const clone = (pi) => pi.send({ type: "clone" });

test("a plan that was finished in a clone is offered neither there nor elsewhere, until its source changes", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET]);
  const source = pi.sessionFile();
  await clone(pi);
  await pi.prompt([done(1, 2, 3)]);
  assert.match(await pi.command("/todos carry"), /No other session/);
  await newSession(pi);
  assert.match(await pi.command("/todos carry"), /No other session/);

  await pi.send({ type: "switch_session", sessionPath: source });
  await pi.prompt([done(1)]);
  await newSession(pi);
  assert.match(await pi.command("/todos carry"), /1\/3 done/);
});

test("an idle clone's plan is offered once, and not after it was finished in the source", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET]);
  const source = pi.sessionFile();
  await clone(pi);
  await pi.prompt();
  await newSession(pi);
  assert.match(await pi.command("/todos carry"), /^Carried over.*0\/3 done/);
  await pi.command("/todos undo");

  await pi.send({ type: "switch_session", sessionPath: source });
  await pi.prompt([done(1, 2, 3)]);
  await newSession(pi);
  assert.match(await pi.command("/todos carry"), /No other session/);
});

test("a plan that the person cleared in a clone is still offered from its source", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET]);
  await clone(pi);
  await pi.prompt();
  await pi.command("/todos clear");
  assert.match(await pi.command("/todos carry"), /^Carried over.*0\/3 done/);
});

test("after /new no line points to a plan that has gone on elsewhere", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET]);
  const source = pi.sessionFile();
  await newSession(pi);
  await pi.command("/todos carry");
  await pi.prompt([done(1, 2, 3)]);
  await pi.send({ type: "switch_session", sessionPath: source });
  const from = pi.events.length;
  await newSession(pi);
  assert.deepEqual(pi.notices(from), []);
});

test("a followed file comes along and is synced, and a plan that was finished in its file is not offered", async () => {
  const files = { "work/tasks.md": "- [ ] Dig\n- [ ] Plant\n- [ ] Water\n" };
  const { dir, at } = await print(["/todos import tasks.md", "Go."], [], { files });
  fs.writeFileSync(at("work/tasks.md"), "- [x] Dig\n- [ ] Plant\n- [ ] Water\n");
  const second = await print(["/todos carry", "Go."], [done(2)], { dir });
  assert.match(second.stderr, /1\/3 done, 2 open tasks\. It follows tasks\.md\./);
  assert.equal(fs.readFileSync(at("work/tasks.md"), "utf8"), "- [x] Dig\n- [x] Plant\n- [ ] Water\n");
  fs.writeFileSync(at("work/tasks.md"), "- [x] Dig\n- [x] Plant\n- [x] Water\n");
  assert.match((await print(["/todos carry"], [], { dir })).stderr, /No other session/);
});

test("a plan that 0.2.0 carried on is not offered again", async () => {
  const saved = (name) => fs.readFileSync(fixture("sessions", `${name}.jsonl`));
  const source = { "sessions/format-2-files.jsonl": saved("format-2-files") };
  assert.match((await print(["/todos carry"], [], { files: source })).stderr, /^Carried over/);
  const files = { ...source, "sessions/format-2-carried.jsonl": saved("format-2-carried") };
  assert.match((await print(["/todos carry"], [], { files })).stderr, /No other session/);
});

test("in a short terminal, a long choice comes a page at a time", async (t) => {
  const pi = await startTui(t, { cols: 60, rows: 20 });
  const job = (number) => todo({ action: "set", tasks: [`Job ${number} ${"with many words ".repeat(5)}`] });
  await pi.prompt(Array.from({ length: 10 }, (_, at) => job(at + 1)));
  await pi.type("/todos restore");
  while (!/→ 9\. /.test(await pi.sees(/Bring back which.*→.*More….*select/s))) {
    await pi.press(/→ More/.test(pi.screen()) ? KEYS.enter : KEYS.down);
  }
  await pi.press(KEYS.enter);
  await pi.sees(/Brought back.*#1 Job 1 with/s);
});
