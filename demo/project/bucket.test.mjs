import assert from "node:assert/strict";
import { test } from "node:test";
import { Bucket } from "./bucket.mjs";

test("a bucket that has rested holds no more than 3", () => {
  const bucket = new Bucket(0);
  const taken = [1, 2, 3, 4, 5].filter(() => bucket.take(60_000));
  assert.equal(taken.length, 3);
});
