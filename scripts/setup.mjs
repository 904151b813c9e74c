// Makes a fresh clone ready: the dev dependencies, among them the Node that Pi needs, and then the addon.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./build.mjs";

// Installing runs `prepare`, which builds.
const installed = existsSync(join(ROOT, "node_modules/@earendil-works/pi-coding-agent"));
const command = installed ? "npm run --silent build" : "npm ci --include=dev --loglevel=error --no-audit --no-fund";
process.exit(spawnSync(command, { cwd: ROOT, shell: true, stdio: "inherit" }).status ?? 1);
