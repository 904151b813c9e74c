// The plan is the active branch's, whatever happens to the session.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { restore } from "../index.js";
import { call, todo } from "./support/model.mjs";
import { fixture, ROOT, readEntries, resume, startRpc } from "./support/pi.mjs";
import { done, outline, SET, shown, tasksOf, VIEW, WITH_CONTROLS } from "./support/plans.mjs";

const STARTED = "▶ Dig, ○ Plant, ○ Water";
const DUG = "✓ Dig, ○ Plant, ○ Water";

async function afterTwoPrompts(t, options) {
  const pi = await startRpc(t, { extensions: WITH_CONTROLS, ...options });
  await pi.prompt([SET]);
  const first = pi.entries().at(-1).id;
  await pi.prompt([done(1)]);
  return Object.assign(pi, { first, second: pi.entries().at(-1).id });
}

test("resume", async (t) => {
  const pi = await afterTwoPrompts(t);
  await pi.stop();
  const again = await resume(t, pi);
  assert.equal(await shown(again), DUG);
  assert.deepEqual(again.widget(), [
    "Todos (1/3) ━━━━────────  2 ready · /todos run",
    "  ✓ #1 Dig",
    "  ○ #2 Plant",
    "  ○ #3 Water",
  ]);
});

test("/tree back and forward, with the person's edits", async (t) => {
  const pi = await afterTwoPrompts(t);
  await pi.command(`/go ${pi.first}`);
  assert.equal(await shown(pi), STARTED);
  await pi.command("/todos cancel 3");
  const edited = pi.entries().at(-1).id;
  await pi.command(`/go ${pi.second}`);
  assert.equal(await shown(pi), DUG);
  await pi.command(`/go ${edited}`);
  assert.equal(await shown(pi), "▶ Dig, ○ Plant, × Water");
});

test("/clone, /fork and /new each have a plan of their own", async (t) => {
  const pi = await afterTwoPrompts(t);
  const original = pi.sessionFile();
  await pi.send({ type: "clone" });
  await pi.prompt([done(2)]);
  assert.equal(await shown(pi), "✓ Dig, ✓ Plant, ○ Water");
  const { messages } = await pi.send({ type: "get_fork_messages" });
  await pi.send({ type: "fork", entryId: messages[1].entryId });
  assert.equal(await shown(pi), STARTED);
  await pi.send({ type: "new_session" });
  assert.deepEqual([await shown(pi), pi.widget()], ["", []]);
  await pi.send({ type: "switch_session", sessionPath: original });
  assert.equal(await shown(pi), DUG);
});

test("/reload and compaction", async (t) => {
  const pi = await afterTwoPrompts(t, { settings: { compaction: { keepRecentTokens: 1 } } });
  await pi.send({ type: "compact" });
  await pi.command("/reload-all");
  assert.equal(await shown(pi), DUG);
});

test("a parallel batch runs in source order", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([[SET, done(9), done(1), todo({ action: "create", subject: "Rake", blockedBy: [3] }), VIEW]]);
  assert.match(pi.results().at(-1).text, /#1 \[completed\] Dig.*#4 \[pending\] Rake \(blocked by #3\)/s);
  assert.equal(outline(pi.entries()).length, 4);
});

test("calls from codemode and from another tool", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_CONTROLS, args: ["--tools", "todo,relay,codemode"] });
  const code = `await tools.todo(${JSON.stringify(SET.args)}); return (await tools.todo({ action: "get", id: "#2" })).tasks[0].subject;`;
  await pi.prompt([call("codemode", { code }), call("relay", done(1).args)]);
  assert.match(pi.results("codemode")[0].text, /Plant/);
  await pi.stop();
  assert.equal(await shown(await resume(t, pi)), DUG);
});

test("another extension replaces the details", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_CONTROLS });
  await pi.command("/replace-details");
  await pi.prompt([SET, done(1)]);
  assert.equal(pi.results()[1].details.mine, true);
  await pi.stop();
  assert.equal(await shown(await resume(t, pi)), DUG);
});

test("a kill in the middle of a batch", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_CONTROLS });
  await assert.rejects(pi.prompt([SET, [done(1), call("die")]]), /SIGKILL/);
  const again = await resume(t, pi);
  assert.equal(await shown(again), DUG);
  await again.prompt();
  assert.match(JSON.stringify(again.requests[0].messages.at(-1)), /Your plan, 1\/3 done/);
});

test("a failed append fails the call and changes nothing", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_CONTROLS });
  await pi.prompt([SET, call("relay-unsaved", done(1).args)]);
  assert.match(pi.results("relay-unsaved")[0].text, /Error: The change could not be saved.*EISDIR/);
  assert.equal(await shown(pi), STARTED);
  await pi.prompt([done(1)]);
  await pi.stop();
  assert.equal(await shown(await resume(t, pi)), DUG);
});

test("a child session in the same process keeps to its own plan", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_CONTROLS });
  await pi.prompt([SET, call("child", { extension: ROOT }), todo({ subject: "Child's task" }), VIEW, "Child done."]);
  assert.equal(pi.results("child")[0].text, "0/1 done\n#1 [pending] Child's task");
  assert.equal(await shown(pi), STARTED);
  assert.doesNotMatch(JSON.stringify(pi.events.filter((event) => event.method === "setWidget")), /Child/);
});

