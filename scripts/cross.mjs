// Builds the addon for a platform with whatever this machine has for it.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { platform as hostPlatform } from "../binding.js";
import { ADDON_ONLY, cargoLibrary, ROOT } from "./build.mjs";

/** Each platform package, and its Rust target. */
export const TARGETS = {
  "linux-x64-gnu": "x86_64-unknown-linux-gnu",
  "linux-arm64-gnu": "aarch64-unknown-linux-gnu",
  "linux-x64-musl": "x86_64-unknown-linux-musl",
  "linux-arm64-musl": "aarch64-unknown-linux-musl",
  "darwin-x64": "x86_64-apple-darwin",
  "darwin-arm64": "aarch64-apple-darwin",
  "win32-x64-msvc": "x86_64-pc-windows-msvc",
  "win32-arm64-msvc": "aarch64-pc-windows-msvc",
};

const OLDEST_GLIBC = "2.17";

/**
 * The path of the library, or `undefined` if this machine lacks the tools.
 * @param {keyof typeof TARGETS} platform
 */
export function buildFor(platform) {
  const isHost = platform === hostPlatform();
  const hasZig = spawnSync("cargo-zigbuild", ["--version"]).status === 0;
  // On Linux zig is used even for this machine, since it links against an old glibc.
  if (isHost && !(hasZig && process.platform === "linux")) {
    if (platform.endsWith("-gnu")) console.warn(`Without cargo-zigbuild, ${platform} needs this machine's glibc.`);
    return cargoLibrary(ADDON_ONLY);
  }
  if (!hasZig) return undefined;

  // zig cannot link for MSVC, and Node loads a gnullvm build just the same.
  const target = TARGETS[platform].replace("-msvc", "-gnullvm");
  const args = [...ADDON_ONLY, "--target", target.endsWith("-gnu") ? `${target}.${OLDEST_GLIBC}` : target];
  /** @type {NodeJS.ProcessEnv} */
  const env = target.endsWith("-gnullvm") ? { LIBNODE_PATH: emptyLibnode() } : {};

  const sysroot = spawnSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).stdout.trim();
  if (!existsSync(join(sysroot, "lib/rustlib", target))) {
    if (!existsSync(join(sysroot, "lib/rustlib/src"))) return undefined;
    // Optimised for size, compiler_builtins calls into core and cannot be linked.
    args.push("-Zbuild-std=std,panic_abort", "--config=profile.release.package.compiler_builtins.opt-level=3");
    env.RUSTC_BOOTSTRAP = "1";
  }
  return cargoLibrary(args, env, "cargo-zigbuild");
}

/** napi-build asks for these, although the addon finds Node's functions at run time. */
function emptyLibnode() {
  const folder = join(ROOT, "target/libnode");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "libnode.dll"), "");
  writeFileSync(join(folder, "libnode.a"), "!<arch>\n");
  return folder;
}
