// Calls as models really send them, through `apply` and through Pi, whose validation sits between the two.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { load } from "../binding.js";
import { apply, restore, schema } from "../index.js";
import { todo } from "./support/model.mjs";
import { printedBy } from "./support/node.mjs";
import { fixture, ROOT, startRpc } from "./support/pi.mjs";
import { done, outline, SET, tasksOf } from "./support/plans.mjs";

/**
 * Each case makes its `given` calls and then `call`, which leaves `plan` and `fields`, or is `refused`.
 * `orRefused` allows either. The text has all that it `says` and nothing that it `omits`.
 */
const CASES = JSON.parse(fs.readFileSync(fixture("calls.json"), "utf8"));

/** `send` makes a call and resolves to its text. `entries` gives the entries so far. */
async function check(sample, send, entries) {
  const { given = [], call, plan, refused = false, orRefused, says = [], omits = [], fields = {} } = sample;
  for (const earlier of given) await send(earlier);
  const before = outline(entries());
  const text = await send(call);
  const wasRefused = text.startsWith("Error:");
  if (!orRefused) assert.equal(wasRefused, refused, text);
  assert.deepEqual(outline(entries()), wasRefused ? before : (plan ?? before));
  for (const part of omits) assert.ok(!text.includes(part), text);
  for (const part of says) assert.ok(text.includes(part), text);
  for (const [id, expected] of Object.entries(fields)) {
    const task = tasksOf(restore(entries())).find((task) => task.id === Number(id));
    assert.partialDeepStrictEqual(task, expected);
  }
}

test("the sample calls, through apply", async (t) => {
  for (const sample of CASES) {
    const [plan, entries] = [restore([]), []];
    const send = (call) => {
      try {
        const { text, entry } = apply(plan, call);
        entries.push(entry);
        return text;
      } catch (error) {
        return error.message;
      }
    };
    await t.test(sample.name, () => check(sample, send, () => entries));
  }
});

test("the sample calls, through Pi", async (t) => {
  const pi = await startRpc(t);
  const send = async (call) => {
    await pi.prompt([todo(call)]);
    const result = pi.results().at(-1);
    assert.equal(result.isError, result.text.startsWith("Error:"));
    return result.text;
  };
  for (const sample of CASES) {
    await send({ action: "clear" });
    await t.test(sample.name, () => check(sample, send, () => pi.entries()));
  }
});

test("the model's history keeps its calls as it wrote them, and each offered call works", async (t) => {
  const pi = await startRpc(t);
  const offered = ({ messages }) => todo(messages.at(-1).content.match(/\{"action".*/)[0]);
  const odd = { Action: "add", phases: '[{"name":"B","tasks":"Rake"}]', start: "#4" };
  const reopen = todo({ action: "update", id: 2, status: "pending" });
  await pi.prompt([SET, todo(odd), offered, done(2), reopen, offered, todo({ todos: ["Dig"] }), offered]);
  assert.deepEqual(
    pi.results().map((result) => result.isError),
    [false, true, false, false, true, false, true, false],
  );
  const sent = pi.requests.at(-1).messages.flatMap((message) => message.tool_calls ?? []);
  assert.deepEqual(JSON.parse(sent[1].function.arguments), odd);
});

test("the declaration and the guidance that reach the model stay within 600 tokens", async (t) => {
  const pi = await startRpc(t);
  await pi.prompt();
  const [{ tools, messages }] = pi.requests;
  const { name, description, parameters } = tools.find((tool) => tool.function.name === "todo").function;
  const { promptSnippet, promptGuidelines } = JSON.parse(load().declaration());
  const guidance = [promptSnippet, ...promptGuidelines];
  assert.deepEqual(parameters, schema());
  for (const line of guidance) assert.ok(messages[0].content.includes(line), line);
  assert.ok(countTokens([JSON.stringify({ name, description, parameters }), ...guidance].join("\n")) <= 600);
});

test("oversized calls are refused in little memory", () => {
  const script = `
    const { apply, restore } = require(${JSON.stringify(ROOT)});
    const many = (item, count) => "[" + (item + ",").repeat(count) + item + "]";
    for (const phases of [many("0", 4e6), many('{"tasks":' + many('"x"', 999) + "}", 1500), "[".repeat(4e6)]) {
      try { apply(restore([]), { action: "set", phases }); } catch (error) { console.log(error.code); }
    }
    console.log(process.resourceUsage().maxRSS < 200_000);`;
  assert.equal(printedBy(["-e", script]), "limit\nlimit\ninvalid_call\ntrue\n");
});
