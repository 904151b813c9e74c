// What has no peer, through Pi and through the Node API, at three sizes.
import { apply, render, restore } from "../index.js";
import { load, newSession, OURS, start, WIDTH } from "./host.mjs";
import { subjects } from "./jobs.mjs";
import { duration, overRounds, ROUNDS, row, table, time } from "./measure.mjs";

const SIZES = [10, 1000, 10_000];

// Some room is left under the limit of 10,000 for the calls that add.
const tasksFor = (size) => subjects(Math.min(size, 10_000 - ROUNDS), 7);
const toggle = (round) => (round % 2 ? "pending" : "waiting");
const chain = (tasks) => tasks.map((subject, at) => ({ subject, blockedBy: at ? [at] : [] }));
const idsOf = (tasks) => tasks.map((_, at) => at + 1);
const namesakes = (tasks) => tasks.map((name) => ({ name, tasks: ["Write tests"] }));
const afresh = (tasks) => ({ action: "set", tasks });
/** The first task, with all but the last as its sub-tasks. */
const family = (tasks) => afresh([{ subject: tasks[0], subtasks: tasks.slice(1, -1) }, tasks.at(-1)]);
const transition = (transitions) => ({ action: "transition", transitions });

/** For each row: the call of one round, the call that lays the plan out `once` or `before` each round, and its refusal. */
const CALLS = {
  "`set`": { call: (tasks, round) => ({ action: "set", phase: `Round ${round}`, tasks }) },
  "`add`": { call: (_, round) => ({ action: "add", tasks: [`New ${round}`] }) },
  "`create`": { call: (_, round) => ({ action: "create", subject: `New ${round}` }) },
  "`transition`": { call: (_, round) => ({ action: "transition", transitions: [{ id: 5, status: toggle(round) }] }) },
  "`update`": { call: (_, round) => ({ action: "update", id: 5, description: `Note ${round}` }) },
  "`delete`": {
    before: () => ({ action: "create", subject: "Doomed" }),
    call: (tasks, round) => ({ action: "delete", id: tasks.length + round + 1 }),
  },
  "`get`": { call: () => ({ action: "get", id: 5 }) },
  "`view`, `list`": { call: () => ({ action: "view" }) },
  "`clear`": { before: afresh, call: () => ({ action: "clear" }) },
  "A change by name": { call: (tasks, round) => ({ task: tasks.at(-1).toUpperCase(), status: toggle(round) }) },
  "A near miss, refused": { call: (tasks) => ({ task: `${tasks.at(-1)}z`, status: "done" }), code: "unknown_task" },
  "`set` of one long chain": {
    call: (tasks, round) => ({ action: "set", phase: `Round ${round}`, tasks: chain(tasks) }),
  },
  "A cycle through it, refused": {
    before: (tasks) => ({ action: "set", tasks: chain(tasks) }),
    call: (tasks) => ({ action: "update", id: 1, blockedBy: [tasks.length] }),
    code: "cycle",
  },
  "One move": { call: (tasks, round) => ({ action: "update", id: 5, after: round % 2 ? 1 : tasks.length }) },
  "Each task to the front": {
    before: afresh,
    call: (tasks) => transition(idsOf(tasks.slice(1)).map((id) => ({ id: id + 1, before: id }))),
  },
  "Each task to one spot": {
    before: afresh,
    call: (tasks) => transition(idsOf(tasks.slice(1)).map((id) => ({ id: id + 1, after: 1 }))),
  },
  "One more link in a chain that runs backwards": {
    before: (tasks) => ({
      ...afresh(tasks),
      transitions: idsOf(tasks.slice(2)).map((id) => ({ id: id + 1, blockedBy: [id + 2] })),
    }),
    call: () => ({ action: "update", id: 1, blockedBy: [2] }),
  },
  "A namesake in each phase, all completed by name": {
    before: (tasks) => ({ action: "set", phases: namesakes(tasks) }),
    call: (tasks) => transition(tasks.map((phase) => ({ phase, task: "Write tests", status: "completed" }))),
  },
  "One more sub-task, under the parent of all the rest": {
    once: family,
    call: (_, round) => ({ action: "create", subject: `New ${round}`, parent: 1 }),
  },
  "Completing one of those sub-tasks": {
    once: family,
    before: () => ({ action: "transition", start: [5] }),
    call: () => ({ action: "transition", done: [5] }),
  },
  "Moving that parent, with them all": {
    once: family,
    call: (tasks, round) => ({ action: "update", id: 1, [round % 2 ? "before" : "after"]: tasks.length }),
  },
  "Completing it with them all": {
    before: family,
    call: (tasks) => ({ action: "transition", done: idsOf(tasks.slice(1)) }),
  },
};

