// `/todos run --fresh` takes finished work out of the model's context.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { bash, call, todo } from "./support/model.mjs";
import { print, resume, startRpc } from "./support/pi.mjs";
import { done, numbered } from "./support/plans.mjs";
import { APIS, serveThinkingModel } from "./support/providers.mjs";
import { assertEachExtendsTheLast, memos, textOf } from "./support/requests.mjs";
import { startTui } from "./support/tui.mjs";

const FRESH_ENTRY = "pi-todo-native:fresh";
const TOLD = /have left your context.*read again what you need/;
const TASKS = "- [ ] Dig\n- [ ] Plant\n  Two seeds to a hole.\n- [ ] Water\n  Only at dusk.\n- [ ] Weed\n";

/** Four of these, at about 11,000 tokens each, are enough for a fresh start. */
const bulky = (name) => `${name} is a line of a long file, and one of many.\n`.repeat(920);
const FILES = { "work/TODO.md": TASKS, "work/BULK": bulky("BULK"), "work/small": "A small file" };
const read = (path) => call("read", { path });
const write = (path) => call("write", { path, content: "text" });
const MUCH = Array(4).fill(read("BULK"));
const start = (...ids) => todo({ action: "transition", start: ids });
const finish = (id, note) => todo({ transitions: [{ id, status: "completed", note }] });

const holds = (request, text) => JSON.stringify(request.messages).includes(text);
const freshStarts = (pi) => pi.entries().filter((entry) => entry.customType === FRESH_ENTRY);
const callsIn = ({ messages }) => messages.flatMap((message) => message.tool_calls ?? []);
const firstFresh = (pi) => pi.requests.find((request) => TOLD.test(memos(request).join()));

function assertWellFormed(request) {
  const { messages } = request;
  const results = messages.filter((message) => message.role === "tool");
  assert.deepEqual(
    results.map((result) => result.tool_call_id),
    callsIn(request).map((made) => made.id),
  );
  assert.ok(!holds(request, "No result provided"));
  assert.doesNotMatch(messages.map((message) => message.role).join(), /tool,user|^system,assistant/);
}

/** Imports the tasks, and runs them while the model plays `turns` and then stops. */
async function run(t, turns, { flags = "--fresh", files, ...options } = {}) {
  const pi = await startRpc(t, { files: { ...FILES, ...files }, ...options });
  await pi.command("/todos import TODO.md");
  await pi.prompt(turns, `/todos run ${flags}`);
  for (const request of pi.requests) assertWellFormed(request);
  return pi;
}

test("finished work goes, and the model gets the brief, the next task, the notes and the files", async (t) => {
  const pi = await run(t, [
    ["I begin with the hole.", write("hole.txt")],
    finish(1, "The soil is clay"),
    MUCH,
    [write("seeds.txt"), call("edit", { path: "missing.txt", edits: [{ oldText: "a", newText: "b" }] })],
    [finish(2, "Beans"), read("small"), write("can.txt")],
    done(3),
    MUCH,
    done(4),
  ]);
  const [before, fresh] = pi.requests.slice(4);
  assert.equal(pi.requests.length, 9);
  assert.equal(freshStarts(pi).length, 1, "not after the last task");
  assert.ok(holds(before, "BULK") && !holds(fresh, "BULK"));
  assert.deepEqual(
    callsIn(fresh).map((made) => made.function.name),
    ["todo", "read", "write"],
  );
  assert.ok(holds(fresh, "A small file") && holds(fresh, "I begin with the hole."));
  assert.deepEqual(fresh.messages[0], before.messages[0]);

  const [spent, brief, ...others] = memos(fresh);
  assert.deepEqual(others, []);
  assert.match(spent, /Go on with the run\.$/);
  assert.match(brief, TOLD);
  assert.match(brief, /The plan follows "TODO.md"/);
  assert.match(
    brief,
    /newest first:\n#2 "Plant" Note: "Beans" Changed: "seeds.txt"\n#1 "Dig" Note: "The soil is clay" Changed: "hole.txt"\n/,
  );
  assert.equal(fresh.messages.map(textOf).join().split("Only at dusk.").length, 2, "the next task, once");

  assertEachExtendsTheLast(pi.requests.slice(0, 5));
  assertEachExtendsTheLast(pi.requests.slice(5));
  assert.equal(pi.results("read").filter((result) => result.text.includes("BULK")).length, 8);
});

