// What the model is told unasked, read from the requests that it receives.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { bash, call, todo } from "./support/model.mjs";
import { resume, startRpc } from "./support/pi.mjs";
import { done, numbered, SET, VIEW, WITH_CONTROLS } from "./support/plans.mjs";
import { assertEachExtendsTheLast, memos } from "./support/requests.mjs";

const COMPACTING = { extensions: WITH_CONTROLS, settings: { compaction: { keepRecentTokens: 1 } } };
const NEARLY_FULL = { tokens: 125_000 };
const work = (turns) => Array.from({ length: turns }, () => bash());

/** The indexes of the requests that gain a memo. */
const gainsMemo = (requests) =>
  requests.flatMap((request, at) =>
    memos(request).length > memos(requests[at - 1] ?? { messages: [] }).length ? [at] : [],
  );

test("reminders come after 8 turns and 16 more, only append, and add no request", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET, ...work(26), VIEW, ...work(8), "Done."]);
  assert.equal(pi.requests.length, 37);
  assert.deepEqual(gainsMemo(pi.requests), [9, 25, 36]);
  await pi.stop();
  const again = await resume(t, pi);
  await again.prompt();
  assertEachExtendsTheLast([...pi.requests, ...again.requests]);
});

test("no reminder while it is turned off, the tool is inactive or all work waits", async (t) => {
  const off = await startRpc(t, { files: { "agent/todo/settings.json": { dynamicReminders: false } } });
  await off.prompt([SET, ...work(9)]);
  const pi = await startRpc(t, { extensions: WITH_CONTROLS });
  await pi.prompt([SET, todo({ id: [1, 2, 3], status: "waiting" }), ...work(9), todo({ start: [1] })]);
  await pi.command("/only-bash");
  await pi.prompt(work(9));
  assert.deepEqual([gainsMemo(off.requests), gainsMemo(pi.requests)], [[], []]);
});

const queued = (pi, turn) => async () => {
  await pi.send({ type: "follow_up", message: "Then this." });
  return turn;
};

/** Each plays the same turns with and without this extension. */
const COMPACTIONS = {
  async manual(pi) {
    await pi.prompt([bash()]);
    await pi.send({ type: "compact" });
    await pi.prompt([bash()]);
  },
  "mid-run": (pi) => pi.prompt([[bash(), NEARLY_FULL], bash()]),
  async "end-of-run"(pi) {
    await pi.prompt([["Done.", NEARLY_FULL]]);
    await pi.prompt([bash()]);
  },
  overflow: (pi) => pi.prompt([bash(), new Error("This model's maximum context length is 128000 tokens"), bash()]),
  async "by another extension, which raises no event"(pi) {
    await pi.command("/compact-quietly");
    await pi.prompt([bash(), bash()]);
  },
  "end-of-run, with a follow-up queued": (pi) => pi.prompt([queued(pi, ["Done.", NEARLY_FULL]), bash()]),
  "mid-run, with a follow-up queued": (pi) => pi.prompt([queued(pi, [bash(), NEARLY_FULL]), "Done.", bash()]),
};

for (const [name, play] of Object.entries(COMPACTIONS)) {
  test(`the plan is back in context after compaction: ${name}`, async (t) => {
    const [pi, without] = [
      await startRpc(t, COMPACTING),
      await startRpc(t, { ...COMPACTING, extensions: WITH_CONTROLS.slice(1) }),
    ];
    for (const each of [pi, without]) {
      await each.prompt([SET]);
      await play(each);
    }
    const after = pi.requests.filter((request) => JSON.stringify(request).includes("A summary of the work"));
    assert.ok(after.length >= 2);
    for (const request of after) assert.match(memos(request).join("|"), /^[^|]*#1 \[in_progress\] "Dig"[^|]*"Water"$/);
    assertEachExtendsTheLast(after);
    assert.equal(pi.requests.length, without.requests.length);
  });
}

test("a /tree move brings the plan back only if it is out of context", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_CONTROLS });
  await pi.prompt([SET]);
  const first = pi.entries().at(-1).id;
  for (const [move, count] of [
    ["go", 0],
    ["go-summarised", 1],
  ]) {
    await pi.prompt([done(1)]);
    await pi.command(`/${move} ${first}`);
    await pi.prompt();
    assert.equal(memos(pi.requests.at(-1)).length, count);
  }
});

