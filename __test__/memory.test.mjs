// The addon frees the plans of collected handles ahead of Node's finalizers. No live plan may suffer for it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fixture } from "./support/pi.mjs";

test("kept plans stay whole through forced collections, in workers too, and dropped ones are freed", () => {
  const printed = execFileSync(process.execPath, ["--expose-gc", fixture("churn.mjs")], { encoding: "utf8" });
  const { grownMegabytes, whole } = JSON.parse(printed);
  assert.deepEqual(whole, [true, true, true]);
  // Unfreed, the plans of that loop take over 200 MB.
  assert.ok(grownMegabytes < 80, `${grownMegabytes} MB`);
});
