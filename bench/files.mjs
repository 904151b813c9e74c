// What task files cost: following one in Pi, the commands on one, and reading one without Pi.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { randomBelow } from "../__test__/support/random.mjs";
import { fromMarkdown } from "../index.js";
import { HOME, load, OURS, start } from "./host.mjs";
import { subjects, taskFile } from "./jobs.mjs";
import { duration, overRounds, ROUNDS, row, table, time } from "./measure.mjs";

const SIZES = [10, 1000, 10_000];
const FILE = path.join(HOME, "in.md");
/** A file that has only just changed is read again each time, since a second change might not show in its times. */
const SETTLING_MS = 100;
/** For the rows whose rounds are slow to set up. */
const FEW_ROUNDS = 5;

const rounds = async (measure, count) => duration(await overRounds(measure, count));

/** A new session that has imported `text`. */
async function importing(text, flags = "") {
  fs.writeFileSync(FILE, text);
  const host = await start(await load(OURS));
  await host.command(`import in.md ${flags}`);
  assert.match(host.notice, /^Imported/);
  host.request();
  return host;
}

async function timeCommand(host, before, line, answer, count = ROUNDS) {
  return rounds(async (round) => {
    await before(round);
    const elapsed = await time(() => host.command(line));
    assert.match(host.notice, answer);
    return elapsed;
  }, count);
}

/** The model request that comes after the file was saved with the text of that round. */
async function timeSync(host, textOf, count = ROUNDS) {
  return rounds(async (round) => {
    fs.writeFileSync(FILE, textOf(round));
    const bytes = host.bytes();
    const elapsed = await time(() => host.request());
    assert.ok(host.bytes() > bytes, `The change was not taken: ${host.notice}`);
    return elapsed;
  }, count);
}

/** Completes a task, and measures that with `measure`. The task is opened again first. */
async function tick(host, measure) {
  await host.call({ action: "transition", start: [2] });
  const before = fs.readFileSync(FILE, "utf8");
  const figure = await measure(() => host.call({ action: "transition", done: [2] }));
  assert.notEqual(fs.readFileSync(FILE, "utf8"), before);
  return figure;
}

/** What a tick cannot do without: the file is on the disk before it takes the old one's place, and so is its new name. */
function readAndReplace() {
  fs.writeFileSync(`${FILE}.new`, fs.readFileSync(FILE), { flush: true });
  fs.renameSync(`${FILE}.new`, FILE);
  if (process.platform === "win32") return;
  const folder = fs.openSync(HOME);
  fs.fsyncSync(folder);
  fs.closeSync(folder);
}

