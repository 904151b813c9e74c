// Runs Node as a child. A test's own time limit cannot fire while it waits like this, so the child has one.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";

export function runNode(args, options) {
  const ended = spawnSync(process.execPath, args, {
    encoding: "utf8",
    timeout: 120_000,
    killSignal: "SIGKILL",
    ...options,
  });
  assert.ifError(ended.error);
  return ended;
}

/** What a child prints that has to succeed. */
export function printedBy(args, options) {
  const { status, stdout, stderr } = runNode(args, options);
  assert.equal(status, 0, stderr);
  return stdout;
}
