#!/usr/bin/env node
// Prints the todo plan of a task file or a Pi session. `pi-todo --help` says how.
const { writeSync } = require("node:fs");
const { homedir } = require("node:os");
const { isatty } = require("node:tty");
const { load } = require("../binding.js");
const { decode, encode } = require("../convert.js");

function run() {
  const { env } = process;
  /** @type {import("../types.js").Invocation} */
  const invocation = {
    args: process.argv.slice(2),
    cwd: process.cwd(),
    home: homedir(),
    sessionFileVariable: env.PI_SESSION_FILE,
    sessionDirVariable: env.PI_CODING_AGENT_SESSION_DIR,
    agentDirVariable: env.PI_CODING_AGENT_DIR,
    hasColour: isatty(1) && !env.NO_COLOR && env.TERM !== "dumb",
  };
  const { stdout, stderr, exitCode } = decode(load().cli(encode(invocation)));
  process.exitCode = exitCode;
  if (stderr) writeSync(2, stderr);
  // A reader such as `head` may close the pipe early.
  process.stdout.on("error", () => {}).write(stdout);
}

try {
  run();
} catch (error) {
  console.error(`pi-todo: ${/** @type {Error} */ (error).message}`);
  process.exitCode = 1;
}
