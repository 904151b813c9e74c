// A task with a check is completed only when Pi's own bash tool has seen its command pass.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { bash, call, todo } from "./support/model.mjs";
import { resume, startRpc, until } from "./support/pi.mjs";
import { beside, done, SET, taskIn, WITH_CONTROLS, WITH_GATES } from "./support/plans.mjs";
import { KEYS, startTui } from "./support/tui.mjs";

const FAILS_UNTIL_FIXED = "test -f fixed || { echo 'expected 2, got 3'; exit 3; }";
const checked = (check, id = 1) => todo({ action: "update", id, check });
const checkEntries = (pi) => pi.entries().filter((entry) => entry.customType === "pi-todo-native:check");

test("a failing check refuses the whole call, and a passing one proves the task", async (t) => {
  const pi = await startRpc(t);
  const finish = todo({ action: "transition", done: [1], start: [2] });
  await pi.prompt([SET, checked(FAILS_UNTIL_FIXED), finish]);
  assert.match(pi.results().at(-1).text, /^Error: .*exit code 3.*> expected 2, got 3.*waiting/s);
  assert.deepEqual([taskIn(pi, 1).status, taskIn(pi, 2).status], ["in_progress", "pending"]);
  assert.match(pi.widget()[1], /#1 Dig.*check failed/);

  await pi.prompt([bash("touch fixed"), finish]);
  assert.match(pi.results().at(-1).text, /[Cc]heck passed/);
  assert.partialDeepStrictEqual(taskIn(pi, 1), { status: "completed", checked: true });
  assert.equal(checkEntries(pi).length, 2);
});

test("every road to completed meets the check", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_CONTROLS, args: ["--tools", "todo,bash,relay,codemode"] });
  const roads = [
    done(1),
    todo({ action: "update", id: 1, status: "completed" }),
    todo({ transitions: [{ task: "Dig", status: "done" }] }),
    todo({ todos: [{ content: "Dig", status: "completed" }], merge: true }),
    todo({ action: "create", subject: "Rake", status: "completed", check: "false" }),
    call("codemode", { code: 'await tools.todo({ action: "transition", done: [1] });' }),
    call("relay", done(1).args),
  ];
  await pi.prompt([SET, checked("false"), ...roads]);
  assert.equal(checkEntries(pi).length, roads.length);
  assert.deepEqual([taskIn(pi, 1).status, taskIn(pi, 4)], ["in_progress", undefined]);
});

test("one call runs each command once, and none if it would be refused anyway", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET]);
  await pi.command("/todos check all echo x >> runs");
  await pi.prompt([done(1, 9), done(1, 2, 3)]);
  assert.equal(fs.readFileSync(pi.at("work/runs"), "utf8"), "x\n");
  assert.equal(taskIn(pi, 3).checked, true);
});

test("a check runs in its place in the batch, and batches with none at stake stay parallel", async (t) => {
  const pi = await startRpc(t);
  const meeting = (own, other) =>
    bash(`touch ${own}; for i in $(seq 200); do test -f ${other} && exit 0; sleep 0.05; done; exit 1`);
  await pi.prompt([[SET, meeting("a", "b"), meeting("b", "a")], checked("test -f before && test ! -f after")]);
  await pi.prompt([[bash("sleep 0.3; touch before"), done(1), bash("touch after")]]);
  await pi.prompt([[done(2), meeting("c", "d"), meeting("d", "c")]]);
  assert.equal(taskIn(pi, 1).checked, true);
  assert.ok(pi.results("bash").every((result) => !result.isError));

  await pi.prompt([[bash(), todo({ action: "update", id: 3, status: "completed", check: "touch ran" })]]);
  assert.match(pi.results().at(-1).text, /^Error: .*alone/);
  assert.ok(!fs.existsSync(pi.at("work/ran")));
});

test("a check does not run beside the other calls of a script, whichever comes first", async (t) => {
  const pi = await startRpc(t, { args: ["--tools", "todo,bash,codemode"] });
  const [shell, finish] = [
    'tools.bash({ command: "sleep 1; touch broken" })',
    "tools.todo({ action: 'transition', done: [1] })",
  ];
  const script = (code) => call("codemode", { code });
  const both = [
    script(`await Promise.all([${shell}, ${finish}]);`),
    script(`await Promise.all([${finish}, ${shell}]);`),
  ];
  await pi.prompt([SET, checked("test ! -f broken"), both[0], bash("sleep 1; rm -f broken"), both[1]]);
  assert.equal(taskIn(pi, 1).status, "in_progress");
  assert.ok(pi.results("codemode").every((result) => /alone/.test(result.text)));

  await pi.prompt([script(`await tools.bash({ command: "sleep 1; rm -f broken" }); await ${finish};`)]);
  assert.equal(taskIn(pi, 1).checked, true);
});

