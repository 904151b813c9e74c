// The Node API. It needs no Pi, so it also runs on every platform that a binary is built for.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { apply, fromMarkdown, render, restore, schema } from "../index.js";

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

const outline = (plan) => tasksOf(plan).map(({ id, parent, subject, status }) => [id, parent, subject, status]);

test("fromMarkdown gives a plan that calls can change, and whose entries restore it", () => {
  const plan = fromMarkdown("\uFEFF- [x] Dig\r\n- [ ] Plant\r\n  - [ ] Beans\r\n- [ ]* Paint\r\n");
  assert.deepEqual([plan.progress.done, plan.progress.ready, plan.warnings], [1, 1, []]);
  const { entry } = apply(plan, { action: "add", tasks: [{ subject: "Peas", subtasks: ["Soak"] }], parent: 2 });
  assert.deepEqual(outline(plan), [
    [1, undefined, "Dig", "completed"],
    [2, undefined, "Plant", "pending"],
    [3, 2, "Beans", "pending"],
    [5, 2, "Peas", "pending"],
    [6, 5, "Soak", "pending"],
    [4, undefined, "Paint", "pending"],
  ]);
  assert.deepEqual(restore([entry]).toJSON(), plan.toJSON());
  const text = "- [x] Dig\n- [ ] Plant\n  - [ ] Beans\n  - [ ] Peas\n    - [ ] Soak\n- [ ]* Paint\n";
  assert.equal(plan.toMarkdown(), text);
  assert.equal(restore([]).toMarkdown(), "");
});

for (const [name, path] of [["fix-plan"], ["kiro", ".kiro/specs/a/tasks.md"], ["openspec"], ["spec-kit"]]) {
  test(`the export of ${name}.md reads as the same plan`, () => {
    const plan = fromMarkdown(read(`task-files/${name}.md`), { path });
    assert.ok(plan.progress.total > 3);
    assert.deepEqual(fromMarkdown(plan.toMarkdown(), { path }).toJSON(), plan.toJSON());
  });
}

test("the path chooses Kiro's marks, for reading and for writing", () => {
  const [kiro, common] = [".kiro/specs/a/tasks.md", "tasks.md"].map((path) => fromMarkdown("- [-] Dig\n", { path }));
  assert.deepEqual([tasksOf(kiro)[0].status, tasksOf(common)[0].status], ["in_progress", "cancelled"]);
  assert.equal(kiro.toMarkdown(), "- [-] Dig\n");
});

test("a check is kept as the person's, and is never run", () => {
  const plan = fromMarkdown("- [ ] Dig\n  Check: `exit 1`\n");
  assert.equal(tasksOf(fromMarkdown(plan.toMarkdown()))[0].check, "exit 1");
  assert.throws(() => apply(plan, { action: "update", id: 1, check: "off" }), { code: "check_locked" });
  apply(plan, { done: [1] });
  assert.deepEqual([tasksOf(plan)[0].status, tasksOf(plan)[0].checked], ["completed", undefined]);
});

test("lines that were not read are warnings, and a text that cannot be trusted is refused", () => {
  assert.match(fromMarkdown("- [ ] Dig\n\n```\n- [ ] Hidden\n```\n").warnings.join(), /^Not read: line 4, .*code/);
  assert.match(fromMarkdown("- [ ] Dig\n  Check: `make | tail`\n").warnings.join(), /line \d.*tail/);
  for (const [text, message] of [
    ["", /^Error: tasks\.md: It has no tasks/],
    ["<<<<<<< ours\n- [x] Dig\n=======\n- [ ] Dig\n>>>>>>> theirs\n", /tasks\.md, line 1: .*conflict/],
    [Array.from({ length: 10_001 }, (_, at) => `- [ ] Task ${at}\n`).join(""), /10,000/],
    [`- [ ] Dig${"\n".repeat(9 << 20)}`, /8 MiB/],
  ]) {
    assert.throws(() => fromMarkdown(text, { path: "tasks.md" }), { code: "invalid_markdown", message });
  }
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
    assert.throws(() => fromMarkdown(wrong), { code: wrong === "x" ? "invalid_markdown" : "invalid_argument" });
    assert.throws(() => fromMarkdown("- [ ] Dig", { path: [wrong] }), { code: "invalid_argument" });
    assert.throws(() => render(plan, wrong), { code: "invalid_argument" });
    assert.throws(() => render(plan, { width: 9, styles: { dim: wrong ?? 0 } }), { code: "invalid_argument" });
    assert.equal(restore([{ type: "custom", customType: "pi-todo-native", data: wrong }, null]).warnings.length, 1);
  }
});

for (const name of [
  "pi9-todo-0.1.0",
  "pi9-todo-0.3.7",
  "rpiv-todo-2.11.0",
  "format-1",
  "format-2",
  "format-2-files",
  "format-3",
]) {
  test(`the session ${name} opens whole`, () => {
    const plan = restore(session(name));
    const expected = JSON.parse(read(`sessions/${name}.tasks.json`));
    const fields = (task, index) => Object.fromEntries(Object.keys(expected[index]).map((key) => [key, task[key]]));
    assert.deepEqual([tasksOf(plan).map(fields), plan.warnings], [expected, []]);
  });
}
