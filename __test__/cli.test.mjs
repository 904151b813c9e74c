// `pi-todo`, on sessions that the real Pi wrote.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { restore } from "../index.js";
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

test("help, version and faults", () => {
  const nowhere = { options: { cwd: scratch(), env: { HOME: scratch() } } };
  assert.match(piTodo(nowhere, ["--help"]).stdout, /^Usage: pi-todo/);
  assert.match(piTodo(nowhere, ["--version"]).stdout, /^\d+\.\d+\.\d+\n$/);
  for (const [args, status, reason] of [
    [[], 1, /no session of .* has a plan/],
    [["missing.jsonl"], 1, /cannot read missing\.jsonl/],
    [[path.join(ROOT, "README.md")], 1, /README\.md/],
    [["--jsn"], 2, /--jsn/],
    [["--json", "--line"], 2, /only one/],
  ]) {
    const printed = piTodo(nowhere, args);
    assert.deepEqual([printed.status, printed.stdout], [status, ""]);
    assert.match(printed.stderr, reason);
  }
});
