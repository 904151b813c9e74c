// The addon frees the plans of collected handles ahead of Node's finalizers. No live plan may suffer for it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { printedBy } from "./support/node.mjs";
import { fixture } from "./support/pi.mjs";

test("kept plans stay whole through forced collections, in workers too, and dropped ones are freed", () => {
  const printed = printedBy(["--expose-gc", fixture("churn.mjs")]);
  const { grownMegabytes, whole } = JSON.parse(printed);
  assert.deepEqual(whole, [true, true, true]);
  // Unfreed, the plans of that loop take over 200 MB.
  assert.ok(grownMegabytes < 80, `${grownMegabytes} MB`);
});

test("a worker can be ended in the middle of restore", () => {
  assert.equal(printedBy([fixture("stopped-worker.mjs")]), "ended\n");
});
