// What a whole job sends, with and without `--fresh` and beside @juicesharp/rpiv-todo, in the real Pi.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { prepare, ROOT } from "../__test__/support/pi.mjs";
import { jobFiles, ourModel, peerModel, TASK_FILE } from "./fresh-job.mjs";
import { row, table } from "./measure.mjs";

const CACHE_READ = 0.1;
const CACHE_WRITE = 1.25;
const ours = (command) => ({ extension: ROOT, model: ourModel, prompts: [`/todos import ${TASK_FILE}`, command] });
const WAYS = {
  "rpiv-todo": {
    extension: path.join(ROOT, "node_modules/@juicesharp/rpiv-todo"),
    model: peerModel,
    prompts: [`Do every task in ${TASK_FILE}.`],
  },
  "`/todos run`": ours("/todos run"),
  "`/todos run --fresh`": ours("/todos run --fresh"),
};
const JOBS = {
  "60 tasks": { tasks: 60 },
  "60 tasks, window of 1,000k": { tasks: 60, contextWindow: 1_000_000 },
  "20 tasks": { tasks: 20 },
  "10 tasks": { tasks: 10 },
  "5 tasks": { tasks: 5 },
  "60 tasks, large libraries": { tasks: 60, shared: 24_000 },
  "20 tasks, large libraries": { tasks: 20, shared: 24_000 },
  "10 tasks, large libraries": { tasks: 10, shared: 24_000 },
};

/** Adds up requests. The messages that a request shares with the start of the one before are read from the cache. */
class Meter {
  requests = 0;
  tokens = 0;
  cost = 0;
  #previous = [];

  /** Returns the size of the request. */
  add({ tools = [], messages }) {
    const parts = [tools, ...messages].map((part) => ({ json: JSON.stringify(part) }));
    let isCached = true;
    let size = 0;
    for (const [index, part] of parts.entries()) {
      isCached &&= part.json === this.#previous[index]?.json;
      part.tokens = isCached ? this.#previous[index].tokens : countTokens(part.json);
      size += part.tokens;
      this.cost += part.tokens * (isCached ? CACHE_READ : CACHE_WRITE);
    }
    this.#previous = parts;
    this.requests++;
    this.tokens += size;
    return size;
  }

  /** A compaction's request shares nothing with the others, and is not written to the cache. */
  addSummary({ messages }) {
    const size = countTokens(JSON.stringify(messages));
    this.requests++;
    this.tokens += size;
    this.cost += size;
  }
}

async function play({ extension, model, prompts }, { tasks, shared = 6000, contextWindow = 200_000 }) {
  const run = await prepare({ extensions: [extension], files: jobFiles(tasks, shared), args: ["-p", ...prompts] });
  const provider = { ...run.model.provider, models: [{ id: "model", contextWindow }] };
  fs.writeFileSync(run.at("agent/models.json"), JSON.stringify({ providers: { scripted: provider } }));
  const meter = new Meter();
  const answer = (request) => {
    run.requests.length = 0;
    return [model(request), { tokens: meter.add(request) }].flat();
  };
  run.model.script.push(...Array(20 * tasks).fill(answer));
  const exited = promisify(execFile)(run.argv[0], run.argv.slice(1), run.options);
  exited.child.stdin.end();
  await exited;
  run.model.close();
  for (const request of run.model.summaries) meter.addSummary(request);

  const entries = run.entries();
  const messages = entries.flatMap((entry) => entry.message ?? []);
  const calls = messages.flatMap((message) => (message.role === "assistant" ? message.content : []));
  assert.equal(run.results("write").length, tasks, "Every task is done once.");
  assert.equal(messages.find((message) => message.isError)?.content[0].text, undefined);
  return Object.assign(meter, {
    reads: run.results("read").length,
    lookUps: calls.filter((call) => ["get", "view", "list"].includes(call.arguments?.action)).length,
    cuts: entries.filter((entry) => entry.type === "compaction" || entry.customType === "pi-todo-native:fresh").length,
  });
}

const thousands = (value) => `${Math.round(value / 1000).toLocaleString("en")}k`;
const withShare = (value, peers) => `${thousands(value)} (${(value / peers).toFixed(2)})`;

table("Job", "With", "Input tokens", "Cost with caching", "Requests", "Files read", "`get` or `view`", "Context cut");
for (const [name, job] of Object.entries(JOBS)) {
  let peer;
  for (const [label, way] of Object.entries(WAYS)) {
    const played = await play(way, job);
    const title = peer ? "" : name;
    peer ??= played;
    const sent = [withShare(played.tokens, peer.tokens), withShare(played.cost, peer.cost)];
    row(title, label, ...sent, played.requests, played.reads, played.lookUps, played.cuts);
  }
}
