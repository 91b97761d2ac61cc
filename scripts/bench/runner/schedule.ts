// How soon jobs could be done by a scheduler that knows their times, and takes none itself.
import { seededIntegers } from "../shapes";
import type { Job } from "./workload";

const ORDERS = 20_000;

/** In seconds. A free agent always takes the ready job of the highest priority. */
export function listSchedule(jobs: Job[], agents: number, priorities: number[]) {
  const waiting = jobs
    .map((job, at) => ({ ...job, position: at + 1, priority: priorities[at] ?? 0 }))
    .sort((a, b) => b.priority - a.priority);
  const ends = new Map<number, number>();
  let now = 0;
  const isDone = (position: number) => (ends.get(position) ?? Number.POSITIVE_INFINITY) <= now;
  for (;;) {
    const busy = [...ends.values()].filter((end) => end > now);
    const next = waiting.find(
      ({ position, dependencies }) => !ends.has(position) && dependencies.every(isDone),
    );
    if (next && busy.length < agents) ends.set(next.position, now + next.seconds);
    else if (busy.length > 0) now = Math.min(...busy);
    else return now;
  }
}

/** For each job, the longest chain from its start to the end. */
export function chainsFrom(jobs: Job[]) {
  const chains = jobs.map(({ seconds }) => seconds);
  for (const [at, { dependencies }] of [...jobs.entries()].reverse()) {
    for (const position of dependencies) {
      const through = (jobs[position - 1]?.seconds ?? 0) + (chains[at] ?? 0);
      chains[position - 1] = Math.max(chains[position - 1] ?? 0, through);
    }
  }
  return chains;
}

/** Of many orders: the longest chain first, and then that order ever more shuffled. */
export function bestListSchedule(jobs: Job[], agents: number) {
  const [chains, between] = [chainsFrom(jobs), seededIntegers(1)];
  const longest = Math.max(...chains);
  let best = Number.POSITIVE_INFINITY;
  for (let order = 0; order < ORDERS; order++) {
    const noise = (2 * longest * order) / ORDERS;
    const priorities = chains.map((chain) => chain + (noise * between(0, 1000)) / 1000);
    best = Math.min(best, listSchedule(jobs, agents, priorities));
  }
  return best;
}
