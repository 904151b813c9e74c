// Builds and packs the main package, and the named platforms or all that this machine can build, into `dist/`.
import { execSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./build.mjs";
import { buildFor, TARGETS } from "./cross.mjs";

const DIST = join(ROOT, "dist");
const manifestOf = (/** @type {string} */ folder) =>
  JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
const { scripts: _scripts, devDependencies: _dev, allowScripts: _allow, ...main } = manifestOf(".");
const platforms = /** @type {Array<keyof typeof TARGETS>} */ (Object.keys(TARGETS));

/** npm's provenance needs the repository, and Pi's gallery needs the image at a URL. */
const { GITHUB_REPOSITORY: repository, GITHUB_SHA: commit } = process.env;
if (repository) main.pi.image = new URL(main.pi.image, `https://raw.githubusercontent.com/${repository}/${commit}/`);

/**
 * @param {{ name: string }} manifest
 * @param {Array<[name: string, source: string]>} files
 */
function pack(manifest, files) {
  const stage = join(DIST, manifest.name);
  for (const [name, source] of files) cpSync(source, join(stage, name), { recursive: true });
  cpSync(join(ROOT, "LICENSE"), join(stage, "LICENSE"));
  const origin = repository && { repository: { type: "git", url: `git+https://github.com/${repository}.git` } };
  writeFileSync(
    join(stage, "package.json"),
    JSON.stringify({ ...manifest, version: main.version, ...origin }, null, 2),
  );
  execSync("npm pack --silent --pack-destination ..", { cwd: stage, stdio: "inherit" });
}

const wanted = process.argv.slice(2);
const unknown = wanted.find((name) => !(name in TARGETS));
if (unknown) throw new Error(`${unknown} is not one of ${platforms.join(", ")}.`);
rmSync(DIST, { recursive: true, force: true });
mkdirSync(DIST);

for (const platform of platforms.filter((name) => !wanted.length || wanted.includes(name))) {
  const library = buildFor(platform);
  if (library) {
    const manifest = manifestOf(`npm/${platform}`);
    console.log(`${platform}: ${statSync(library).size.toLocaleString("en")} bytes`);
    pack(manifest, [
      [manifest.main, library],
      ["README.md", join(ROOT, "npm", platform, "README.md")],
    ]);
  } else {
    console.warn(`Skipped ${platform}: it needs cargo-zigbuild, and Rust's ${TARGETS[platform]} target or rust-src.`);
    if (wanted.length) process.exitCode = 1;
  }
}

// These join the manifest only here, so that a clone installs before they are published.
const optionalDependencies = Object.fromEntries(
  platforms.map((platform) => [`${main.name}-${platform}`, main.version]),
);
pack(
  { ...main, optionalDependencies },
  [...main.files, "README.md"].map((name) => [name, join(ROOT, name)]),
);
