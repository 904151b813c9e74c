// What other extensions and RPC clients see of the tool, and what they can do to it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { bash, todo } from "./support/model.mjs";
import { startRpc } from "./support/pi.mjs";
import { done, numbered, outline, SET, WITH_GATES } from "./support/plans.mjs";
import { memos } from "./support/requests.mjs";

test("a gate sees the call as read, and what it changes is what runs", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_GATES });
  const cancel = todo({ Transitions: '{"taskId":"#2","status":"Canceled"}' });
  await pi.prompt([todo({ action: "init", tasks: '["Rotate sk-123", "Dig"]' }), cancel]);
  assert.deepEqual(
    pi.entries().flatMap((entry) => (entry.customType === "seen" ? [entry.data] : [])),
    [
      { action: "set", phases: [{ name: "", tasks: ["Rotate sk-123", "Dig"] }] },
      { action: "transition", transitions: [{ id: 2, status: "cancelled" }] },
    ],
  );
  assert.deepEqual(outline(pi.entries()), ["Rotate [key] / pending", "Dig / pending"]);
  const hints = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };
  assert.deepEqual(JSON.parse(await pi.command("/annotations")), hints);
});

test("the plan comes back when its results are pruned", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_GATES });
  await pi.prompt([SET]);
  await pi.command("/prune");
  await pi.prompt([bash(), bash()]);
  assert.match(JSON.stringify(pi.requests.at(-1)), /\[pruned\]/);
  assert.match(memos(pi.requests.at(-1)).join("|"), /^[^|]*#1 \[in_progress\] "Dig"[^|]*$/);
});

test("a widget that throws does not fail a call that was saved", async (t) => {
  const pi = await startRpc(t, { extensions: WITH_GATES });
  await pi.command("/break-widgets");
  await pi.prompt([SET]);
  assert.deepEqual([pi.results()[0].isError, pi.widget()], [false, []]);
});

test("a dialog that outlives its session changes nothing and raises no error", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([SET]);
  const file = pi.sessionFile();
  const typeAcrossNewSession = () => pi.send({ type: "new_session" }).then(() => "- [ ] Other");
  await pi.command("/todos edit", typeAcrossNewSession, ({ prefill }) => assert.equal(prefill, "- [ ] Other"));
  assert.doesNotMatch(JSON.stringify(pi.events), /stale|extension_error/);
  assert.doesNotMatch(fs.readFileSync(file, "utf8"), /Other/);
});

test("an RPC client gets rpiv-todo's details, and the session does not", async (t) => {
  const pi = await startRpc(t);
  const transitions = [
    { id: 2, status: "waiting" },
    { id: 3, status: "cancelled", before: 1 },
  ];
  await pi.prompt([SET, todo({ transitions }), todo({ action: "add", tasks: numbered(300) }), done(1)]);
  const sent = pi.events.filter((event) => event.type === "tool_execution_end").map((event) => event.result.details);
  assert.partialDeepStrictEqual(sent[1], {
    action: "update",
    nextId: 4,
    tasks: [
      { id: 3, subject: "Water", status: "deleted" },
      { id: 1, subject: "Dig", status: "in_progress" },
      { id: 2, subject: "Plant", status: "pending" },
    ],
  });
  assert.deepEqual([sent[2].action, sent[3].tasks.length, sent[3].tasks[0].id], ["create", 200, 2]);
  for (const { details } of pi.results()) assert.ok(!("tasks" in details || "params" in details));
});