for (const [kind, outcomes, options] of [
  ["background", { "sleep 1; exit 1": /without an exit code/, "exit 3": /exit code 3/, "true # fine": /Check passed/ }],
  ["rewriting", { "exit 1": /"exit 1", failed\./, true: /Check passed/ }],
  [
    "powershell",
    { "exit 1": /exit code 1|without an exit code/, "echo fine": /Check passed/ },
    { args: ["--tools", "todo,powershell"] },
  ],
]) {
  test(`a pass needs evidence of exit 0 beside a ${kind} extension`, async (t) => {
    const pi = await startRpc(t, { ...beside(kind, { PWSH: process.env.PWSH }), ...options });
    await pi.prompt([SET]);
    for (const [command, outcome] of Object.entries(outcomes)) {
      await pi.prompt([checked(command), done(1)]);
      assert.match(pi.results().at(-1).text, outcome);
    }
  });
}

test("a check that fails for a task that the call was to add is recorded under no id", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([
    SET,
    todo({ action: "create", subject: "Rake", status: "completed", check: "echo timed out after 1; false" }),
  ]);
  assert.partialDeepStrictEqual(checkEntries(pi)[0].data, { passed: false, outcome: "failed with exit code 1" });
  assert.deepEqual(checkEntries(pi)[0].data.tasks, []);
});

test("gates apply, and a read-only mode stays read-only", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_GATES });
  await pi.prompt([SET, checked("touch forbidden"), done(1)]);
  assert.match(pi.results().at(-1).text, /^Error: .*blocked.*Not allowed here/s);
  await pi.command("/read-only");
  await pi.prompt([checked("off"), checked("touch ran"), done(1)]);
  assert.match(pi.results().at(-1).text, /^Error: .*bash tool is off/);
  assert.equal(await pi.command("/tools"), "read todo");
  assert.deepEqual(fs.readdirSync(pi.at("work")), []);
});

test("the person's check holds against the model after a restart, and the person runs none", async (t) => {
  const first = await startRpc(t);
  await first.prompt([SET]);
  await first.command("/todos check 1 2 touch ran; false");
  await first.stop();
  const pi = await resume(t, first);
  await pi.prompt([checked("true"), checked("off"), todo({ id: 2, status: "cancelled" })]);
  assert.deepEqual(
    pi.results().map((result) => result.isError),
    [false, true, true, false],
  );
  assert.match(pi.notices().join("\n"), /The model cancelled #2 Plant, which has your check/);
  await pi.command("/todos done 1");
  assert.deepEqual([taskIn(pi, 1).status, taskIn(pi, 1).checked], ["completed", undefined]);
  assert.ok(!fs.existsSync(pi.at("work/ran")));
});

test("the person hears when the model weakens a check that has failed", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET, checked("exit 2"), checked("exit 1"), done(1), checked("true")]);
  assert.deepEqual(pi.notices(), [
    'The model changed the check of #1 Dig after it had failed, from "exit 1" to "true".',
  ]);
});

test("on screen a check shows while it runs, Escape stops it, and the record tells proven from claimed", async (t) => {
  const pi = await startTui(t, { rows: 60, files: { "agent/todo/settings.json": { toolVisibility: "none" } } });
  pi.model.script.push(SET, checked("test -f quick || sleep 60"), done(1));
  await pi.type("Go.");
  await pi.sees(/checking #1: test -f quick.*\n +▶ #1 Dig · checking/);
  await pi.press(KEYS.escape);
  await pi.sees(/interrupted/);
  await until(() => pi.results().length === 3);
  assert.equal(taskIn(pi, 1).status, "in_progress");

  await pi.prompt([bash("touch quick"), done(1, 2, 3)]);
  await pi.sees(/#1 passed\n +\$ test -f(.*\n)+.*finished · 1 of 3 proven.*\n.*Dig.*\n +passed: test -f/);
});
