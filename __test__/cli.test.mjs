// `pi-todo`, on task files and on sessions that the real Pi wrote.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { fromMarkdown, restore } from "../index.js";
import { todo } from "./support/model.mjs";
import { runNode } from "./support/node.mjs";
import { print, ROOT, scratch } from "./support/pi.mjs";
import { done, SET } from "./support/plans.mjs";

function piTodo({ options }, args, env = {}) {
  const script = path.join(ROOT, "bin/pi-todo.js");
  return runNode([script, ...args], { ...options, env: { ...options.env, ...env } });
}

test("each format, with no colour in a pipe", async () => {
  const pi = await print(["Go."], [SET, done(2)]);
  const printed = (...args) => piTodo(pi, [...args, pi.sessionFile()]).stdout;
  assert.match(printed(), /^Todos \(1\/3\).*\n {2}▶ #1 Dig\n {2}✓ #2 Plant\n {2}○ #3 Water\n$/);
  assert.equal(printed("--line"), "Todos (1/3) ▶ #1 Dig\n");
  assert.equal(printed("--markdown"), "- [/] Dig\n- [x] Plant\n- [ ] Water\n");
  const plan = restore(pi.entries());
  assert.deepEqual(JSON.parse(printed("--json")), { ...plan.toJSON(), progress: plan.progress });
});

test("it finds sessions as Pi does, and --line reads the newest alone", async () => {
  const pi = await print(["Go."], [SET], { ownSessionDir: false });
  assert.match(piTodo(pi, ["--line"]).stdout, /#1 Dig/);
  const [folder] = fs.globSync(pi.at("agent/sessions/*"));
  const file = path.join(folder, fs.readdirSync(folder)[0]);
  await print(["Hello."], [], { dir: pi.dir, ownSessionDir: false });
  assert.match(piTodo(pi, []).stdout, /#1 Dig/);
  assert.match(piTodo(pi, ["--line"]).stderr, /the newest session .* has no plan/);
  assert.match(piTodo(pi, ["--line"], { PI_SESSION_FILE: file }).stdout, /#1 Dig/);

  const moved = pi.at("moved");
  fs.renameSync(folder, moved);
  assert.equal(piTodo(pi, []).status, 1);
  assert.equal(piTodo(pi, ["--session-dir", moved]).status, 0);
  assert.equal(piTodo(pi, [], { PI_CODING_AGENT_SESSION_DIR: moved }).status, 0);
  fs.writeFileSync(pi.at("agent/settings.json"), JSON.stringify({ sessionDir: "~/moved" }));
  assert.equal(piTodo(pi, []).status, 0);
  assert.equal(piTodo({ options: { ...pi.options, cwd: scratch() } }, []).status, 1);
});

/** A folder with these files, and no Pi. */
function folderWith(files) {
  const cwd = scratch();
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), text);
  }
  return { options: { cwd, env: { HOME: cwd } } };
}

test("a task file in each format, with its unread lines on standard error", () => {
  const list = "- [x] Dig\n- [ ] Plant\n  - [ ] Beans\n";
  const text = `${list}\n\`\`\`\n- [ ] Hidden\n\`\`\`\n`;
  const here = folderWith({ "tasks.md": text, "wide.md": Buffer.from(`\uFEFF${list}`, "utf16le") });
  const { status, stdout, stderr } = piTodo(here, ["tasks.md"]);
  assert.match(stdout, /^Todos \(1\/3\).*✓ #1 Dig.*#2 Plant.*○ #3 Beans\n$/s);
  assert.deepEqual([status, stderr], [0, "pi-todo: Not read: line 6, where a box is inside a code block.\n"]);
  assert.match(piTodo(here, ["--line", "tasks.md"]).stdout, /^Todos \(1\/3\) .*#3 Beans\n$/);
  assert.equal(piTodo(here, ["--markdown", "wide.md"]).stdout, list);
  const plan = fromMarkdown(text);
  const json = JSON.parse(piTodo(here, ["--json", "tasks.md"]).stdout);
  assert.deepEqual(json, { ...plan.toJSON(), progress: plan.progress });
});

test("a session is known by its first line or by its name", async () => {
  const pi = await print(["Go."], [SET]);
  const here = folderWith({ "saved.txt": fs.readFileSync(pi.sessionFile()), "cut.jsonl": "- [x] Dig\n" });
  assert.equal(piTodo(here, ["--line", "saved.txt"]).stdout, "Todos (0/3) ▶ #1 Dig\n");
  assert.match(piTodo(here, ["cut.jsonl"]).stderr, /cut\.jsonl: it is not a Pi session/);
});

test("--finished on a task file", () => {
  for (const [name, text, status, reason] of [
    ["a.md", "- [x] Dig\n- [-] Rake\n- [ ]* Paint\n  - [ ] Prime\n", 0, /^$/],
    ["a.md", "- [x] Dig\n  - [ ] Edge\n", 1, /has 1 open task\. Next: Edge/],
    ["a.md", "- [x] Dig\n- [?] Ask\n", 1, /Next: Ask/],
    [".kiro/specs/a/tasks.md", "- [x] Dig\n- [-] Rake\n", 1, /Next: Rake/],
    ["a.md", "# Tasks\n", 1, /no tasks/],
    ["a.md", "<<<<<<< ours\n- [x] Dig\n=======\n- [x] Rake\n>>>>>>> theirs\n", 1, /conflict/],
    ["a.md", "- [x] Dig\n\n```\n- [ ] Rake\n", 1, /a\.md, line 3/],
  ]) {
    const printed = piTodo(folderWith({ [name]: text }), ["--finished", name]);
    assert.deepEqual([printed.status, printed.stdout], [status, ""], text);
    assert.match(printed.stderr, reason);
  }
  const both = piTodo(folderWith({ "a.md": "- [ ] Dig\n" }), ["--finished", "--json", "a.md"]);
  assert.deepEqual([both.status, JSON.parse(both.stdout).progress.total], [1, 1]);
});

test("--finished on a session goes by its plan and by its followed file as that is now", async () => {
  const files = { "work/tasks.md": "- [ ] Dig\n- [ ] Plant\n" };
  const cancel = todo({ action: "update", id: 2, status: "cancelled", note: "Too cold" });
  const pi = await print(["/todos import tasks.md", "Go."], [done(1), cancel], { files });
  const saved = fs.readFileSync(pi.sessionFile());
  const verdict = (text) => {
    if (text) fs.writeFileSync(pi.at("work/tasks.md"), text);
    const { status, stderr } = piTodo(pi, ["--finished", "--session-dir", pi.at("sessions")]);
    return `${status} ${stderr}`;
  };
  assert.match(verdict(), /^1 .*tasks\.md has 1 open task\. Next: Plant/);
  assert.equal(verdict("- [x] Dig\n- [x] Plant\n"), "0 ");
  assert.match(verdict("- [x] Dig\n- [x] Plant\n- [ ] Water\n"), /^1 .*Next: Water/);
  assert.match(piTodo(pi, ["--line", pi.sessionFile()]).stdout, /○ #3 Water/);
  fs.rmSync(pi.at("work/tasks.md"));
  assert.match(verdict(), /^1 .*cannot read tasks\.md.*cannot tell/s);
  assert.deepEqual(fs.readFileSync(pi.sessionFile()), saved);

  await print(["Hello."], [], { dir: pi.dir });
  assert.match(verdict("- [x] Dig\n- [x] Plant\n"), /^1 .*the newest session .* has no plan/);
});

test("help, version and faults", () => {
  const nowhere = { options: { cwd: scratch(), env: { HOME: scratch() } } };
  assert.match(piTodo(nowhere, ["--help"]).stdout, /^Usage: pi-todo/);
  assert.match(piTodo(nowhere, ["--version"]).stdout, /^\d+\.\d+\.\d+\n$/);
  for (const [args, status, reason] of [
    [[], 1, /no session of .* has a plan/],
    [["missing.jsonl"], 1, /cannot read missing\.jsonl/],
    [["missing.md"], 1, /cannot read missing\.md/],
    [["."], 1, /not a regular file/],
    [[path.join(ROOT, "LICENSE")], 1, /LICENSE: It has no tasks/],
    [["--finished", ""], 2, /name of the file is empty/],
    [["--jsn"], 2, /--jsn/],
    [["--json", "--line"], 2, /only one/],
  ]) {
    const printed = piTodo(nowhere, args);
    assert.deepEqual([printed.status, printed.stdout], [status, ""]);
    assert.match(printed.stderr, reason);
  }
});
