// A seeded job, and scripted models that do it. They remember nothing: each answer follows from its request alone.
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { bash, call, todo } from "../__test__/support/model.mjs";
import { randomBelow } from "../__test__/support/random.mjs";
import { textOf } from "../__test__/support/requests.mjs";
import { subjects } from "./jobs.mjs";

export const TASK_FILE = "TODO.md";
const LIBRARIES = 4;
const WORDS = "session token upload invoice account request result config handler record customer limit".split(" ");

/** About `tokens` of text that looks like code. */
function code(tokens, seed) {
  const below = randomBelow(seed);
  const word = () => WORDS[below(WORDS.length)];
  let text = "";
  for (let left = tokens; left > 0; ) {
    const line = `  const ${word()} = await ${word()}.${word()}(${word()}, ${below(100)});\n`;
    text += line;
    left -= countTokens(line);
  }
  return text;
}

/** Each task has a module of its own and one of a few libraries. Every third also needs an earlier task's module. */
function inputsOf(id) {
  const earlier = id % 3 === 0 ? [`src/module-${Math.ceil(id / 2)}.js`] : [];
  return [`src/module-${id}.js`, `lib/library-${id % LIBRARIES}.js`, ...earlier];
}

/** `shared` is how many tokens the libraries have in all. */
export function jobFiles(tasks, shared) {
  const rules = "Keep each function short, name things for what they are, and run the tests before you go on.\n";
  const files = { [`work/${TASK_FILE}`]: `# The job\n\n${rules.repeat(25)}\n`, "work/test.log": code(700, 1) };
  for (const [index, subject] of subjects(tasks).entries()) {
    const id = index + 1;
    files[`work/${TASK_FILE}`] += `- [ ] ${subject}\n  Write out/part-${id}.js from ${inputsOf(id).join(" and ")}.\n`;
    files[`work/src/module-${id}.js`] = code(2700, 100 + id);
  }
  for (let at = 0; at < LIBRARIES; at++) files[`work/lib/library-${at}.js`] = code(shared / LIBRARIES, 10 + at);
  return files;
}

/** The calls that a request still holds, each with the text of its result. */
function callsIn({ messages }) {
  const results = new Map(messages.map((message) => [message.tool_call_id, message]));
  const calls = messages.flatMap((message) => message.tool_calls ?? []);
  return calls.map(({ id, function: { name, arguments: args } }) => ({
    name,
    args: JSON.parse(args),
    result: textOf(results.get(id)),
  }));
}

const read = (path) => call("read", { path });
const readingOf = (path, calls) => calls.find(({ name, args }) => name === "read" && args.path === path);

/** The next step of a task: read what is not in the context, write, and test. Undefined once that is all done. */
function work(id, description, calls) {
  const [output, ...inputs] = description.match(/[\w/-]+\.js/g);
  const written = calls.findIndex(({ name, args }) => name === "write" && args.path === output);
  if (written >= 0) return calls.slice(written).some(({ name }) => name === "bash") ? undefined : bash("cat test.log");
  const unread = [TASK_FILE, ...inputs].filter((path) => !readingOf(path, calls));
  return unread.length ? unread.map(read) : call("write", { path: output, content: code(900, 1000 + id) });
}

const remark = (id) => `Part ${id} is written and its tests pass.`;

/** It takes each task from what the todo tool has said, and asks the tool if that is not enough. */
export function ourModel(request) {
  const calls = callsIn(request);
  const told = request.messages.map(textOf).join("\n");
  if (told.includes("The run's tasks are done.")) return "All done.";
  const lastDone = calls.findLast(({ args }) => args.transitions)?.args.transitions[0].id ?? 0;
  const given = [...told.matchAll(/(?:Do|Finish|Next is|In progress:) #(\d+) .*\nIts description: (.*)/g)];
  const task = given.find(([, id]) => Number(id) > lastDone);
  const asked = calls.find(({ args }) => args.action === "get" && args.id === lastDone + 1);
  if (!task && !asked) return todo({ action: "get", id: lastDone + 1 });

  const id = task ? Number(task[1]) : lastDone + 1;
  // Only a run with --fresh asks for notes.
  const note = told.includes("with a note of what later tasks need")
    ? `Part ${id} exports one handler, which takes the session and throws on a missing token. Call it after the config is loaded.`
    : undefined;
  const completion = todo({ action: "transition", transitions: [{ id, status: "completed", note }] });
  return work(id, task?.[2] ?? asked.result, calls) ?? [remark(id), completion];
}

/** It copies the file's subjects into the list, and completes a task and starts the next in one answer. */
export function peerModel(request) {
  const calls = callsIn(request);
  const file = readingOf(TASK_FILE, calls);
  if (!file) return read(TASK_FILE);
  const items = [...file.result.matchAll(/^- \[ \] (.*)\n(.*)/gm)];
  const update = (id, status) => todo({ action: "update", id, status });
  const last = calls.findLast(({ name }) => name === "todo")?.args;
  if (!last) return [...items.map(([, subject]) => todo({ action: "create", subject })), update(1, "in_progress")];
  if (last.status === "completed") return "All done.";

  const { id } = last;
  const next = id < items.length ? [update(id + 1, "in_progress")] : [];
  return work(id, items[id - 1][2], calls) ?? [remark(id), update(id, "completed"), ...next];
}
