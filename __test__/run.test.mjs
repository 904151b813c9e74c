// `/todos run` sends the agent on, and has an end for every way in which it could go on for ever.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { bash, todo } from "./support/model.mjs";
import { print, resume, startRpc } from "./support/pi.mjs";
import { done, SET, WITH_GATES } from "./support/plans.mjs";
import { assertEachExtendsTheLast } from "./support/requests.mjs";
import { KEYS, startTui } from "./support/tui.mjs";

const STOP = "Shall I go on?";
const repeated = (times, turns) => Array.from({ length: times }, (_, round) => turns(round)).flat();
const messagesOf = (pi) =>
  pi.entries().flatMap((entry) => (entry.customType === "pi-todo-native:run" ? [entry.content] : []));

/** Plans three tasks, and runs them while the model plays `turns`. */
async function run(t, turns, { limit = "", ...options } = {}) {
  const pi = await startRpc(t, options);
  await pi.prompt([SET]);
  await pi.prompt(typeof turns === "function" ? turns(pi) : turns, `/todos run ${limit}`);
  const endings = pi.notices().filter((notice) => notice.startsWith("The run ended"));
  assert.equal(endings.length, 1);
  return Object.assign(pi, { ending: endings[0], sent: messagesOf(pi).length });
}

test("a model that stops after each task is sent on to the end, and the cache holds", async (t) => {
  const pi = await run(t, [done(1), STOP, done(2), STOP, done(3), "All done."]);
  assert.match(pi.ending, /no task is open/);
  assert.deepEqual(
    messagesOf(pi).map((text) => text.match(/#\d "\w+"/)[0]),
    ['#1 "Dig"', '#2 "Plant"', '#3 "Water"'],
  );
  assert.ok(messagesOf(pi).every((text) => countTokens(text) < 80));
  assert.ok(pi.events.some((event) => /run on, message 2 of 6/.test(event.widgetLines?.[0])));
  assertEachExtendsTheLast(pi.requests);
});

const toggle = (status) => todo({ transitions: [{ id: 1, status }] });
const addAndFinish = (round) => [todo({ action: "create", subject: `More ${round}` }), done(4 + round), STOP];
const waits = todo({
  transitions: [
    { id: 1, status: "waiting", note: "No spade" },
    { id: 2, blockedBy: [1] },
    { id: 3, blockedBy: [2] },
  ],
});

const layOutAgain = () => [todo({ action: "set", tasks: ["Dig", "Plant", crypto.randomUUID()], done: [1] }), STOP];

for (const [name, turns, ending, sent, options] of [
  ["only talks", repeated(9, () => STOP), /two messages in a row/, 2],
  ["toggles a status", repeated(9, () => [toggle("completed"), toggle("pending"), STOP]), /two messages in a row/, 3],
  ["lays out its plan again and again", repeated(9, layOutAgain), /two messages in a row/, 3],
  ["keeps adding work", repeated(9, addAndFinish), /sent its 6 messages/, 6],
  ["is given one message", [done(1), STOP], /sent its 1 message\b/, 1, { limit: 1 }],
  ["is stuck", [waits, STOP], /#1 waits \(No spade\), #2 is blocked by #1/, 1],
  ["cannot be reached", [done(1), new Error("Bad key")], /provider failed/, 1],
  ["meets a gate", [bash("forbidden fatal")], /a gate/, 1, { extensions: WITH_GATES }],
  ["has a check gated", [todo({ id: 1, check: "forbidden fatal" }), done(1)], /a gate/, 1, { extensions: WITH_GATES }],
]) {
  test(`the run ends when the model ${name}`, async (t) => {
    const pi = await run(t, turns, options);
    assert.match(pi.ending, ending);
    assert.equal(pi.sent, sent);
  });
}

for (const [command, ending] of [
  [{ type: "prompt", message: "/todos stop" }, /you stopped it/],
  [{ type: "prompt", message: "Wait.", streamingBehavior: "steer" }, /you sent a message/],
  [{ type: "prompt", message: "Then this.", streamingBehavior: "followUp" }, /you sent a message/],
  [{ type: "steer", message: "Wait." }, /you sent a message/],
]) {
  test(`the run ends on ${JSON.stringify(command)}`, async (t) => {
    const pi = await run(t, (pi) => [done(1), () => pi.send(command).then(() => STOP)]);
    assert.match(pi.ending, ending);
    assert.equal(pi.sent, 1);
  });
}

test("a run goes on through compaction", async (t) => {
  const turns = [[done(1), { tokens: 125_000 }], [STOP, { tokens: 125_000 }], done(2), STOP, done(3), "Done."];
  const pi = await run(t, turns, { settings: { compaction: { keepRecentTokens: 1 } } });
  assert.ok(pi.entries().some((entry) => entry.type === "compaction"));
  assert.match(pi.ending, /no task is open/);
});

test("a run that was on when Pi died does not start again", async (t) => {
  const first = await startRpc(t);
  await first.prompt([SET]);
  await assert.rejects(first.prompt([done(1), () => first.stop("SIGKILL").then(() => STOP)], "/todos run"), /SIGKILL/);
  const pi = await resume(t, first);
  await pi.prompt([STOP]);
  assert.deepEqual([pi.requests.length, messagesOf(pi).length], [1, 1]);
});

test("on screen the run shows, and Escape ends it", async (t) => {
  const pi = await startTui(t);
  await pi.prompt([SET]);
  pi.model.script.push(done(1), STOP, bash("sleep 60"));
  await pi.type("/todos run");
  await pi.sees(/Do #2 "Plant"(.*\n)+.*sleep 60(.*\n)+.*run on, message 2 of 6/);
  await pi.press(KEYS.escape);
  await pi.sees(/The run ended: it was interrupted(.*\n)+.*2 ready · \/todos run/);
});

const JOB = ["/todos import --checks PLAN.md", "/todos run", "/todos export PLAN.md"];
const PLAN = "# Garden\n\n- [ ] Dig\n  Check: `test -f hole`\n- [ ] Plant\n";
const files = { "work/PLAN.md": PLAN };

test("pi -p does a whole job, and ticks off its file", async () => {
  const pi = await print(JOB, [done(1), bash("touch hole"), done(1), STOP, done(2), "Done."], { files });
  assert.equal(pi.code, 0, pi.stderr);
  assert.equal(pi.results()[0].isError, true);
  assert.equal(fs.readFileSync(pi.at("work/PLAN.md"), "utf8"), PLAN.replaceAll("[ ]", "[x]"));
});

test("a job that the model lays out again keeps its check, and is ticked off after it clears the plan", async () => {
  const again = todo({ action: "set", tasks: ["Plant", "Dig"] });
  const turns = [again, done(2), bash("touch hole"), done(1, 2), todo({ action: "clear" }), "Done."];
  const pi = await print(JOB, turns, { files });
  assert.equal(pi.code, 0, pi.stderr);
  assert.match(pi.results()[1].text, /^Error: The check of #2/);
  assert.equal(fs.readFileSync(pi.at("work/PLAN.md"), "utf8"), PLAN.replaceAll("[ ]", "[x]"));
});

for (const [name, prompts, turns, reason] of [
  ["work is left", JOB, [done(2), STOP], /1 open task left/],
  ["a task was cancelled", JOB, [toggle("cancelled"), done(2)], /1 task cancelled/],
  [
    "a task was completed, reopened and dropped",
    JOB,
    [bash("touch hole"), done(1), toggle("pending"), todo({ action: "set", tasks: ["Plant"], done: [1] })],
    /1 task cancelled/,
  ],
  ["the file's name is mistyped", ["/todos import PALN.md", "/todos run"], [], /PALN\.md/],
]) {
  test(`pi -p exits non-zero when ${name}`, async () => {
    const pi = await print(prompts, turns, { files });
    assert.equal(pi.code, 1);
    assert.match(pi.stderr, reason);
  });
}