test("under `pi -p` it happens again and again, and a task given before it is given again", async () => {
  const turns = [
    start(3),
    todo({ action: "update", id: 3, status: "pending" }),
    MUCH,
    done(1),
    MUCH,
    done(2),
    done(3, 4),
  ];
  const pi = await print(["/todos import TODO.md", "/todos run --fresh"], turns, { files: FILES });
  assert.equal(pi.code, 0, pi.stderr);
  assert.equal(freshStarts(pi).length, 2);
  assert.ok(!holds(pi.requests[4], "Only at dusk.") && holds(pi.requests[6], "Only at dusk."));
  assert.equal(memos(pi.requests[6]).filter((memo) => TOLD.test(memo)).length, 1);
  for (const request of pi.requests) assertWellFormed(request);
});

const NESTED = { "work/TODO.md": "- [ ] Beds\n  - [ ] Dig\n  - [ ] Rake\n- [ ] Water\n" };
const STOP = new Error("Stop here.");
const ticksByHand = call("edit", { path: "TODO.md", edits: [{ oldText: "[ ] Dig", newText: "[x] Dig" }] });

for (const [when, expected, turns, options] of [
  ["without --fresh", 0, [MUCH, done(1)], { flags: "" }],
  ["with less than 40,000 tokens to go", 0, [MUCH.slice(1), done(1)]],
  ["where the bulk has not been seen", 0, [[...MUCH, done(1)], read("small")]],
  ["without a completion", 0, [MUCH, todo({ action: "update", id: 1, status: "waiting", note: "Rain" })]],
  ["while an earlier task is in progress", 0, [start(1, 2), MUCH, done(2), read("small")]],
  ["when the run has no more to do", 0, [MUCH, done(1)], { flags: "#1 --fresh" }],
  ["when the run has reached its limit", 0, [MUCH, done(1)], { flags: "1 --fresh" }],
  ["when the completion starts the next task", 1, [start(1), MUCH, todo({ done: [1], start: [2] })]],
  ["while only a parent is in progress", 1, [start(1, 2), MUCH, done(2)], { files: NESTED }],
  ["when the model ticks the box itself", 1, [MUCH, ticksByHand]],
]) {
  test(`there is ${expected ? "a" : "no"} fresh start ${when}`, async (t) => {
    const pi = await run(t, [...turns, STOP], options);
    assert.deepEqual(
      pi.results().filter((result) => result.isError),
      [],
    );
    assert.equal(freshStarts(pi).length, expected);
    assert.equal(holds(pi.requests.at(-1), "BULK is a line"), !expected);
  });
}

test("skills, the person's words and other extensions' messages stay", async (t) => {
  const skill = (name) => `---\nname: ${name}\ndescription: How to ${name}\n---\nThe secret of ${name}.\n`;
  const files = {
    ...FILES,
    ...Object.fromEntries(["dig", "sow", "hoe"].map((name) => [`agent/skills/${name}/SKILL.md`, skill(name)])),
    "other.js": `export default (pi) => pi.on("before_agent_start", () => ({ message: { customType: "other", content: "From another" } }));`,
  };
  const pi = await startRpc(t, { files, args: ["-e", "../other.js"] });
  const loadSow = read("../agent/skills/sow/SKILL.md");
  await pi.prompt([loadSow, bash("cat ../agent/skills/hoe/SKILL.md"), "Ready."], "/skill:dig Mind the roses.");
  // This answer is empty, so nothing of the model's stands between the skill and the run's message.
  await pi.prompt([[read("small"), loadSow], read("small"), ""]);
  await pi.command("/todos import TODO.md");
  await pi.prompt([MUCH, done(1), done(2, 3, 4)], "/todos run --fresh");

  const fresh = firstFresh(pi);
  assertWellFormed(fresh);
  const text = JSON.stringify(fresh.messages);
  for (const kept of ["secret of dig", "secret of sow", "secret of hoe", "Mind the roses.", "Ready."]) {
    assert.equal(text.split(kept).length, 2, kept);
  }
  assert.ok(holds(fresh, "From another") && !holds(fresh, "A small file"));
  assertEachExtendsTheLast(pi.requests.slice(pi.requests.indexOf(fresh)));
});

