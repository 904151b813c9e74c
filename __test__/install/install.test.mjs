// Every way to install, outside the checkout: from a registry on loopback with no Rust at hand, and from git.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { platform } from "../../binding.js";
import { bash } from "../support/model.mjs";
import { PI, print, ROOT, scratch, startRpc } from "../support/pi.mjs";
import { done } from "../support/plans.mjs";

const VERDACCIO = "verdaccio@6.8.0";
const run = async ([file, ...args], options) =>
  (await promisify(execFile)(file, args, { maxBuffer: 1 << 26, ...options })).stdout;
const bin = (name) => path.join(ROOT, "node_modules/.bin", name);
const tarballs = () => fs.globSync(path.join(ROOT, "dist/*.tgz")).sort();
const NO_RUST = process.env.PATH.split(path.delimiter)
  .filter((dir) => !fs.existsSync(path.join(dir, "cargo")))
  .join(path.delimiter);
const servers = [];
let registry;
let gitUrl;

/** Starts a server on a free loopback port, and resolves to the port once it accepts. */
async function serve(command) {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await promisify(probe.close).call(probe);
  const [file, ...args] = command(port);
  servers.push(spawn(file, args, { stdio: "ignore" }));
  for (let tries = 0; tries < 300; tries++, await sleep(200)) {
    const socket = net.connect(port, "127.0.0.1");
    if (
      await once(socket, "connect").then(
        () => socket.destroy(),
        () => false,
      )
    )
      return port;
  }
  throw new Error(`${file} did not start`);
}

/** A home of its own, whose npm knows only the loopback registry. */
function user(env = {}) {
  const dir = scratch();
  fs.writeFileSync(path.join(dir, ".npmrc"), `registry=http:${registry}\n${registry}:_authToken=none\naudit=false\n`);
  return { cwd: dir, env: { PATH: NO_RUST, HOME: dir, PI_CODING_AGENT_DIR: path.join(dir, "agent"), ...env } };
}

/** Follows a file and runs it to its end, with the package that is installed in this home. */
async function assertJobRuns({ cwd }) {
  const text = "- [ ] Plant\n  - [ ] Dig\n    Check: `test -f hole`\n";
  const options = { dir: cwd, extensions: [], env: { PATH: NO_RUST }, files: { "work/TODO.md": text } };
  const turns = [done(2), bash("touch hole"), done(2), done(1)];
  const pi = await print(["/todos import --checks", "/todos run"], turns, options);
  assert.equal(pi.code, 0, pi.stderr);
  assert.equal(pi.results()[0].isError, true);
  assert.match(pi.stderr, /^Completed, with its check passed: #2 Dig$/m);
  assert.equal(fs.readFileSync(pi.at("work/TODO.md"), "utf8"), text.replaceAll("[ ]", "[x]"));
  const [piTodo] = fs.globSync(path.join(cwd, "agent/**/pi-todo-native/bin/pi-todo.js"));
  assert.equal(await run([piTodo, "--line", pi.sessionFile()]), "Todos (2/2) finished\n");
  assert.match(await run([piTodo, "--finished", "--line", pi.at("work/TODO.md")]), /^Todos \(2\/2\)/);
}

before(async () => {
  const dir = scratch();
  await run([process.execPath, path.join(ROOT, "scripts/prebuilds.mjs"), platform()]);
  await run(["npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", VERDACCIO], { cwd: dir });
  const config = path.join(dir, "verdaccio.yaml");
  const packages = { "**": { access: "$all", publish: "$all" } };
  fs.writeFileSync(config, JSON.stringify({ storage: path.join(dir, "storage"), uplinks: {}, packages }));
  const verdaccio = path.join(dir, "node_modules/.bin/verdaccio");
  registry = `//127.0.0.1:${await serve((port) => [verdaccio, "-c", config, "-l", `127.0.0.1:${port}`])}/`;
  for (const tarball of tarballs()) await run(["npm", "publish", tarball], user());

  await run(["git", "clone", "--quiet", "--bare", ROOT, path.join(dir, "git/owner/pi-todo-native.git")]);
  const daemon = path.join((await run(["git", "--exec-path"])).trim(), "git-daemon");
  const flags = ["--export-all", "--listen=127.0.0.1", `--base-path=${path.join(dir, "git")}`];
  gitUrl = `git:git://127.0.0.1:${await serve((port) => [daemon, ...flags, `--port=${port}`])}/owner/pi-todo-native.git`;
});

after(() => {
  for (const server of servers) server.kill();
});

test("the main tarball holds only what runs, and passes publint", async () => {
  const [main] = tarballs();
  const stray = (await run(["tar", "-tzf", main])).split("\n").filter((name) => /\.(rs|node|mjs|png)$|test/.test(name));
  assert.deepEqual(stray, []);
  await run([bin("publint"), "--strict", main]);
});

test("pi install from npm", async () => {
  const home = user();
  await run([...PI, "install", "npm:pi-todo-native"], home);
  await assertJobRuns(home);
});

test("npm install, then import, require and the types", async () => {
  const home = user();
  await run(["npm", "install", "--prefix", ".", "pi-todo-native"], home);
  const use = 'console.log(apply(restore([]), { action: "create", subject: "Dig" }).text);';
  const scripts = {
    "a.mjs": `import { apply, restore } from "pi-todo-native"; ${use}`,
    "b.cjs": `const { apply, restore } = require("pi-todo-native"); ${use}`,
  };
  for (const [name, text] of Object.entries(scripts)) {
    fs.writeFileSync(path.join(home.cwd, name), text);
    assert.equal(await run([process.execPath, name], home), "Added #1 Dig\n");
  }
  assert.match(await run([path.join(home.cwd, "node_modules/.bin/pi-todo"), "--help"], home), /^Usage/);
  assert.deepEqual(fs.globSync("node_modules/*", { cwd: home.cwd }).length, 2);
  fs.copyFileSync(new URL("consumer.ts", import.meta.url), path.join(home.cwd, "consumer.mts"));
  for (const module of ["nodenext", "preserve"]) {
    const read = await run(
      [bin("tsc"), "--strict", "--noEmit", "--listFiles", "--module", module, "consumer.mts"],
      home,
    );
    assert.match(read, /pi-todo-native.index\.d\.ts/);
    assert.doesNotMatch(read, /pi-todo-native.index\.ts/, "that is Pi's entry");
  }
});

test("pi install from git builds with cargo alone", async () => {
  const rust = { CARGO_HOME: path.join(os.homedir(), ".cargo"), RUSTUP_HOME: path.join(os.homedir(), ".rustup") };
  const inherited = Object.entries(process.env).filter(([name]) => /^(PATH$|CARGO|RUST|SSL_)|_proxy$/i.test(name));
  const home = user({ ...rust, ...Object.fromEntries(inherited) });
  await run([...PI, "install", gitUrl], home);
  await assertJobRuns(home);
});

test("a git install that ran no scripts says so when Pi starts, and how to mend it", async (t) => {
  const home = user({ npm_config_ignore_scripts: "true" });
  await run([...PI, "install", gitUrl], home);
  const pi = await startRpc(t, { dir: home.cwd, extensions: [] });
  await pi.prompt();
  assert.match(pi.notices()[0], /pnpm.*ignore-scripts.*node scripts\/build\.mjs/);
});

test("pi install from git without cargo says what to install", async () => {
  await assert.rejects(run([...PI, "install", gitUrl], user()), /Install Rust 1\.89 or later/);
});
