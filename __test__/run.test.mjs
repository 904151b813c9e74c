// `/todos run` sends the agent on, and has an end for every way in which it could go on for ever.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { bash, call, todo } from "./support/model.mjs";
import { print, resume, startRpc, until } from "./support/pi.mjs";
import { beside, done, SET, WITH_GATES } from "./support/plans.mjs";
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
  const reports = () => pi.notices().filter((notice) => /^The run.* (ended|succeeded)/.test(notice));
  await until(() => reports().length);
  const endings = reports();
  assert.equal(endings.length, 1);
  return Object.assign(pi, { ending: endings[0], sent: messagesOf(pi).length });
}

test("a model that stops after each task is sent on to the end, and the cache holds", async (t) => {
  const pi = await run(t, [done(1), STOP, done(2), STOP, done(3), "All done."]);
  assert.match(pi.ending, /succeeded/);
  assert.deepEqual(
    messagesOf(pi).map((text) => text.match(/#\d "\w+"/)[0]),
    ['#1 "Dig"', '#2 "Plant"', '#3 "Water"'],
  );
  assert.ok(messagesOf(pi).every((text) => countTokens(text) < 80));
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
  ["only talks", repeated(9, () => STOP), /twice in a row/, 2],
  ["toggles a status", repeated(9, () => [toggle("completed"), toggle("pending"), STOP]), /twice in a row/, 3],
  ["lays out its plan again and again", repeated(9, layOutAgain), /twice in a row/, 2],
  ["keeps adding work", repeated(30, addAndFinish), /19 completions/, 19],
  ["is only ever refused", repeated(30, () => done(99)), /refused for 10 turns/, 1],
  ["is given one task", [done(1), done(2), STOP], /limit of 1 task\b.*Completed 1 task/s, 1, { limit: 1 }],
  [
    "costs too much",
    repeated(9, () => [[bash(), { tokens: 100_000 }]]),
    /--max-cost.*\$0\.30/s,
    1,
    { limit: "--max-cost 0.25" },
  ],
  ["is stuck", [waits, STOP], /#1 Dig: No spade\n.*#2 Plant: blocked by #1/, 1],
  ["cannot be reached", [done(1), new Error("Bad key")], /provider failed.*Bad key.*To go on: \/todos run/s, 1],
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
  assert.match(pi.ending, /succeeded/);
});

const rateLimit = () => Object.assign(new Error("Rate limit reached"), { status: 429 });
const NO_RETRIES = { retry: { enabled: false, provider: { maxRetries: 0 } } };

test("another extension's compaction, a tool that ends the turn and a rate limit do not end a job", async () => {
  const turns = [call("end_turn"), done(1), call("compact"), done(2), rateLimit(), done(3), "Done."];
  const settings = { ...NO_RETRIES, compaction: { keepRecentTokens: 1 } };
  const files = { "work/TODO.md": "- [ ] Dig\n- [ ] Plant\n- [ ] Water\n" };
  const pi = await print(["/todos import", "/todos run"], turns, { ...beside("agent"), settings, files });
  assert.equal(pi.code, 0, pi.stderr);
  assert.ok(pi.entries().some((entry) => entry.type === "compaction"));
  assert.match(pi.stderr, /Rate limit reached.*tries again.*Completed: #3 Water/s);
  const { data } = pi.entries().find((entry) => entry.customType === "report");
  assert.partialDeepStrictEqual(data, { success: true, open: 0, completed: [{ id: 1 }, { id: 2 }, { id: 3 }] });
  assert.ok(data.seconds >= 5 && data.sessionId && pi.stderr.includes(data.text));
});

for (const [command, ending] of [
  [{ type: "prompt", message: "/todos stop" }, /you stopped it/],
  [{ type: "abort" }, /interrupted/],
]) {
  test(`${JSON.stringify(command)} ends the wait after a rate limit`, async (t) => {
    const pi = await startRpc(t, { settings: NO_RETRIES });
    await pi.prompt([SET]);
    const [from, requests] = [pi.events.length, pi.requests.length];
    const settled = pi.prompt([rateLimit()], "/todos run");
    await until(() => pi.entries().some((entry) => entry.type === "context_edit"));
    await pi.send(command);
    await settled;
    await until(() => ending.test(pi.notices(from).join("\n")));
    assert.equal(pi.requests.length, requests + 1);
  });
}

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
  await pi.sees(/Plant(.*\n)+.*sleep 60/);
  await pi.press(KEYS.escape);
  await pi.sees(/The run ended unfinished: it was interrupted(.*\n)+.*2 ready · \/todos run/);
});

test("on screen a rate limit shows only while the run waits, and the report is there after a restart", async (t) => {
  const pi = await startTui(t, { settings: NO_RETRIES });
  await pi.prompt([SET]);
  pi.model.script.push(rateLimit(), bash("sleep 60"));
  await pi.type("/todos run");
  await pi.sees(/Retrying at/);
  await pi.sees(/sleep 60/);
  await pi.seesNo(/Retrying at/);
  await pi.press(KEYS.escape);
  await pi.sees(/it was interrupted/);
  await pi.stop();
  const again = await startTui(t, { dir: pi.dir, args: ["-c"] });
  assert.match(await again.sees(/it was interrupted/), /To go on: \/todos run/);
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

test("a job that is finished as its time runs out is a success, and the arguments after it still run", async () => {
  const turns = [[bash("touch hole; sleep 2"), done(1, 2)], bash("touch too-late")];
  const pi = await print([JOB[0], "/todos run --max-time 2s", "/todos show 2"], turns, { files });
  assert.equal(pi.code, 0, pi.stderr);
  assert.match(pi.stderr, /succeeded.*Status: completed/s);
  assert.ok(!fs.existsSync(pi.at("work/too-late")));
});

test("a job that is finished is a success although the provider fails on the closing answer", async () => {
  const pi = await print(JOB.slice(0, 2), [bash("touch hole"), done(1, 2), new Error("Bad key")], { files });
  assert.equal(pi.code, 0, pi.stderr);
});

test("a job that is finished is a success although a compaction stops its closing answer", async () => {
  const options = { ...beside("agent"), settings: { compaction: { keepRecentTokens: 1 } }, files };
  const pi = await print(JOB.slice(0, 2), [bash("touch hole"), [done(1, 2), call("compact")]], options);
  assert.equal(pi.code, 0, pi.stderr);
});

test("a job that was finished by hand after a provider's error is a success when it is continued", async () => {
  const first = await print(JOB.slice(0, 2), [new Error("Bad key")], { files });
  const ticked = { "work/PLAN.md": PLAN.replaceAll("[ ]", "[x]") };
  const second = await print(["/todos run"], [], { dir: first.dir, args: ["-c"], files: ticked });
  assert.deepEqual([first.code, second.code], [1, 0], second.stderr);
});

test("a job fails as often as it is run while the model only ticks the box of a failing check", async () => {
  const turns = [done(1), bash("sed -i.old 's/\\[ \\]/[x]/' PLAN.md"), STOP];
  const first = await print(JOB, turns, { files });
  const second = await print(JOB, turns, { dir: first.dir });
  assert.deepEqual([first.code, second.code], [1, 1]);
  assert.equal(fs.readFileSync(first.at("work/PLAN.md"), "utf8"), PLAN.replace("[ ] Plant", "[x] Plant"));
  assert.match(second.stderr, /To go on: pi --session '.*\.jsonl' -p '\/todos run'/);
});

test("two Pis divide a file between them, and lose no tick", async () => {
  const phase = (name) => `## ${name}\n${repeated(15, (task) => `- [ ] ${name} ${task}\n`).join("")}`;
  const text = phase("Front") + phase("Back");
  const { at } = await print(["/todos help"], [], { files: { "work/TODO.md": text } });
  const run = (scope, first) =>
    print(
      [`/todos import ${at("work/TODO.md")}`, `/todos run ${scope}`],
      repeated(15, (task) => done(first + task)),
    );
  const jobs = await Promise.all([run("Front", 1), run("Back", 16)]);
  assert.deepEqual(
    jobs.map((job) => job.code),
    [0, 0],
    jobs.map((job) => job.stderr).join("\n"),
  );
  assert.equal(fs.readFileSync(at("work/TODO.md"), "utf8"), text.replaceAll("[ ]", "[x]"));
});

for (const [name, prompts, turns, reason] of [
  ["work is left", JOB, [done(2), STOP], /left 1 task open/],
  ["a task was cancelled", JOB, [toggle("cancelled"), done(2)], /Dropped by the model:\n +#1 Dig: cancelled/],
  [
    "the model clears the plan",
    JOB,
    [todo({ action: "clear" }), todo({ action: "set", tasks: ["Dig"], done: [1] })],
    /left 2 tasks open/,
  ],
  [
    "a later task breaks an earlier check",
    JOB,
    [bash("touch hole"), done(1), bash("rm hole"), done(2)],
    /left 1 task open/,
  ],
  ["a file's checks are not decided on", ["/todos import PLAN.md", "/todos run"], [], /--checks.*--no-checks/],
  ["a check is mistyped", [JOB[0], "/todos check al true", "/todos run"], [], /was not started/],
  ["the file's name is mistyped", ["/todos import PALN.md", "/todos run"], [], /PALN\.md/],
]) {
  test(`pi -p exits non-zero when ${name}`, async () => {
    const pi = await print(prompts, turns, { files });
    assert.equal(pi.code, 1);
    assert.match(pi.stderr, reason);
  });
}
