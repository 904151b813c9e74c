// The widget, the rows and the record, read off the real TUI.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { bash, call, todo } from "./support/model.mjs";
import { fixture, ROOT, startRpc } from "./support/pi.mjs";
import { done, numbered, SET, VIEW, WITH_CONTROLS } from "./support/plans.mjs";
import { SPEC_KIT_PATH, specKitFile } from "./support/spec-kit.mjs";
import { KEYS, startTui } from "./support/tui.mjs";

const SCRIPTS = ["漢字とかなのタスク", "👩‍🌾 🇧🇩 ❤️ ☀︎", "বাংলা ভাষায় কাজ", "لا إلا السلام", "မြန်မာစာ လုပ်ငန်း"];
const settings = (values) => ({ "agent/todo/settings.json": values });
const SPEC_KIT = { [`work/${SPEC_KIT_PATH}`]: specKitFile() };
const count = (text, pattern) => text.match(new RegExp(pattern, "g"))?.length ?? 0;

/** The cell at which `text` last starts on the screen. */
function cellAt(pi, text) {
  const lines = pi.screen().split("\n");
  const row = lines.findLastIndex((line) => line.includes(text));
  const buffer = pi.terminal.buffer.active;
  return buffer.getLine(buffer.baseY + row).getCell(lines[row].indexOf(text));
}

