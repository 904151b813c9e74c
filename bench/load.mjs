// Prints the milliseconds that one extension adds to the start of this fresh process.
import { fileURLToPath } from "node:url";
import { load } from "./host.mjs";
import { time } from "./measure.mjs";

await load(fileURLToPath(new URL("nothing.js", import.meta.url)));
console.log(await time(() => load(process.argv[2])));
