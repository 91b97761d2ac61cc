// What the logs of the sidecar and of git say about a call.
import { existsSync, readFileSync, statSync } from "node:fs";

/** Returns a function that reads what has been added to the file since. */
export function follow(file: string) {
  const start = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  return () => (existsSync(file) ? readFileSync(file).toString("utf8", start) : "");
}

/** In milliseconds, one for each write transaction. */
export function lockHolds(log: string) {
  return [...log.matchAll(/Held the write lock for (\d+) µs/g)].map(([, us]) => Number(us) / 1000);
}

/** From a trace2 log. A git that another one started is within that one's time. */
export function gitMilliseconds(trace: string) {
  const exits = [...trace.matchAll(/^d0 \|[^|]*\| atexit *\|[^|]*\| *([\d.]+)/gm)];
  return exits.reduce((sum, [, seconds]) => sum + Number(seconds) * 1000, 0);
}
