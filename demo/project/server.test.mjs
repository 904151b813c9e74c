import assert from "node:assert/strict";
import { test } from "node:test";
import { handle } from "./server.mjs";

test("one key's requests do not use up another's", () => {
  const statuses = ["a", "a", "a", "a", "b"].map((key) => handle({ key, now: 0 }).status);
  assert.deepEqual(statuses, [200, 200, 200, 429, 200]);
});
