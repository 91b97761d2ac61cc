// A section's table, and then its missed targets.
import { milliseconds, rounded } from "../format";
import { progress } from "../progress";
import { markdownTable } from "../table";
import { type Case, labelOf } from "./case";
import type { Outcome } from "./measure";
import type { Setting } from "./settings";
import type { Check } from "./targets";

export interface Result {
  label: string;
  /** By column. */
  outcomes: (Outcome | undefined)[];
  checks: Check[];
}

/** A first call is shown if it is slower than the later ones by this factor, and this much. */
const COLD = { times: 2, ms: 20 };

/** For whoever watches a long run. */
export function announce(row: Case, { label }: Setting, outcome: Outcome) {
  progress(`${labelOf(row)} (${label}): ${"fault" in outcome ? outcome.fault : cell(outcome)}`);
}

function cell(outcome: Outcome) {
  if ("fault" in outcome) return outcome.fault.split(":")[0] ?? "";
  const { ms, firstMs, megabytes, lockMs, wasRefused } = outcome;
  const isCold = firstMs > ms * COLD.times && firstMs > ms + COLD.ms;
  return [
    `${wasRefused ? "refused in " : ""}${milliseconds(ms)}${isCold ? ` (first ${rounded(firstMs)})` : ""}`,
    ...(megabytes === null ? [] : [`${rounded(megabytes)} MB`]),
    ...(lockMs > 0 ? [`lock ${milliseconds(lockMs)}`] : []),
  ].join(", ");
}

export function report(columns: string[], results: Result[]) {
  const isMissed = ({ excess }: Check) => excess > 1;
  const rows = results.map(({ label, outcomes, checks }) => ({
    measure: label,
    cells: Object.fromEntries(
      outcomes.map((outcome, at) => [columns[at], outcome && cell(outcome)]),
    ),
    verdict: { target: `${checks.length} checked`, met: !checks.some(isMissed) },
  }));
  const missed = results
    .flatMap(({ label, checks }) => checks.filter(isMissed).map((check) => ({ label, ...check })))
    .sort((a, b) => b.excess - a.excess || 0)
    .map(({ label, text }) => `- ${label}. ${text}`);
  const heading = missed.length > 0 ? "Missed targets, worst first:\n" : "No target was missed.";
  return [markdownTable(columns, rows), "", heading, ...missed].join("\n");
}
