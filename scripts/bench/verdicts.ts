// Holds figures against their targets.
import { rounded, whole } from "./format";

export interface Verdict {
  target: string;
  /** Null when there is nothing to compare with. */
  met: boolean | null;
  ratio?: string;
}

export function atMost(value: number, limit: number, unit: string): Verdict {
  return { target: `≤ ${whole(limit)} ${unit}`, met: value <= limit };
}

export function both(first: Verdict, second: Verdict): Verdict {
  return { target: `${first.target}, ${second.target}`, met: first.met && second.met };
}

export function fasterThanPeers(ours: number, peers: number[], times: number): Verdict {
  const target = `≥ ${times}× faster than the fastest peer`;
  if (peers.length === 0) return { target, met: null };
  const ratio = Math.min(...peers) / ours;
  return { target, met: ratio >= times, ratio: `${rounded(ratio)}×` };
}

export function atMostTimes(cost: number, base: number, times: number, baseName: string): Verdict {
  const ratio = cost / base;
  return { target: `≤ ${times}× ${baseName}`, met: ratio <= times, ratio: `${rounded(ratio)}×` };
}
