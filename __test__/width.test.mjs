// No line of any view is wider than its width by Pi's own measure, and an unchanged frame costs nothing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { visibleWidth } from "@earendil-works/pi-tui";
import { load, OURS, start } from "../bench/host.mjs";
import { load as loadAddon } from "../binding.js";
import { apply, render, restore } from "../index.js";
import { randomBelow } from "./support/random.mjs";

const WORDS = "plain é e\u0301 漢字 ｶﾞｷﾞ 한글 👩‍🌾 👍🏽 🇧🇩 🇧 ❤️ ⌚︎ 1️⃣ لا বাংলা ক্ষো தமிழ் മലയാളം සිංහල မြန်မာ ខ្មែរ ทำ \t".split(
  " ",
);

function seeded(seed) {
  const below = randomBelow(seed);
  const piece = (wild) =>
    wild && below(3) === 0
      ? String.fromCodePoint(0xa0 + below(below(2) ? 0x2000 : 0x1ff00))
      : WORDS[below(WORDS.length)];
  return (wild) => `x${Array.from({ length: 1 + below(20) }, () => piece(wild)).join(below(2) ? "" : " ")}`;
}

function plan(text) {
  const tasks = ["completed", "in_progress", "waiting", "pending"].map((status, at) => {
    return { subject: text() + at, status, activeForm: text(), description: text(), blockedBy: at > 1 ? [2] : [] };
  });
  const nested = { subject: text(), subtasks: [{ subject: text(), subtasks: [text()] }] };
  return { action: "set", phases: [{ name: `${text()} › ${text()}`, tasks: [...tasks, nested] }] };
}

function assertFits(draw) {
  for (let width = 70; width >= 1; width--) {
    const lines = draw(width);
    assert.ok(lines.length > 0 && !lines[0].startsWith("todo: "), lines[0]);
    for (const line of lines)
      assert.ok(visibleWidth(line) <= width && !line.includes("\n"), `${width}: ${JSON.stringify(line)}`);
  }
}

/** Every view of one plan, as Pi would hold them. */
async function views(host, args, error) {
  await host.call(args);
  const { tool, theme, widget } = host;
  const result = host.session.getLeafEntry().message;
  const context = { args, outputPad: 1, expanded: false, keyText: () => "ctrl+o" };
  await host.command("");
  return [
    widget,
    host.panel,
    tool.renderCall(args, theme, { ...context, isPartial: true }),
    ...[false, true].flatMap((expanded) => [
      tool.renderResult(result, {}, theme, { ...context, expanded, isError: false }),
      tool.renderResult({ content: [{ type: "text", text: error }] }, {}, theme, {
        ...context,
        expanded,
        isError: true,
      }),
    ]),
    host.runner.getEntryRenderer("pi-todo-native")({ data: { record: result.details } }, {}, theme),
  ];
}

test("every view in Pi, with any text", async () => {
  const host = await start(await load(OURS));
  const text = seeded(1);
  for (let round = 0; round < 25; round++) {
    for (const view of await views(
      host,
      plan(() => text(true)),
      text(true),
    ))
      assertFits((width) => view.render(width));
  }
});

test("render() with no Pi to trim after it, in real scripts", () => {
  const text = seeded(2);
  for (let round = 0; round < 100; round++) {
    const current = restore([]);
    apply(current, plan(text));
    assertFits((width) => render(current, { width }));
  }
});

test("an unchanged frame makes no native call and returns the same arrays", async (t) => {
  const host = await start(await load(OURS));
  const [widget, , ...rows] = await views(host, plan(seeded(3)), "Error: no.");
  const first = [widget, ...rows].map((view) => view.render(80));
  const spies = ["widget", "row", "record", "restyle"].map((name) =>
    t.mock.method(loadAddon().SessionHandle.prototype, name),
  );
  const calls = () => spies.reduce((sum, spy) => sum + spy.mock.callCount(), 0);
  for (const [at, view] of [widget, ...rows].entries()) assert.equal(view.render(80), first[at]);
  assert.equal(calls(), 0);
  widget.render(79);
  assert.equal(calls(), 1);
});
