// The tasks that a run is timed on.
import { seededIntegers } from "../shapes";

/** Foundations, the parts that are built on them, their joining, and a release. */
const LAYERS = [3, 7, 9, 7, 3, 1];
const TENTHS_OF_A_SECOND = { least: 60, most: 140 };

export interface Job {
  seconds: number;
  /** Positions of earlier jobs. The first is 1. */
  dependencies: number[];
}

/** Each job needs one or two of the layer before it, and the last needs all that nothing else does. */
export function drawJobs(seed: number): Job[] {
  const between = seededIntegers(seed);
  const jobs: Job[] = [];
  let first = 1;
  for (const size of LAYERS) {
    const last = jobs.length;
    for (let left = size; left > 0; left--) {
      const needs = Array.from({ length: last && between(1, 2) }, () => between(first, last));
      const seconds = between(TENTHS_OF_A_SECOND.least, TENTHS_OF_A_SECOND.most) / 10;
      jobs.push({ seconds, dependencies: [...new Set(needs)] });
    }
    first = last + 1;
  }
  const needed = new Set(jobs.flatMap(({ dependencies }) => dependencies));
  const loose = jobs.slice(0, -1).flatMap((_, at) => (needed.has(at + 1) ? [] : at + 1));
  jobs.at(-1)?.dependencies.push(...loose);
  return jobs;
}