function shuffled(items, seed) {
  const below = randomBelow(seed);
  const keyed = items.map((item) => ({ item, key: below(1e9) }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}

const openList = (tasks) => tasks.map((task) => `- [ ] ${task}\n`).join("");
const node = (...args) => rounds(() => time(() => execFileSync(process.execPath, args, { maxBuffer: 1 << 26 })));
const piTodo = (...args) => node(path.join(OURS, "bin/pi-todo.js"), ...args, FILE);

const FOLLOWING = {
  "A model request, with the file unchanged": async (tasks) => {
    const host = await importing(taskFile(tasks));
    await sleep(SETTLING_MS);
    return rounds(() => time(() => host.request(), 100));
  },
  "The same, with a file that is not followed": async (tasks) => {
    const host = await importing(taskFile(tasks), "--copy");
    return rounds(() => time(() => host.request(), 100));
  },
  "One `stat` of the file, in Node": () => rounds(() => time(() => fs.statSync(FILE), 100)),
  "Completing a task, with its tick": async (tasks) => {
    const host = await importing(taskFile(tasks));
    return rounds(() => tick(host, time));
  },
  "Reading the file and replacing it safely, in Node": (tasks) => {
    fs.writeFileSync(FILE, taskFile(tasks));
    return rounds(() => time(readAndReplace));
  },
  "Session bytes for that completion": async (tasks) => {
    const host = await importing(taskFile(tasks));
    const bytesOf = async (work) => {
      const before = host.bytes();
      await work();
      return host.bytes() - before;
    };
    return (await overRounds(() => tick(host, bytesOf))).toLocaleString("en");
  },
  "A request after one item was reworded": async (tasks) =>
    timeSync(await importing(taskFile(tasks)), (round) => taskFile(tasks.with(5, `${tasks[5]} (try ${round})`))),
  "After all were shuffled": async (tasks) =>
    timeSync(await importing(openList(tasks)), (round) => openList(shuffled(tasks, round + 1)), FEW_ROUNDS),
  "After all were rewritten": async (tasks) => {
    const rewritten = (round) => openList(subjects(tasks.length, 100 + round).map((task) => `${task} r${round}`));
    return timeSync(await importing(openList(tasks)), rewritten, FEW_ROUNDS);
  },
  "After one was ticked, where all have the same words": async (tasks) => {
    const ticked = (round) => tasks.map((_, at) => `- [${at === round % 5 ? "x" : " "}] Write tests\n`).join("");
    return timeSync(await importing(openList(tasks.map(() => "Write tests"))), ticked);
  },
};

const COMMANDS = {
  "`/todos import`": async (tasks) => {
    const host = await importing(taskFile(tasks));
    return timeCommand(host, () => host.command("clear"), "import in.md", /^Imported/);
  },
  "The same file again": async (tasks) =>
    timeCommand(await importing(taskFile(tasks)), () => {}, "import in.md", /^No change/),
  "`/todos export` in place, of one new task": async (tasks) => {
    const host = await importing(taskFile(tasks));
    return timeCommand(host, (round) => host.command(`add New ${round}`), "export", /^Updated/);
  },
  "The same, where 8 MB of blank lines follow": async (tasks) => {
    const host = await importing(taskFile(tasks).padEnd(8e6, "\n"));
    return timeCommand(host, (round) => host.command(`add New ${round}`), "export", /^Updated/, 3);
  },
  "`/todos export` to a new file": async (tasks) => {
    const remove = () => fs.rmSync(path.join(HOME, "out.md"), { force: true });
    return timeCommand(await importing(taskFile(tasks)), remove, "export out.md", /^Wrote/);
  },
  "`/todos edit` that adds a line": async (tasks) => {
    const host = await importing(taskFile(tasks));
    const importAgain = async () => {
      await host.command("clear");
      await host.command("import in.md");
    };
    return timeCommand(host, importAgain, "edit", /^Added/, FEW_ROUNDS);
  },
};

const WITHOUT_PI = {
  "`fromMarkdown`": (tasks) => {
    const text = taskFile(tasks);
    return rounds(() => time(() => fromMarkdown(text)));
  },
  "`toMarkdown`": (tasks) => {
    const plan = fromMarkdown(taskFile(tasks));
    return rounds(() => time(() => plan.toMarkdown()));
  },
  "`pi-todo FILE`": (tasks) => {
    fs.writeFileSync(FILE, taskFile(tasks));
    return piTodo();
  },
  "`pi-todo --finished FILE`": (tasks) => {
    fs.writeFileSync(FILE, taskFile(tasks).replaceAll("[ ]", "[x]"));
    return piTodo("--finished");
  },
  "An empty Node script": () => {
    fs.writeFileSync(path.join(HOME, "empty.js"), "");
    return node(path.join(HOME, "empty.js"));
  },
};

const TABLES = { "Following a file": FOLLOWING, "Commands on a file": COMMANDS, "Without Pi": WITHOUT_PI };
for (const [title, rows] of Object.entries(TABLES)) {
  table(title, ...SIZES.map((size) => `${size.toLocaleString("en")} tasks`));
  for (const [name, measure] of Object.entries(rows)) {
    const cells = [];
    // Some room is left under the limit of 10,000 for the rows that add.
    for (const size of SIZES) cells.push(await measure(subjects(Math.min(size, 10_000 - ROUNDS), 7)));
    row(name, ...cells);
  }
}
