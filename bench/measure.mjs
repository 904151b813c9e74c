// Timing, and tables in Markdown.

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The milliseconds that one of `times` runs of `work` takes. */
export async function time(work, times = 1) {
  const start = performance.now();
  for (let index = 0; index < times; index++) {
    const pending = work(index);
    if (pending instanceof Promise) await pending;
  }
  return (performance.now() - start) / times;
}

/** The median of each measurement, taken in turn so that drift in the machine hits all alike. */
export async function inTurn(rounds, measurements) {
  const samples = measurements.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, measure] of measurements.entries()) samples[index].push(await measure());
  }
  return samples.map(median);
}

export const ROUNDS = 11;

/** The median of what `measure` gives in each round. */
export async function overRounds(measure, rounds = ROUNDS) {
  const samples = [];
  for (let round = 0; round < rounds; round++) samples.push(await measure(round));
  return median(samples);
}

const digits = (value) => Number(value.toPrecision(3)).toLocaleString("en");

export function duration(ms) {
  if (ms >= 1) return `${digits(ms)} ms`;
  return ms >= 0.001 ? `${digits(ms * 1e3)} µs` : `${digits(ms * 1e6)} ns`;
}

export const ratio = (value) => `${digits(value)}×`;
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

export function table(...headings) {
  console.log();
  row(...headings);
  row(...headings.map(() => "---"));
}
