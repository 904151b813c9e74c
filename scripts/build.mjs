// Builds the addon for this machine. It needs cargo alone, because `pi install git:…` brings no dev dependencies.
import { spawnSync } from "node:child_process";
import { copyFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { platform } from "../binding.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/**
 * Runs a cargo build and returns the path of the library that it made.
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {string}
 */
export function cargoLibrary(args, env = {}, command = "cargo") {
  const cargo = spawnSync(command, [...args, "--release", "--locked", "--message-format=json-render-diagnostics"], {
    cwd: ROOT,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
    maxBuffer: 1 << 26,
  });
  if (cargo.error) {
    throw new Error(
      "pi-todo-native builds from source with cargo, which is not on the PATH. " +
        "Install Rust 1.89 or later from https://rustup.rs, open a new terminal, and try again.",
    );
  }
  if (cargo.status !== 0) throw new Error("cargo could not build pi-todo-native. Its messages are above.");
  /** @type {string[]} */
  const files = cargo.stdout.split("\n").flatMap((line) => (line.startsWith("{") && JSON.parse(line).filenames) || []);
  const library = files.findLast((file) => /pi_todo_native\.(so|dylib|dll)$/.test(file));
  if (!library) throw new Error("cargo built no pi-todo-native library.");
  return library;
}

/**
 * Overwriting a binary in place would crash a Pi that has it loaded.
 * @param {string} library
 * @param {string} destination
 */
function install(library, destination) {
  const staged = `${destination}.${process.pid}.node`;
  copyFileSync(library, staged);
  renameSync(staged, destination);
}

/** Without the `rlib` that the tests use, the whole program is optimised as one. */
export const ADDON_ONLY = ["rustc", "--lib", "--crate-type=cdylib"];

if (process.argv[1]?.endsWith("build.mjs")) {
  try {
    install(cargoLibrary(ADDON_ONLY), join(ROOT, `pi-todo-native.${platform()}.node`));
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
    process.exit(1);
  }
}
