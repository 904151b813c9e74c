// This extension against @juicesharp/rpiv-todo, in turn in one run.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import { fileURLToPath } from "node:url";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { scratch } from "../__test__/support/pi.mjs";
import { load, OURS, openSession, PEER, start, WIDTH } from "./host.mjs";
import { ours, peer } from "./jobs.mjs";
import { duration, inTurn, ratio, row, table, time } from "./measure.mjs";

const TOOLS = [
  { ...ours, path: OURS },
  { ...peer, path: PEER },
];
const FLOOR = fileURLToPath(new URL("floor.ts", import.meta.url));
const number = (value) => value.toLocaleString("en");

function report(cost, [mine, theirs], target, format = number) {
  const verdict = theirs / mine >= target ? "" : " (missed)";
  row(cost, format(mine), format(theirs), ratio(theirs / mine), `${target}×${verdict}`);
}

async function eachTool(work) {
  const results = [];
  for (const tool of TOOLS) results.push(await work(tool));
  return results;
}

/** Plays `calls` in a new session, and leaves it running. */
async function play(tool, calls) {
  const host = await start(await load(tool.path));
  const before = host.bytes();
  const exchanges = [];
  for (const call of calls) exchanges.push([JSON.stringify(call), await host.call(call)]);
  return Object.assign(host, { exchanges, written: host.bytes() - before });
}

/** A call and its result as a chat-completions request carries them, with a short id. */
function asSent([args, content]) {
  const call = { id: "call_1", type: "function", function: { name: "todo", arguments: args } };
  return JSON.stringify([call, { role: "tool", content, tool_call_id: call.id }]);
}

async function standingPrompt() {
  const [mine, theirs] = await eachTool(async (tool) => {
    const host = await play(tool, []);
    const { name, description, parameters, promptSnippet, promptGuidelines } = host.tool;
    await host.stop();
    return countTokens(
      [JSON.stringify({ name, description, parameters }), promptSnippet, ...promptGuidelines].join("\n"),
    );
  });
  row("Standing prompt, tokens", mine, theirs, ratio(theirs / mine), `at most 600${mine > 600 ? " (missed)" : ""}`);
}

async function job(count, bytesTarget) {
  const runs = await eachTool(async (tool) => {
    const host = await play(tool, tool.job(count));
    await host.stop();
    return host;
  });
  const tokens = (texts) =>
    runs.map((run) => run.exchanges.flatMap(texts).reduce((sum, text) => sum + countTokens(text), 0));
  report(`Tokens as sent, job of ${count} tasks`, tokens(asSent), 2);
  report(
    "The same, arguments and result text alone",
    tokens((pair) => pair),
    2,
  );
  report(
    `Session bytes, job of ${count} tasks`,
    runs.map((run) => run.written),
    bytesTarget,
  );
}

async function loading() {
  const script = fileURLToPath(new URL("load.mjs", import.meta.url));
  // jiti keeps its cache in the temporary folder.
  const once = (tool, TMPDIR) => Number(execFileSync(process.execPath, [script, tool.path], { env: { TMPDIR } }));
  report(
    "Load, cold cache",
    await inTurn(
      7,
      TOOLS.map((tool) => () => once(tool, scratch())),
    ),
    2,
    duration,
  );
  const warm = scratch();
  for (const tool of TOOLS) once(tool, warm);
  report(
    "Load, warm cache",
    await inTurn(
      9,
      TOOLS.map((tool) => () => once(tool, warm)),
    ),
    10,
    duration,
  );
}

async function changeAndFrame(count, target) {
  const hosts = await eachTool((tool) => play(tool, tool.plan(count)));
  await hosts[0].call({ action: "update", id: count, status: "in_progress" });
  const [entry, { message }] = hosts[0].session.getBranch().slice(-2);
  process.env.SAVED_CALL = JSON.stringify({ ...entry, ...message });
  await hosts[0].call({ action: "update", id: count, status: "pending" });
  const least = await play({ path: FLOOR }, []);
  const times = count > 100 ? 100 : 400;
  const change = (host) => async (index) => {
    const id = 1 + ((index >> 1) % count);
    await host.call({ action: "update", id, status: index % 2 ? "pending" : "in_progress" });
    host.widget?.render(WIDTH);
  };
  const [mine, theirs, floor] = await inTurn(
    15,
    [...hosts, least].map((host) => () => time(change(host), times)),
  );
  report(`One status change, ${number(count)} tasks`, [mine, theirs], target, duration);
  row("The same, Pi's validating and saving alone", duration(floor), duration(theirs), ratio(theirs / floor), "floor");
  if (count === 10) {
    const frames = hosts.map((host) => () => time(() => host.widget.render(WIDTH), 5000));
    report("Unchanged frame, 10 tasks", await inTurn(11, frames), 50, duration);
  }
  for (const host of hosts) await host.stop();
}

const HISTORIES = {
  "a job that is all but done": (tool, count) => tool.job(count).slice(0, -1),
  "a plan built one `create` at a time": (_tool, count) => peer.plan(count),
};

async function resume(history, count, target) {
  const files = await eachTool(async (tool) => {
    const host = await play(tool, HISTORIES[history](tool, count));
    await host.stop();
    return host.session.getSessionFile();
  });
  const open = (tool, index) => async () => {
    const loaded = await load(tool.path);
    let host;
    globalThis.gc();
    const elapsed = await time(async () => {
      host = await start(loaded, openSession(files[index]));
      if (!host.widget.render(WIDTH).length) throw new Error("The plan did not come back.");
    });
    await host.stop();
    return elapsed;
  };
  const onlyRead = () => {
    globalThis.gc();
    return time(() => openSession(files[0]));
  };
  const [mine, theirs, floor] = await inTurn(count > 100 ? 7 : 21, [...TOOLS.map(open), onlyRead]);
  report(`Resume, ${number(count)} tasks, ${history}`, [mine, theirs], target, duration);
  if (theirs / mine < target)
    row("The same, Pi's reading of our file alone", duration(floor), duration(theirs), ratio(theirs / floor), "floor");
  for (const file of files) fs.rmSync(file);
}

console.log(`${os.cpus()[0].model}, ${os.availableParallelism()} cores, ${os.type()}, Node ${process.versions.node}`);
table("Cost", "pi-todo-native", "rpiv-todo", "Ratio", "Target");
await standingPrompt();
await job(24, 6);
await job(100, 20);
await loading();
await changeAndFrame(10, 2);
await changeAndFrame(100, 4);
await changeAndFrame(1000, 20);
for (const history of Object.keys(HISTORIES)) {
  await resume(history, 100, 3);
  await resume(history, 1000, 30);
}