test("a damaged entry and a newer one are told once, and the next write is a checkpoint", async (t) => {
  const pi = await afterTwoPrompts(t);
  await pi.prompt([done(2)]);
  await pi.stop();
  const text = fs.readFileSync(pi.sessionFile(), "utf8");
  const broken = text
    .replace(/("at":\d+,"done":)\[1\]/, '$1["?"]')
    .replace(/"v":3(,"era":1,"at":\d+,"done":\[2)/, '"v":4$1');
  fs.writeFileSync(pi.sessionFile(), broken);
  const again = await resume(t, pi);
  await again.prompt([done(3)]);
  assert.match(again.notices().join("\n"), /^[^\n]*damaged[^\n]*\n[^\n]*format 4[^\n]*$/);
  assert.equal(await shown(again), "▶ Dig, ○ Plant, ✓ Water");
  assert.deepEqual(restore(again.entries()).warnings, []);
});

const PEERS = ["pi9-todo-0.1.0", "pi9-todo-0.3.7", "rpiv-todo-2.11.0"];
for (const name of [...PEERS, "format-1", "format-2", "format-2-files", "format-3"]) {
  test(`the session ${name} goes on`, async (t) => {
    const file = fixture("sessions", `${name}.jsonl`);
    const before = tasksOf(restore(readEntries(file)));
    const files = { "sessions/old.jsonl": fs.readFileSync(file) };
    const pi = await startRpc(t, { files, args: ["--session", "../sessions/old.jsonl"] });
    assert.match(pi.widget()[0], /^Todos \(\d/);
    await pi.prompt([todo({ action: "add", phases: [{ name: "Next", tasks: ["Ship it"] }] })]);
    const after = tasksOf(restore(pi.entries()));
    assert.deepEqual([after.pop().subject, after], ["Ship it", before]);
  });
}

/** Opens a saved session, with the task file that belongs to it. */
async function openWithFile(t, name) {
  const [session, text] = ["jsonl", "md"].map((type) =>
    fs.readFileSync(fixture("sessions", `${name}.${type}`), "utf8"),
  );
  const files = { "sessions/old.jsonl": session, "work/tasks.md": text };
  const pi = await startRpc(t, { files, args: ["--tools", "todo,bash", "--session", "../sessions/old.jsonl"] });
  return { pi, text, read: () => fs.readFileSync(pi.at("work/tasks.md"), "utf8") };
}

test("a session of format 2 ticks its file only once that is imported again", async (t) => {
  const { pi, text, read } = await openWithFile(t, "format-2-files");
  await pi.prompt([done(10)]);
  assert.equal(read(), text);
  await pi.command("/todos import --checks tasks.md");
  assert.equal(read(), text.replace("[ ] Write tests", "[x] Write tests").replace("[ ] 6.", "[x] 6."));
});

test("a session of format 3 follows its file, and keeps its checks", async (t) => {
  const { pi, text, read } = await openWithFile(t, "format-3");
  await pi.prompt([done(3), done(5)]);
  assert.match(pi.results().at(-2).text, /Check passed.*test -f tasks.md/s);
  assert.ok(pi.results().at(-1).isError);
  assert.equal(read(), text.replace("[ ] 1.2", "[x] 1.2"));
});

test("a plan that was reshaped comes back in its order", async (t) => {
  const first = await startRpc(t);
  const phases = [
    { name: "Prep", tasks: ["Dig", "Rake"] },
    { name: "Plant", tasks: ["Sow"] },
  ];
  await first.prompt([
    todo({ action: "set", phases }),
    todo({ action: "create", subject: "Mark out", before: 1 }),
    todo({ action: "update", id: 2, phase: "Plant" }),
    todo({ action: "transition", done: [4], note: "Two by three metres" }),
  ]);
  await first.stop();
  const pi = await resume(t, first);
  assert.match(pi.widget().join("\n"), /Prep 1\/2\n.*#4 Mark out.*\n.*#1 Dig\n +Plant 0\/2/);
  await pi.prompt([VIEW]);
  assert.match(pi.results().at(-1).text, /Prep.*#4 \[completed\] Mark out \(has note\).*#1 .*Plant.*#3 .*#2 /s);
});

for (const [name, keep] of [
  ["its parent can be read", (line) => line.slice(0, -20)],
  ["nothing of it can be read", (line) => line.slice(0, 9)],
]) {
  test(`a cut line of chat loses no plan when ${name}`, async (t) => {
    const first = await afterTwoPrompts(t);
    await first.prompt();
    await first.stop();
    const lines = fs.readFileSync(first.sessionFile(), "utf8").split("\n");
    const cut = lines.findLastIndex((line) => line.includes('"role":"user"'));
    fs.writeFileSync(first.sessionFile(), lines.with(cut, keep(lines[cut])).join("\n"));

    const pi = await resume(t, first);
    assert.match(pi.notices().join("\n"), /^[^\n]*(cut|damaged)[^\n]*$/);
    assert.equal(await shown(pi), DUG);
    await pi.stop();
    const again = await resume(t, pi);
    assert.deepEqual([again.notices(), await shown(again)], [[], DUG]);
  });
}
