/** A function that gives a whole number below its argument, in the same order for the same seed. */
export function randomBelow(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
}
