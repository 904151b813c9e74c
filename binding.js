// Finds and loads the addon. It is loaded by path, since a compiled Bun cannot always resolve a package by name.
const { existsSync, readFileSync } = require("node:fs");
const { dirname, join } = require("node:path");

const NAME = "pi-todo-native";

/** This process's platform, as napi-rs names it. */
function platform() {
  const base = `${process.platform}-${process.arch}`;
  if (process.platform === "win32") return `${base}-msvc`;
  if (process.platform !== "linux") return base;
  // The libc that this process runs on, which need not be the only one installed.
  const evidence = ["/proc/self/maps", "/usr/bin/ldd"].find(existsSync);
  return `${base}-${evidence && /ld-musl|musl\/libc\.so/.test(readFileSync(evidence, "latin1")) ? "musl" : "gnu"}`;
}

/**
 * A local build first, then the platform package in each `node_modules` above.
 * @param {string} target
 */
function findBinary(target) {
  const file = `${NAME}.${target}.node`;
  const places = [join(__dirname, file)];
  for (let dir = __dirname; ; dir = dirname(dir)) {
    places.push(join(dir, "node_modules", `${NAME}-${target}`, file));
    if (dir === dirname(dir)) return places.find(existsSync);
  }
}

/**
 * @param {string} target
 * @param {string} version
 */
function remedyFor(target, version) {
  const rust = process.platform === "android" ? 'in Termux, "pkg install rust"' : "https://rustup.rs";
  if (existsSync(join(__dirname, "Cargo.toml"))) {
    return (
      "An install from git builds nothing when Pi's npmCommand is pnpm or npm's ignore-scripts is on. " +
      `Run "node scripts/build.mjs" in ${__dirname} (it needs Rust: ${rust}), and restart Pi.`
    );
  }
  const fromGit = `install from the git repository, which builds with cargo (${rust}).`;
  if (process.platform === "android") return `There is no prebuilt binary for Android, so ${fromGit}`;
  return (
    `Install ${NAME} again with optional dependencies on, so that ${NAME}-${target}@${version} comes with it. ` +
    `Where there is no such package, ${fromGit}`
  );
}

/**
 * Throws an error that names the platform and says what to do.
 * @returns {typeof import("./addon.js")}
 */
function load() {
  const target = platform();
  // Read afresh: after an update, `/reload` meets the addon that was loaded before it.
  const { version } = JSON.parse(readFileSync(join(__dirname, "package.json"), "utf8"));
  const failure = (/** @type {string} */ problem) =>
    Object.assign(new Error(`${NAME} ${version} ${problem} ${remedyFor(target, version)}`), { code: "no_binary" });

  const binary = findBinary(target);
  if (!binary) throw failure(`found no binary for ${target}.`);
  let addon;
  try {
    addon = require(binary);
  } catch (error) {
    throw failure(`could not load its binary for ${target} (${/** @type {Error} */ (error).message}).`);
  }
  const built = addon.version?.();
  if (built !== version) {
    throw failure(
      `met a binary of version ${built} for ${target}. After an update, restart Pi. If that does not help:`,
    );
  }
  return addon;
}

module.exports = { load, platform };
