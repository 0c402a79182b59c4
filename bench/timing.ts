/** In milliseconds. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

export async function medianTime(runs: number, work: () => Promise<unknown>): Promise<number> {
  const times = [];
  for (let run = 0; run < runs; run++) times.push(await timed(work));
  return median(times);
}
