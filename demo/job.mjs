// The job that the demo and the screenshots play. The model's turns are scripted; the edits and the checks are real.
import fs from "node:fs";
import { call, todo } from "../__test__/support/model.mjs";

const PROJECT = new URL("project/", import.meta.url);

/** The scratch project, as `startTui` takes it. */
export const FILES = Object.fromEntries(
  fs.readdirSync(PROJECT).map((name) => [`work/${name}`, fs.readFileSync(new URL(name, PROJECT))]),
);

const BUCKET = `export class Bucket {
  constructor(now) { this.tokens = 3; this.at = now; }
  take(now) {
    this.tokens += (now - this.at) / 1000;
    this.at = now;
    return this.tokens >= 1 && this.tokens-- > 0;
  }
}
`;

const BUCKETS = `import { Bucket } from "./bucket.mjs";
const buckets = new Map();
export const bucketOf = (key, now) => buckets.get(key) ?? buckets.set(key, new Bucket(now)).get(key);
`;

const write = (path, content) => call("write", { path, content });
const edit = (path, oldText, newText) => call("edit", { path, edits: [{ oldText, newText }] });
const transition = (changes) => todo({ action: "transition", ...changes });

const UP_TO_THE_FAILED_CHECK = [
  [transition({ start: [3] }), write("bucket.mjs", BUCKET)],
  transition({ done: [3], start: [4] }),
];

const UP_TO_THE_STOP = [
  [
    "The bucket fills without end while it rests. It needs a cap.",
    edit("bucket.mjs", "+= (now - this.at) / 1000", "= Math.min(3, this.tokens + (now - this.at) / 1000)"),
    transition({ done: [3], note: "The refill is capped at 3" }),
  ],
  "The token bucket works. Shall I go on?",
  transition({ start: [4], activeForm: "writing buckets.mjs" }),
];

const TO_THE_END = [
  [write("buckets.mjs", BUCKETS), transition({ done: [4], start: [5] })],
  [
    edit(
      "server.mjs",
      "export function handle({ key }) {",
      `import { bucketOf } from "./buckets.mjs";
export function handle({ key, now }) {
  if (!bucketOf(key, now).take(now)) return { status: 429 };`,
    ),
    transition({ done: [5, 2] }),
  ],
  "Rate limiting is in, and both of its checks pass.",
];

/** The moment that the screenshots show. */
export const UNDER_WAY = "The model stopped, and the run sent it on";

/**
 * Types what the person would, while the model plays its turns. `pause` is awaited before each turn, and `look` at
 * the moments that are worth a look.
 */
export async function play(pi, { look, pause = () => {} }) {
  const queue = (turns, title) => {
    for (const [at, turn] of turns.entries()) {
      pi.model.script.push(async () => {
        if (title && at === 0) await pi.settle().then(() => look(title));
        await pause();
        return turn;
      });
    }
  };
  queue(UP_TO_THE_FAILED_CHECK);
  queue(UP_TO_THE_STOP, "A check fails");
  queue(TO_THE_END, UNDER_WAY);

  await pi.type("/todos import TODO.md");
  await pi.sees(/Keep them\?/);
  await look("The file's checks need your consent");
  await pause();
  await pi.press("\r");
  await pi.sees(/Imported TODO\.md/);
  await pause();
  await pi.type("/todos check 2.3 node --test server.test.mjs");
  await pause();
  await pi.type("/todos run Build");
  await pi.sees(/The run of Build succeeded/);
  await look("The run has ended, and the file's boxes are ticked");
}
