// The manual's examples do what it says.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { apply, restore } from "../index.js";
import { printedBy } from "./support/node.mjs";
import { fixture, ROOT, startRpc } from "./support/pi.mjs";
import { outline } from "./support/plans.mjs";

function blocks(page, language) {
  const text = fs.readFileSync(path.join(ROOT, page), "utf8");
  const all = [...text.matchAll(/^(`{3,})(\w*)\n(.*?)^\1$/gms)];
  return all.filter((block) => block[2] === language).map((block) => block[3]);
}

test("the scripts run", () => {
  const args = ["--input-type=module", "-", fixture("sessions", "format-1.jsonl")];
  const run = (input) => printedBy(args, { input, cwd: ROOT });
  const printed = blocks("docs/api.md", "js").map(run);
  assert.match(printed[0], /▶ #1 Dig.*bad_dependency/s);
  assert.equal(printed[1], "1 of 4 done\n- [x] Dig\n- [ ] Plant\n  - [ ] Beans\n  - [ ] Peas\n\n");
  assert.match(printed[2], /"nextId": 10/);
  assert.match(blocks("README.md", "js").map(run).join(), /○ #1 Write the parser/);
});

test("the calls give the results that are shown", () => {
  const plan = restore([]);
  const exchanges = blocks("docs/tool.md", "")[0].split("→ ").slice(1);
  assert.equal(exchanges.length, 3);
  for (const [call, ...result] of exchanges.map((exchange) => exchange.trim().split("\n"))) {
    assert.equal(apply(plan, JSON.parse(call)).text, result.join("\n"));
  }
});

test("the entries restore", () => {
  const entry = (line) => ({ type: "custom", customType: "pi-todo-native", data: JSON.parse(line) });
  const entries = blocks("docs/format.md", "json")[0].trim().split("\n").map(entry);
  assert.deepEqual(outline(entries), ["Build / Dig / completed", "Build / Rake / pending", "Build / Plant / pending"]);
});

test("the checklist imports, and the settings raise no warning", async (t) => {
  const [[checklist], [settings]] = [blocks("docs/task-files.md", "markdown"), blocks("docs/using.md", "json")];
  const pi = await startRpc(t, { files: { "work/TODO.md": checklist, "agent/todo/settings.json": settings } });
  await pi.command("/todos import TODO.md");
  assert.equal(pi.notices().length, 1);
  assert.equal(
    pi
      .widget()
      .slice(2)
      .map((row) => row.trim()[0])
      .join(""),
    "✓○◊×○",
  );
});

test("every link to a file or a heading of the manual leads there", () => {
  const anchorOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .trim()
      .replaceAll(" ", "-");
  for (const page of fs.globSync(["*.md", "docs/*.md"].map((pattern) => path.join(ROOT, pattern)))) {
    for (const [link, file, anchor] of fs.readFileSync(page, "utf8").matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)) {
      const target = fs.readFileSync(file ? path.join(path.dirname(page), file) : page, "utf8");
      const anchors = target.match(/^#+ .*/gm)?.map(anchorOf);
      assert.ok(!anchor || anchors.includes(anchor), `${page}: ${link}`);
    }
  }
});