const rounds = async (measure) => duration(await overRounds(measure));

async function timeCall(send, tasks, { once = afresh, before, call, code }) {
  await send(once(tasks));
  return rounds(async (round) => {
    if (before) await send(before(tasks));
    const args = call(tasks, round);
    let refusal;
    const elapsed = await time(async () => {
      try {
        await send(args);
      } catch (error) {
        refusal = error;
      }
    });
    if (refusal?.code !== code) throw refusal ?? new Error(`${JSON.stringify(args)} was not refused`);
    return elapsed;
  });
}

async function planned(tasks) {
  const host = await start(await load(OURS));
  await host.call({ action: "set", tasks });
  return host;
}

function peerResult(tasks) {
  const saved = tasks.map((subject, at) => ({ id: at + 1, subject, status: "pending" }));
  return { role: "toolResult", toolName: "todo", content: [], details: { action: "create", tasks: saved } };
}

/** For each row: its time through Pi, and through the Node API where that has it. */
const OTHERS = {
  "Drawing the widget": [
    async (tasks) => {
      const { widget } = await planned(tasks);
      return rounds((round) => time(() => widget.render(WIDTH + round)));
    },
    (tasks) => {
      const plan = restore([]);
      apply(plan, { action: "set", tasks });
      return rounds(() => time(() => render(plan, { width: WIDTH })));
    },
  ],
  "A key in the panel, at the last task": [
    async (tasks) => {
      const host = await planned(tasks);
      await host.command("");
      host.panel.handleInput("\x1b[F");
      const press = (key) => host.panel.handleInput(key) ?? host.panel.render(WIDTH);
      return rounds((round) => time(() => press(round % 2 ? "j" : "k")));
    },
  ],
  "Completing a task with a check, less the command": [
    async (tasks) => {
      const host = await planned(tasks);
      await host.call(transition(idsOf(tasks).map((id) => ({ id, check: "true" }))));
      return rounds(async () => {
        await host.call({ action: "transition", start: [5] });
        return time(() => host.call({ action: "transition", done: [5] }));
      });
    },
  ],
  "Opening a peer's plan": [
    (tasks) => {
      const session = newSession();
      session.appendMessage(peerResult(tasks));
      return rounds(async () => {
        const loaded = await load(OURS);
        return time(() => start(loaded, session));
      });
    },
    (tasks) => {
      const entries = [{ type: "message", message: peerResult(tasks) }];
      return rounds(() => time(() => restore(entries)));
    },
  ],
};

async function report(name, ways) {
  const cells = [];
  for (const way of [ways[0], ways[1]]) for (const size of SIZES) cells.push(way ? await way(tasksFor(size)) : "");
  row(name, ...cells);
}

table("Tasks", ...["Pi", "API"].flatMap((way) => SIZES.map((size) => `${way}, ${size.toLocaleString("en")}`)));
for (const [name, spec] of Object.entries(CALLS)) {
  const throughPi = async (tasks) => timeCall((await start(await load(OURS))).call, tasks, spec);
  const plan = restore([]);
  await report(name, [throughPi, (tasks) => timeCall((call) => apply(plan, call), tasks, spec)]);
}
for (const [name, ways] of Object.entries(OTHERS)) await report(name, ways);
