// What long sessions and many sessions cost: each model request, `/todos carry` and `pi-todo`.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { ROOT, scratch } from "../__test__/support/pi.mjs";
import { HOME, load, newSession, OURS, start } from "./host.mjs";
import { ours } from "./jobs.mjs";
import { duration, inTurn, ratio, row, table, time } from "./measure.mjs";

const OUTPUT = [{ type: "text", text: "A line of a tool's output, as long as most are.\n".repeat(40) }];

/** A plan of 24 tasks, and then other tools' calls until the session has `entries` entries. */
async function sessionOf(entries, folder) {
  const host = await start(await load(OURS), newSession(folder));
  await host.call(ours.job(24)[0]);
  await host.command("cancel 9");
  for (let turn = 0; turn < entries / 2; turn++) {
    const call = { type: "toolCall", id: `call_${turn}`, name: "bash", arguments: {} };
    host.session.appendMessage({ role: "assistant", content: [call], stopReason: "toolUse", timestamp: turn });
    host.session.appendMessage({
      role: "toolResult",
      toolCallId: call.id,
      toolName: "bash",
      content: OUTPUT,
      timestamp: turn,
    });
  }
  return host;
}

async function requests(entries) {
  const host = await sessionOf(entries);
  const { messages } = host.session.buildSessionContext();
  const request = () => time(() => host.request(messages));
  const first = await request();
  // Pi copies the messages for its handlers, whatever those then do.
  const [later, copy] = await inTurn(21, [request, () => time(() => structuredClone(messages))]);
  row(entries.toLocaleString("en"), duration(first), duration(later), duration(copy));
}

/** Each session has its plan at its very start, so the whole file has to be read. */
async function carry(sessions) {
  const folder = scratch();
  const source = (await sessionOf(860, folder)).session.getSessionFile();
  for (let copy = 1; copy < sessions; copy++) fs.copyFileSync(source, path.join(folder, `copy-${copy}.jsonl`));
  const host = await start(await load(OURS), newSession(folder));
  const [elapsed] = await inTurn(3, [() => time(() => host.command("carry"))]);
  if (!host.options?.length) throw new Error(host.notice);

  const node =
    (...args) =>
    () =>
      time(() => execFileSync(process.execPath, args, { cwd: HOME }));
  const line = node(path.join(ROOT, "bin/pi-todo.js"), "--line", "--session-dir", folder);
  fs.rmSync(host.session.getSessionFile());
  const empty = path.join(scratch(), "empty.js");
  fs.writeFileSync(empty, "");
  const [printed, bare] = await inTurn(21, [line, node(empty)]);
  const megabytes = (fs.statSync(source).size / 1e6).toFixed(1);
  row(
    `${sessions.toLocaleString("en")} of ${megabytes} MB`,
    duration(elapsed),
    duration(printed),
    ratio(printed / bare),
  );
  fs.rmSync(folder, { recursive: true });
}

table("Entries in the session", "First request", "Each later request", "Pi's own copy of the messages");
for (const entries of [50, 5000]) await requests(entries);
table("Sessions", "`/todos carry`, to its choice", "`pi-todo --line`", "Against an empty Node script");
for (const sessions of [10, 1000]) await carry(sessions);
