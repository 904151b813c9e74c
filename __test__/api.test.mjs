// The Node API. It needs no Pi, so it also runs on every platform that a binary is built for.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { apply, render, restore, schema } from "../index.js";

const read = (name) => fs.readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const session = (name) =>
  read(`sessions/${name}.jsonl`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const tasksOf = (plan) =>
  plan.toJSON().phases.flatMap(({ name, tasks }) => tasks.map((task) => ({ phase: name, ...task })));

test("apply changes the plan, and its entries restore it", () => {
  const plan = restore([]);
  const { text, entry } = apply(plan, { action: "create", subject: "Write the parser" });
  assert.equal(text, "Added #1 Write the parser");
  assert.equal(apply(plan, { action: "update", id: 1, status: "pending" }).entry, undefined);
  const expected = {
    nextId: 2,
    phases: [{ name: null, tasks: [{ id: 1, subject: "Write the parser", status: "pending" }] }],
  };
  assert.deepEqual([plan.toJSON(), JSON.parse(JSON.stringify(restore([entry])))], [expected, expected]);
  assert.equal(createRequire(import.meta.url)("../index.js").apply, apply);
});

test("a refusal has a code and changes nothing", () => {
  const plan = restore([]);
  const call = { action: "set", tasks: [{ subject: "Dig", blockedBy: [1] }] };
  assert.throws(() => apply(plan, call), { code: "bad_dependency", message: /^Error: "Dig" \(new\) cannot/ });
  assert.deepEqual(plan.toJSON(), { nextId: 1, phases: [] });
});

test("render is plain unless it is given styles", () => {
  const plan = restore([]);
  assert.deepEqual(render(plan, { width: 80 }), []);
  apply(plan, { action: "set", tasks: ["Dig the long bed"], start: [1] });
  assert.deepEqual(render(plan, { width: 16 }), ["Todos (0/1)", "  ▶ #1 Dig the …"]);
  assert.equal(render(plan, { width: 16, styles: { accent: (text) => `<${text}>` } })[1], "  <▶> #1 <Dig the …>");
});

test("the schema uses only what every provider accepts", () => {
  const check = ({ type, properties = {}, items, required = [], enum: values = [], ...rest }) => {
    assert.deepEqual(rest, {});
    assert.match(type, /^(object|array|string|integer|boolean)$/);
    assert.ok(required.every((name) => name in properties) && values.every((value) => typeof value === "string"));
    for (const node of [...Object.values(properties), ...(items ? [items] : [])]) check(node);
  };
  check(schema());
  assert.equal(schema().properties.action.enum.length, 10);
});

test("no argument ends the process", () => {
  const circular = { action: "view" };
  circular.self = circular;
  const plan = restore([]);
  const forged = Object.create(Object.getPrototypeOf(plan));
  for (const wrong of [undefined, null, -1, Number.NaN, 1n, "x", Symbol(), () => {}, circular, forged]) {
    assert.throws(() => restore(wrong), { code: "invalid_argument" });
    assert.throws(() => apply(wrong, { action: "view" }), { code: "invalid_argument" });
    assert.throws(() => apply(plan, wrong), Error);
    assert.throws(() => render(plan, wrong), { code: "invalid_argument" });
    assert.throws(() => render(plan, { width: 9, styles: { dim: wrong ?? 0 } }), { code: "invalid_argument" });
    assert.equal(restore([{ type: "custom", customType: "pi-todo-native", data: wrong }, null]).warnings.length, 1);
  }
});

for (const name of ["pi9-todo-0.1.0", "pi9-todo-0.3.7", "rpiv-todo-2.11.0", "format-1", "format-2"]) {
  test(`the session ${name} opens whole`, () => {
    const plan = restore(session(name));
    const expected = JSON.parse(read(`sessions/${name}.tasks.json`));
    const fields = (task, index) => Object.fromEntries(Object.keys(expected[index]).map((key) => [key, task[key]]));
    assert.deepEqual([tasksOf(plan).map(fields), plan.warnings], [expected, []]);
  });
}