test("a memo on a result that goes does not come loose", async (t) => {
  const pi = await startRpc(t, { files: FILES });
  await pi.command("/todos import TODO.md");
  const personEdits = () => {
    fs.appendFileSync(pi.at("work/TODO.md"), "- [ ] Harvest\n");
    return read("small");
  };
  await pi.prompt([personEdits, MUCH, done(1), STOP], "/todos run --fresh");
  assert.match(textOf(pi.requests[1].messages.at(-1)), /^A small file.*Harvest/s);
  assertWellFormed(firstFresh(pi));
  assert.equal(memos(firstFresh(pi)).filter((memo) => memo.includes("Harvest")).length, 1);
});

test("the model's own next task is given whole, and notes keep to 4,000 tokens, newest first", async (t) => {
  const pi = await startRpc(t, { files: FILES });
  const tasks = [...numbered(60), { subject: "Last", description: "Sweep the path." }];
  await pi.prompt([todo({ action: "set", tasks })]);
  const note = (id) => `Lesson ${id}: ${"the soil here is heavy, ".repeat(20)}`;
  const transitions = numbered(60).map((_, at) => ({ id: at + 1, status: "completed", note: note(at + 1) }));
  await pi.prompt(
    [todo({ transitions: transitions.slice(0, -1) }), MUCH, finish(60, note(60)), done(61)],
    "/todos run --fresh",
  );

  const brief = memos(firstFresh(pi)).at(-1);
  assert.match(firstFresh(pi).messages.map(textOf).join(), /Next is #61 "Last"\nIts description: "Sweep the path."/);
  const work = brief.match(/Finished tasks.*Left out: \d+ older tasks/s)[0];
  const lessons = [...work.matchAll(/Lesson (\d+)/g)].map((match) => Number(match[1]));
  assert.ok(countTokens(work) <= 4000 && lessons.length >= 10);
  assert.deepEqual(
    lessons,
    lessons.map((_, at) => 60 - at),
  );
});

test("it holds after a resume and in a fork", async (t) => {
  const pi = await run(t, [MUCH, finish(1, "Clay"), read("small"), done(2, 3, 4), "Done."]);
  await pi.stop();
  const again = await resume(t, pi);
  await again.prompt(["Yes."], "Is it done?");
  const { messages } = await again.send({ type: "get_fork_messages" });
  await again.send({ type: "fork", entryId: messages.at(-1).entryId });
  await again.prompt(["Yes."], "Is it really?");
  assert.equal(again.requests.length, 2);
  for (const request of again.requests) assertEachExtendsTheLast([firstFresh(pi), pi.requests.at(-1), request]);
});

test("it holds if Pi is killed between two of the edits", async (t) => {
  const pi = await run(t, [write("hole.txt"), ["Reading.", ...MUCH], finish(1, "Clay"), STOP]);
  await pi.stop();
  const lines = fs.readFileSync(pi.sessionFile(), "utf8").split(/(?<=\n)/);
  const first = lines.findIndex((line) => line.includes(FRESH_ENTRY));
  const last = lines.findLastIndex((line) => line.includes('"context_edit"'));
  assert.equal(last - first, 8);

  for (const end of [first, first + 1, first + 4, last]) {
    fs.writeFileSync(pi.sessionFile(), lines.slice(0, end + 1).join(""));
    const again = await resume(t, pi);
    await again.prompt([read("small"), "Yes."]);
    await again.stop();
    const [request] = again.requests;
    assert.deepEqual(request.messages.slice(0, 4), firstFresh(pi).messages.slice(0, 4));
    assert.ok(!holds(request, "BULK") && !holds(request, "No result provided"));
    assert.match(memos(request).at(-1), /have left your context.*Note: "Clay" Changed: "hole.txt"/s);
    assertEachExtendsTheLast(again.requests);
  }
});

test("a later compaction lists the files of the work that went", async (t) => {
  const settings = { compaction: { keepRecentTokens: 1 } };
  const pi = await run(t, [MUCH, write("hole.txt"), done(1), read("small"), done(2, 3, 4), "Done."], { settings });
  await pi.prompt(["Yes."]);
  const { details } = await pi.send({ type: "compact" });
  assert.deepEqual([details.readFiles, details.modifiedFiles], [["BULK", "small"], ["hole.txt"]]);
});

test("the summariser is given the notes, since the calls that held them have gone", async (t) => {
  const settings = { compaction: { keepRecentTokens: 1 } };
  const pi = await run(t, [finish(1, "The soil is clay"), MUCH, done(2), done(3, 4), "Done."], { settings });
  await pi.send({ type: "compact" });
  assert.ok(pi.model.summaries.some((request) => holds(request, "The soil is clay")));
});

test("files that a script changed count, and those changed before the plan do not", async (t) => {
  const pi = await startRpc(t, { files: FILES, args: ["--tools", "read,write,todo,codemode"] });
  await pi.prompt([write("before.txt")]);
  await pi.command("/todos import TODO.md");
  const code = `await tools.write({ path: "hole.txt", content: "" }); await tools.todo({ done: [1] });`;
  await pi.prompt([MUCH, call("codemode", { code }), STOP], "/todos run --fresh");
  assert.match(memos(firstFresh(pi)).at(-1), /Next is #2 "Plant".*\n#1 "Dig" Changed: "hole.txt"\n/s);
});

test("the transcript stays whole, with one line to say what happened", async (t) => {
  const pi = await startTui(t, { files: FILES, rows: 120 });
  await pi.type("/todos import TODO.md");
  await pi.prompt([bash("echo early-$((6*7))"), MUCH, done(1), done(2, 3, 4), "Done."], "/todos run --fresh");
  const screen = await pi.sees(/Fresh context: about 4\d,000 tokens of finished work are no longer sent\./);
  assert.match(screen, /early-42.*Fresh context/s);
  assert.equal(screen.split("Fresh context").length, 2);
});

for (const api of APIS) {
  test(`the requests of Pi's ${api} adapter are well formed, and hold nothing stale`, async (t) => {
    const turns = [
      ["The skill first.", read("SKILL.md"), read("small")],
      MUCH,
      "Shall I go on?",
      ["That is dug.", done(1), read("small")],
      MUCH,
      done(2),
      read("small"),
      done(3, 4),
      "Done.",
    ];
    const { requests, provider, itemsOf } = await serveThinkingModel(t, api, turns);
    const files = {
      ...FILES,
      "work/SKILL.md": "The secret",
      "agent/models.json": { providers: { scripted: provider } },
    };
    const pi = await print(["/todos import TODO.md", "/todos run --fresh"], [], { files });
    assert.equal(pi.code, 0, pi.stderr);
    await print(["Is it done?"], [], { files, dir: pi.dir, args: ["-c"] });

    // Answers 3 and 5 bring the fresh starts. Each request has the thinking of the answers since, and of no others.
    const boundTo = (request) => [...new Set(JSON.stringify(request).match(/(?<=BOUND_)\d+/g))].join("");
    assert.deepEqual(requests.map(boundTo), ["", "0", "01", "012", "", "4", "", "6", "67", "678"]);
    for (const request of requests) {
      const items = itemsOf(request);
      const ids = (kind) => items.filter((item) => item.kind === kind).map((item) => item.id);
      assert.deepEqual(ids("result"), ids("call"));
      assert.doesNotMatch(items.map((item) => item.kind).join(), /result,user/);
      assert.doesNotMatch(JSON.stringify(request), /No result provided/);
    }
    assert.match(JSON.stringify(requests[4]), /The skill first.*The secret.*Shall I go on.*That is dug.*A small file/);

    // Anthropic's mark for the cache moves to the end of each request.
    const unmarked = (request) =>
      JSON.parse(JSON.stringify(request, (key, value) => (key === "cache_control" ? undefined : value)));
    assertEachExtendsTheLast(
      requests
        .slice(6)
        .map(unmarked)
        .map(({ tools, messages, input }) => ({ tools, messages: messages ?? input })),
    );
  });
}
