// Resident memory during long synchronous loops of the Node API.
import { apply, fromMarkdown, restore } from "../index.js";
import { subjects, taskFile } from "./jobs.mjs";
import { row, table } from "./measure.mjs";

function memory(name, times, work) {
  const readings = [];
  for (let index = 1; index <= times; index++) {
    work(index);
    if (index % (times / 4) === 0) readings.push(`${Math.round(process.memoryUsage.rss() / 1e6)} MB`);
  }
  row(name, ...readings);
}

const plan = restore([]);
const { entry } = apply(plan, { action: "set", tasks: subjects(100) });
const text = taskFile(subjects(100));
table("Resident memory after", "a quarter", "half", "three quarters", "all");
memory("1,000,000 calls", 1e6, (index) => apply(plan, { id: 5, status: index % 2 ? "pending" : "waiting" }));
memory("10,000 `restore`s of 100 tasks", 1e4, () => restore([entry]));
memory("10,000 `fromMarkdown`s of 100 tasks", 1e4, () => fromMarkdown(text));