for (const [script, text] of Object.entries({
  English: "Move the parser to the new module",
  gibberish: "kuzo qixa vowuje pifyq zagubo xewi jhkq wutaqe bz",
  rare: '𠜎ꦲ\u{e0041}𓀀"\\'.repeat(20),
})) {
  test(`the plan fits in 1,500 tokens and a reminder in 120, with 10,000 tasks in ${script} text`, async (t) => {
    const pi = await startRpc(t, { ...COMPACTING, settings: { compaction: { enabled: false, keepRecentTokens: 1 } } });
    const active = { id: 5001, status: "in_progress", activeForm: text, description: text.repeat(100) };
    await pi.prompt([todo({ action: "set", phase: text, tasks: numbered(10_000, text), transitions: [active] })]);
    await pi.command("/todos done 1-5000");
    await pi.send({ type: "compact" });
    await pi.prompt(work(8));
    const [brief, reminder] = memos(pi.requests.at(-1));
    assert.match(brief, /#5001 \[in_progress\].*In progress: #5001.*Its description.*Done: /s);
    assert.ok(
      countTokens(brief) <= 1500 && countTokens(reminder) <= 120,
      `${countTokens(brief)}, ${countTokens(reminder)}`,
    );
  });
}

test("an edit during a call is told once, adds no turn, and is not overturned", async (t) => {
  const pi = await startRpc(t);
  const editing = (line, turn) => () => pi.command(line).then(() => turn);
  await pi.prompt([SET, editing("/todos cancel 1", done(1)), editing("/todos add Rake", "Done.")]);
  assert.match(pi.results()[1].text, /^Error: .*The user edited the plan: Cancelled #1 "Dig"/);
  assert.equal(pi.requests.length, 3);
  await pi.stop();

  const again = await resume(t, pi);
  await again.prompt([bash()]);
  assert.deepEqual(
    memos(again.requests[1]).map((memo) => memo.split("\n")[1]),
    ['The user edited the plan: Added #4 "Rake".'],
  );
  assertEachExtendsTheLast([...pi.requests, ...again.requests]);
});

test("a memo keeps its place when the clock is behind the session", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET]);
  await pi.stop();
  const ahead = (_, time) => `"timestamp":${Number(time) + 3_600_000}`;
  fs.writeFileSync(pi.sessionFile(), fs.readFileSync(pi.sessionFile(), "utf8").replace(/"timestamp":(\d+)/g, ahead));
  const again = await resume(t, pi);
  await again.command("/todos done 1");
  await again.prompt(work(2));
  assert.deepEqual(gainsMemo(again.requests), [0]);
  assertEachExtendsTheLast(again.requests);
});

test("a request that would end in a tool result still does, and no user message follows one", async (t) => {
  const pi = await startRpc(t, COMPACTING);
  const editing = () => pi.command("/todos cancel 2").then(() => bash());
  await pi.prompt([SET, editing, ...work(9), [bash(), NEARLY_FULL], bash()]);
  assert.ok(gainsMemo(pi.requests).length >= 2 && memos(pi.requests.at(-1)).length === 1);
  for (const { messages } of pi.requests.slice(1)) {
    assert.equal(messages.at(-1).role, "tool");
    assert.doesNotMatch(messages.map(({ role }) => role).join(" "), /tool user/);
  }
});

for (const line of ["/todos cancel 3", "/todos clear"]) {
  test(`${line} on the last open task is still told after compaction`, async (t) => {
    const pi = await startRpc(t, COMPACTING);
    await pi.prompt([SET, done(1, 2)]);
    await pi.command(line);
    await pi.prompt();
    await pi.send({ type: "compact" });
    await pi.prompt();
    assert.match(memos(pi.requests.at(-1)).join(), /the user.*not to be done: .*"Water"/);
  });
}

test("a change that another tool makes is told", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_CONTROLS });
  await pi.prompt([SET, call("relay", done(2).args), call("relay", { action: "set", tasks: ["Other"] })]);
  assert.match(memos(pi.requests.at(-1)).join("|"), /Another extension.*Completed #2.*\|.*Replaced.*#1 "Other"/s);
});
