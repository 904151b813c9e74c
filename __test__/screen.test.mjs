// The widget, the rows and the record, read off the real TUI.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { todo } from "./support/model.mjs";
import { fixture, startRpc } from "./support/pi.mjs";
import { done, numbered, SET, VIEW, WITH_CONTROLS } from "./support/plans.mjs";
import { KEYS, startTui } from "./support/tui.mjs";

const SCRIPTS = ["漢字とかなのタスク", "👩‍🌾 🇧🇩 ❤️ ☀︎", "বাংলা ভাষায় কাজ", "لا إلا السلام", "မြန်မာစာ လုပ်ငန်း"];
const settings = (values) => ({ "agent/todo/settings.json": values });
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
  const { path } = await pi.send({ type: "export_html", outputPath: pi.at("session.html") });
  const [, encoded] = fs.readFileSync(path, "utf8").match(/id="session-data"[^>]*>([^<]*)/);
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
