// Prints the milliseconds that Pi's loader takes over one extension in this fresh process.
import { load } from "./host.mjs";
import { time } from "./measure.mjs";

console.log(await time(() => load(process.argv[2])));