for (const mode of ["fullscreen", "regular"]) {
  const start = (t, options = {}) => startTui(t, { extensions: WITH_CONTROLS, args: ["--tui-mode", mode], ...options });

  test(`${mode}: every script at every width down to 20`, async (t) => {
    const pi = await start(t, { files: settings({ toolVisibility: "all" }) });
    const tasks = SCRIPTS.map((text) => text.repeat(8));
    await pi.prompt([todo({ tasks }), done(1, 2, 3, 4, 5), todo({ phase: tasks[2], tasks, start: [3] }), done(99)]);
    await pi.press(KEYS.ctrlO);
    for (const cols of [61, 40, 27, 21, 20]) {
      await pi.resize(cols, 40);
      await pi.sees(/^ Todos \(0\/5\)(.*\n){4} +○ #3 /m);
    }
    await pi.type("/todos");
    await pi.sees(/→ ▶ #3/);
  });

  test(`${mode}: a short terminal, Ctrl+O and the collapse key`, async (t) => {
    const pi = await start(t, { files: settings({ toolVisibility: "none" }) });
    const phases = numbered(40, "Phase").map((name) => ({ name, tasks: numbered(7) }));
    await pi.prompt([todo({ phases, start: [140] })]);
    await pi.sees(/\+2 more\n +○ #140 Task 7 · paused\n(.*\n){2} +Phase 23 0\/7 · \+35 phases/);
    await pi.press(KEYS.ctrlO);
    assert.ok(count(await pi.sees(/#1 Task 1/), "#\\d") > 20);
    await pi.resize(80, 10);
    await pi.sees(/Todos \(0\/280\).*\n +○ #140 Task 7 · paused\n(.*\n)+.*model/);
    await pi.press(KEYS.altT);
    await pi.sees(/Todos \(0\/280\) ○ #140 Task 7 · paused \(alt\+t to expand\)/);
  });

  test(`${mode}: a run of one phase of a long file, and its wait after a provider's error`, async (t) => {
    const pi = await start(t, { cols: 80, rows: 24, files: SPEC_KIT, settings: { retry: { enabled: false } } });
    await pi.type(`/todos import ${SPEC_KIT_PATH}`);
    await pi.type("/todos start T005");
    // Each error makes the next wait longer, which gives a slow machine time.
    pi.model.script.push(todo({ start: [37] }), ...Array(5).fill(new Error("rate limit")));
    await pi.type("/todos run Phase 4");
    const screen = await pi.sees(/Retrying at [\d:]+ \(Esc ends the run\): .*rate limit/);
    assert.match(screen, /Todos \(4\/90\) .*running Phase 4: 0 done, 19 left · .*tasks\.md/);
    assert.match(screen, /Phase 4: .* › Implementation.* 0\/16.*\n {5}○ #35 .*\n {7}○ #36 .*\n {9}▶ #37 /);
    await pi.press(KEYS.escape);
    await pi.sees(/To go on: \/todos run Phase 4/);
    await pi.seesNo(/Retrying at|running Phase/);
  });

  test(`${mode}: colours follow the theme, and an idle Pi writes nothing`, async (t) => {
    const pi = await start(t, { settings: { theme: "dark" } });
    await pi.prompt([SET, done(2)]);
    assert.ok(cellAt(pi, "Plant").isStrikethrough() && !cellAt(pi, "Water").isStrikethrough());
    const colours = () => [cellAt(pi, "Dig").getFgColor(), cellAt(pi, "todo set").getBgColor()];
    const dark = colours();
    await pi.type("/use-theme light");
    assert.ok(colours().every((colour, at) => colour !== dark[at]));
    await pi.settle(500);
    const { bytes } = pi;
    await sleep(1500);
    assert.equal(pi.bytes, bytes);
  });
}

test("finished rows leave at the next prompt, and each list gets one record that survives /reload", async (t) => {
  const pi = await startTui(t, { rows: 80 });
  await pi.prompt([SET, done(1)]);
  await pi.sees(/✓ #1 Dig/);
  await pi.prompt();
  await pi.sees(/Todos \(1\/3\).*\n +○ #2 Plant/);
  await pi.prompt([done(2, 3), todo({ subject: "Rake" }), done(4)]);
  const records =
    /Todos \(3\/3\) finished\n.*Dig.*\n.*Plant.*\n.*Water.*\n+ ✓ #4 Rake\n+ Todos \(1\/1\) finished\n +✓ #4 Rake/;
  await pi.sees(records);
  await pi.type("/reload");
  await pi.sees(/Reloaded/);
  assert.equal(count(await pi.sees(records), "Todos \\("), 2);
  assert.doesNotMatch(JSON.stringify(pi.requests.at(-1)), /finished/);
});

test("only the latest set follows the plan, errors show, and a hidden row takes no line", async (t) => {
  const pi = await startTui(t, { rows: 80, files: settings({ widgetPlacement: "off", toolVisibility: "set-only" }) });
  await pi.prompt([todo({ action: "set", tasks: ["Old"] }), SET, ["Before.", done(1)], VIEW, ["After.", done(9)]]);
  await pi.sees(
    /todo set · 0\/3 done · 3 tasks, started #1 Dig \(ctrl\+o to expand\)\n(.*\n)+ Before.\n\n After.\n+ todo transition\n Error: There is no task #9/,
  );
  await pi.press(KEYS.ctrlO);
  await pi.sees(/0\/1 done\n +○ #1 Old\n(.*\n)+ todo set · 1\/3 done\n +✓ #1 Dig/);
  await pi.type("/todos done 2");
  assert.doesNotMatch(await pi.sees(/todo set · 2\/3 done/), /Todos \(/);
});

test("a call draws while its arguments stream, and the widget can sit below the editor", async (t) => {
  const pi = await startTui(t, { files: settings({ widgetPlacement: "belowEditor", fallbackGlyphs: false }) });
  await pi.prompt([[SET, { between: () => pi.sees(/todo set …/) }]]);
  await pi.sees(/──────\n Todos \(0\/3\).*\n +\u{f0130} #1 Dig/u);
});

for (const [name, row] of [
  ["pi9-todo-0.3.7", /todo transition · 3\/7 done · 8 tasks, on #5 Wire/],
  ["format-1", /todo transition · 1\/8 done · Completed #1 Read/],
  ["rpiv-todo-2.11.0", /todo create · 0\/1 done/],
]) {
  test(`the rows of ${name}, and an old record, still draw`, async (t) => {
    const files = {
      "sessions/old.jsonl": fs.readFileSync(fixture("sessions", `${name}.jsonl`)),
      ...settings({ toolVisibility: "all" }),
    };
    const pi = await startTui(t, {
      extensions: WITH_CONTROLS,
      rows: 200,
      files,
      args: ["--session", "../sessions/old.jsonl"],
    });
    await pi.sees(row);
    await pi.type("/old-record");
    await pi.sees(/Todos \(1\/1\) finished\n +✓ #1 Old work/);
  });
}

test("rows read well in the HTML export", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt([todo({ action: "set", tasks: ["Dig <deep>"], start: [1] }), VIEW]);
  const exported = await pi.send({ type: "export_html", outputPath: pi.at("session.html") });
  const [, encoded] = fs.readFileSync(exported.path, "utf8").match(/id="session-data"[^>]*>([^<]*)/);
  const [row, hidden] = Object.values(JSON.parse(Buffer.from(encoded, "base64")).renderedTools);
  assert.match(
    row.resultHtmlExpanded.replace(/<[^>]*>/g, "").replaceAll("&nbsp;", " "),
    /todo set · 0\/1 done +▶ #1 Dig &lt;deep&gt;/,
  );
  assert.match(hidden.resultHtmlExpanded, /view.*Dig/);
});

test("a list that is finished, undone and finished again has one record", async (t) => {
  const pi = await startTui(t, { rows: 60 });
  await pi.prompt([SET, done(1, 2)]);
  for (const line of ["/todos done 3", "/todos undo", "/todos done 3"]) await pi.type(line);
  assert.equal(count(await pi.sees(/Todos \(3\/3\) finished/), "Todos \\("), 1);
});

test("a failed check shows once, and a run's message takes one line until it is expanded", async (t) => {
  const pi = await startTui(t, { rows: 80, files: { "work/TODO.md": "- [ ] Dig\n" } });
  await pi.type("/todos import TODO.md");
  await pi.type("/todos check 1 test -f hole");
  pi.model.script.push(done(1), bash("touch hole"), done(1));
  await pi.type("/todos run");
  const screen = await pi.sees(/The run succeeded/);
  assert.equal(count(screen.replace(/\s+/g, " "), "failed with exit code 1"), 1);
  assert.match(screen, /\n \/todos run · Do #1 "Dig" at TODO\.md:1\n\n/);
  await pi.press(KEYS.ctrlO);
  await pi.sees(/If you cannot do a task/);
});

test("Pi's start-up list gives the package's folder as its name", async (t) => {
  const pi = await startTui(t, { settings: { quietStartup: false } });
  const [, name] = (await pi.sees(/\[Extensions\]/)).match(/\[Extensions\]\s+(\S+)/);
  assert.equal(name, path.basename(ROOT));
});

test("only tasks that no file holds get a copy before Pi saves, and a remark once", async (t) => {
  const pi = await startRpc(t, { files: SPEC_KIT });
  const copies = () => fs.globSync(pi.at("agent/todo/unsaved/**/*.jsonl")).length;
  const said = [await pi.command(`/todos import ${SPEC_KIT_PATH}`), await pi.command("/todos done T005")];
  assert.equal(copies(), 0);
  said.push(await pi.command("/todos add Dig"), await pi.command("/todos add Rake"));
  assert.equal(copies(), 1);
  assert.deepEqual(
    said.map((text) => text.includes("/todos carry")),
    [false, false, true, false],
  );
  await pi.command("/todos export");
  assert.equal(copies(), 0);
});

test("a check that fails in a script shows, although the script hides the refusal", async (t) => {
  const pi = await startTui(t, { rows: 60, args: ["--tools", "todo,bash,codemode"] });
  const code = "await tools.todo({ done: [1] }).catch(() => {});";
  await pi.prompt([todo({ subject: "Dig", check: "test -f hole" }), call("codemode", { code })]);
  await pi.sees(/Check of #1 failed with exit code 1\n +\$ test -f hole/);
});
