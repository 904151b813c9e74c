// Writes the files that are generated from the Rust types. With `--check` it fails if one is out of date instead.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { compile } from "json-schema-to-typescript";
import { ROOT } from "./build.mjs";

const BANNER = "// Generated from the Rust source by `npm run types`. Do not edit.\n";

/**
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
function cargo(args, env = {}) {
  return execFileSync("cargo", [...args, "--quiet", "--locked"], {
    cwd: ROOT,
    env: { ...process.env, ...env },
    encoding: "utf8",
  });
}

/**
 * A field that may be left out is never written as `null`, and the doc comment of a field is not its type's.
 * @param {import("json-schema-to-typescript").JSONSchema} node
 */
function tidy(node) {
  for (const [name, property] of Object.entries(node.properties ?? {})) {
    const alternatives = property.anyOf ?? property.allOf ?? [];
    if (!(Array.isArray(node.required) && node.required.includes(name))) {
      if (Array.isArray(property.type)) property.type = property.type[0];
      if (property.anyOf) property.anyOf = alternatives.slice(0, 1);
    }
    const references = (property.anyOf ?? alternatives).map(({ $ref }) => $ref?.split("/").at(-1) ?? "null");
    if (references.length) property.tsType = references.join(" | ");
  }
  for (const alternative of node.oneOf ?? []) tidy(alternative);
}

/** @param {Record<string, import("json-schema-to-typescript").JSONSchema>} definitions */
async function dataTypes(definitions) {
  Object.values(definitions).forEach(tidy);
  Object.assign(definitions.Metadata ?? {}, { tsType: "{ [key: string]: Json }" });
  Object.assign(definitions.Palette ?? {}, { tsType: "{ [tone: string]: string[] }" });
  const options = { bannerComment: "", additionalProperties: false, unreachableDefinitions: true };
  const types = await compile({ type: "object", definitions }, "Root", { ...options, style: { printWidth: 120 } });
  const json = "export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };\n";
  const withoutRoot = types.replace("export interface Root {}\n", "");
  return (
    BANNER +
    json +
    withoutRoot.replace(/( \*\n)? \* This interface was referenced.*\n.*\n/g, "").replaceAll("/**\n */\n", "")
  );
}

/** The addon's functions and classes, as napi-derive reports them while it expands the crate. */
function signatures() {
  const folder = mkdtempSync(join(tmpdir(), "signatures-"));
  // A crate that is up to date is not expanded again.
  utimesSync(join(ROOT, "src/node/mod.rs"), new Date(), new Date());
  cargo(["check", "--features=signatures"], { NAPI_TYPE_DEF_TMP_FOLDER: folder });
  const lines = readdirSync(folder).flatMap((name) => readFileSync(join(folder, name), "utf8").trim().split("\n"));
  rmSync(folder, { recursive: true });
  /** @type {Array<{ kind: string, name: string, def: string, js_doc?: string }>} */
  const items = lines.map((line) => JSON.parse(line));

  const declarations = [];
  for (const { kind, name, def, js_doc: doc = "" } of items) {
    const members = def.trim().replace(/^\s*/gm, "  ");
    if (kind === "fn") declarations.push(`${doc}export ${def.replace(/^export declare /, "")}\n`);
    if (kind === "interface") declarations.push(`${doc}export interface ${name} {\n${members}\n}\n`);
    if (kind === "impl") declarations.push(`export class ${name} {\n${members}\n}\n`);
  }
  return declarations.join("\n").replace(/\bCall\b/g, "CallAsRead");
}

/** @param {string[]} typeNames */
function addonTypes(typeNames) {
  const body = signatures();
  const used = ["Effects", ...typeNames.filter((name) => name !== "Effects" && new RegExp(`\\b${name}\\b`).test(body))];
  return `${BANNER}import type { ${used.sort().join(", ")} } from "./types.js";

/** A \`T\` as one JSON string. */
export type Json<T> = string & { readonly holds: T };
type Parsed<T> = Json<T>;

export interface WithEffects<T> {
  value: T;
  effects?: Effects;
}

${body}`;
}

const { definitions, settings } = JSON.parse(cargo(["run", "--example=schemas"]));
const files = {
  "addon.d.ts": addonTypes(Object.keys(definitions)),
  "types.d.ts": await dataTypes(definitions),
  "settings.schema.json": `${JSON.stringify(settings, null, 2)}\n`,
};
for (const [name, text] of Object.entries(files)) {
  const path = join(ROOT, name);
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, "utf8").replaceAll("\r\n", "\n") !== text) {
    console.error(`${name} is out of date. Run "npm run types".`);
    process.exitCode = 1;
  }
}
