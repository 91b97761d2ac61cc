// What every section needs: plans to look at, and the time until something is painted.
import type { Agent } from "../../../ui/e2e/agent";
import type { ScratchHome } from "../../../ui/e2e/scratch";
import type { AppWindow } from "../../../ui/e2e/window";
import { milliseconds } from "../format";
import { median } from "../sampling";
import type { Row } from "../table";
import type { Verdict } from "../verdicts";

export interface Bench {
  app: AppWindow;
  agent: Agent;
  home: ScratchHome;
}

export const COLUMN = "Measured";

export function row(measure: string, figure: string, verdict?: Verdict): Row {
  return { measure, cells: { [COLUMN]: figure }, verdict };
}

export function spread(times: number[]): string {
  return `${milliseconds(median(times))} (slowest ${milliseconds(Math.max(...times))})`;
}

const STATUSES = [
  "completed",
  "pending",
  "pending",
  "in_progress",
  "pending",
  "completed",
  "blocked",
  "pending",
];

/**
 * Tasks in all five columns, with 1.4 dependencies each on the 40 before them. `variant` changes
 * the links, so that no layout is served from a cache.
 */
export async function addPlan(
  agent: Agent,
  name: string,
  size: number,
  groups: number,
  variant = 0,
) {
  let seed = variant + 1;
  const random = (below: number) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % below;
  };
  const tasks = Array.from({ length: size }, (_, at) => ({
    name: `Move the reconciliation of account ${at} to the new ledger`,
    description:
      "Read the old rows in batches, write them to the ledger and compare the totals. ".repeat(3),
    type: "backend",
    priority: ["low", "medium", "high"][random(3)],
    estimated_minutes: 30,
    status: STATUSES[at % STATUSES.length],
    group: groups > 0 ? `Area ${Math.floor((at * groups) / size)}` : undefined,
    dependencies:
      at === 0
        ? []
        : Array.from({ length: random(5) < 2 ? 2 : 1 }, () => at - random(Math.min(at, 40))),
  }));
  await agent.call("workflow_create", { feature_name: name, tasks });
}

/** Milliseconds from a click until the frame that shows `shown` has been painted. */
export async function timeClick(app: AppWindow, target: string, shown: string): Promise<number> {
  await app.waitFor(target);
  return app.browser.execute(
    async (target, shown) => {
      const start = performance.now();
      document.querySelector<HTMLElement>(target)?.click();
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(shown));
      // A task that is queued from a frame's callback runs after that frame's paint.
      await new Promise((resolve) => setTimeout(resolve));
      return performance.now() - start;
    },
    target,
    shown,
  );
}

export function openBoard(app: AppWindow, name: string): Promise<number> {
  return timeClick(
    app,
    `.sidebar [data-tip="${name}"]`,
    `.workflow:has(h1[data-tip="${name}"]) .card`,
  );
}
