// Seeded tasks, and the cheapest calls with which each tool can plan them, start each one and complete it.

import { randomBelow } from "../__test__/support/random.mjs";

const VERBS = "Add Refactor Test Document Remove Migrate Validate Profile Rename Review Split Cache".split(" ");
const THINGS = [
  "the session token parser",
  "retry logic for uploads",
  "the billing webhook handler",
  "pagination of search results",
  "the user settings form",
  "error messages for imports",
  "the nightly backup job",
  "rate limits on login",
  "the invoice PDF template",
  "feature flags for checkout",
  "the audit log schema",
];
const PLACES = ["in the API", "in the worker", "on mobile", "for admins", "before release", "in staging", "for Europe"];
const PHASES = "Explore Design Build Integrate Verify Document Release Monitor Harden Cleanup".split(" ");

/** `count` different subjects of five to ten words. */
export function subjects(count, seed = 1) {
  const below = randomBelow(seed);
  const pick = (list) => list[below(list.length)];
  const all = new Set();
  while (all.size < count) {
    const subject = `${pick(VERBS)} ${pick(THINGS)} ${pick(PLACES)}`;
    all.add(all.has(subject) ? `${subject} v${all.size}` : subject);
  }
  return [...all];
}

/** About six tasks to a phase, up to ten phases. */
export function phases(count) {
  const size = Math.max(6, Math.ceil(count / PHASES.length));
  const tasks = subjects(count);
  return PHASES.map((name, at) => ({ name, tasks: tasks.slice(at * size, (at + 1) * size) })).filter(
    (p) => p.tasks.length,
  );
}

/** A task file with a heading for every twenty tasks, details under every third, and every fourth ticked. */
export function taskFile(tasks) {
  const item = (task, at) => {
    const heading = at % 20 ? "" : `\n## Part ${at / 20}\n\n`;
    const details = at % 3 ? "" : "  - Keep the **public** names\n  - _Requirements: 1.2_\n";
    return `${heading}- [${at % 4 ? " " : "x"}] ${task}\n${details}`;
  };
  return `# Tasks\n${tasks.map(item).join("")}`;
}

const ids = (count) => Array.from({ length: count }, (_, index) => index + 1);

export const ours = {
  plan: (count) => [{ action: "set", phases: phases(count) }],
  job: (count) => [
    { action: "set", phases: phases(count), start: [1] },
    ...ids(count).map((id) => ({ action: "transition", done: [id], ...(id < count && { start: [id + 1] }) })),
  ],
};

export const peer = {
  plan: (count) => subjects(count).map((subject) => ({ action: "create", subject })),
  job: (count) => [
    ...peer.plan(count),
    ...ids(count).flatMap((id) => ["in_progress", "completed"].map((status) => ({ action: "update", id, status }))),
  ],
};
