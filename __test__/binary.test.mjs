// Where no binary loads, Pi still starts and says what to do.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { platform } from "../binding.js";
import { TARGETS } from "../scripts/cross.mjs";
import { ROOT, scratch, startRpc } from "./support/pi.mjs";
import { SET, WITH_CONTROLS } from "./support/plans.mjs";

const manifestOf = (...folder) => JSON.parse(fs.readFileSync(path.join(ROOT, ...folder, "package.json")));
const manifest = manifestOf();
const BINARY = `pi-todo-native.${platform()}.node`;

function copyOfPackage(...more) {
  const dir = scratch();
  for (const name of [...manifest.files, "package.json", ...more]) {
    fs.cpSync(path.join(ROOT, name), path.join(dir, name), { recursive: true });
  }
  return dir;
}

async function assertStartsAndSays(pi, pattern) {
  await pi.prompt();
  assert.equal(pi.notices().length, 1);
  assert.match(pi.notices()[0], pattern);
  assert.ok(pi.notices()[0].includes(`pi-todo-native-${platform()}@`));
}

test("a missing binary", async (t) => {
  await assertStartsAndSays(await startRpc(t, { extensions: [copyOfPackage()] }), /found no binary.*Install/);
});

test("a binary for another platform", async (t) => {
  const dir = copyOfPackage();
  fs.writeFileSync(path.join(dir, BINARY), Buffer.alloc(4096, "MZ"));
  await assertStartsAndSays(await startRpc(t, { extensions: [dir] }), /could not load its binary/);
});

test("an update under a running Pi, which keeps the old binary", async (t) => {
  const dir = copyOfPackage(BINARY);
  const pi = await startRpc(t, { extensions: [dir, WITH_CONTROLS[1]] });
  await pi.prompt([SET]);
  fs.writeFileSync(path.join(dir, "package.json"), JSON.stringify({ ...manifest, version: "99.0.0" }));
  await pi.command("/reload-all");
  await assertStartsAndSays(pi, /99\.0\.0 met a binary of version.*restart Pi/);
});

test("each platform has its package, and the changelog has this version", () => {
  for (const name of Object.keys(TARGETS)) {
    const [os, cpu] = name.split("-");
    const expected = { name: `pi-todo-native-${name}`, main: `pi-todo-native.${name}.node`, version: manifest.version };
    assert.partialDeepStrictEqual(manifestOf("npm", name), { ...expected, os: [os], cpu: [cpu] });
  }
  assert.ok(fs.readFileSync(path.join(ROOT, "CHANGELOG.md"), "utf8").includes(`## [${manifest.version}]`));
});
