// How many times something is measured, and what is made of the times.

/** A phase ends at `most` rounds, or once it has had both `least` rounds and `seconds`. */
interface Phase {
  least: number;
  most: number;
  seconds: number;
}

export interface SamplingRule {
  warmUp: Phase | number;
  timed: Phase | number;
}

/** Milliseconds, by what was timed. */
export type Times<Name extends string> = Record<Name, number>;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const lower = sorted[Math.ceil(sorted.length / 2) - 1];
  const upper = sorted[Math.floor(sorted.length / 2)];
  if (lower === undefined || upper === undefined) throw new Error("There are no samples.");
  return (lower + upper) / 2;
}

/** The smallest sample that at least `share` of them do not exceed. */
export function percentile(values: number[], share: number): number {
  const value = values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
  if (value === undefined) throw new Error("There are no samples.");
  return value;
}

export function medians<Name extends string>(rounds: Times<Name>[]): Times<Name> {
  const names = Object.keys(rounds[0] ?? {}) as Name[];
  const entries = names.map((name) => [name, median(rounds.map((round) => round[name]))]);
  return Object.fromEntries(entries);
}

/** The rounds that count. One rule serves every server; a slow one just fits in fewer rounds. */
export async function sample<Round>(rule: SamplingRule, round: () => Promise<Round>) {
  await repeat(rule.warmUp, round);
  return repeat(rule.timed, round);
}

async function repeat<Round>(phase: Phase | number, round: () => Promise<Round>) {
  const { least, most, seconds } =
    typeof phase === "number" ? { least: phase, most: phase, seconds: 0 } : phase;
  const deadline = performance.now() + seconds * 1000;
  const rounds: Round[] = [];
  while (rounds.length < least || (rounds.length < most && performance.now() < deadline)) {
    rounds.push(await round());
  }
  return rounds;
}
