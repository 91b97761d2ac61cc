import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Row } from "../table";
import { addPlan, type Bench, openBoard, row } from "./setting";

const SETTLING_MS = 5000;
const IDLE_MS = 30_000;
/** Linux reports processor time in hundredths of a second. */
const TICK_MS = 10;

/** The processor time of every process that descends from `root`: the app and WebKit's own. */
function millisecondsUnder(root: number | undefined): number {
  const processes = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const [, parent, ...rest] = readFileSync(`/proc/${pid}/stat`, "utf8")
          .replace(/^.*\) /s, "")
          .split(" ")
          .map(Number);
        return [{ pid: Number(pid), parent, ticks: (rest[9] ?? 0) + (rest[10] ?? 0) }];
      } catch {
        // It ended while the list was read.
        return [];
      }
    });
  const family = processes.filter(({ parent }) => parent === root);
  for (const { pid } of family) family.push(...processes.filter(({ parent }) => parent === pid));
  if (family.length < 2) throw new Error("The app's processes were not found.");
  return family.reduce((sum, { ticks }) => sum + ticks * TICK_MS, 0);
}

export async function measureIdle({ app, agent }: Bench) {
  await addPlan(agent, "Plan", 1000, 40);
  for (const label of ["one", "two", "three"])
    await agent.call("workflow_claim_task", { workflow_id: "Plan", agent: label });
  await openBoard(app, "Plan");
  const rows: Row[] = [];
  for (const view of ["board", "graph"]) {
    await app.click(`[data-tab="${view}"]`);
    await sleep(SETTLING_MS);
    const before = millisecondsUnder(app.driver.pid);
    await sleep(IDLE_MS);
    const share = (100 * (millisecondsUnder(app.driver.pid) - before)) / IDLE_MS;
    rows.push(
      row(`Idle on the ${view}, share of one core`, `${share.toFixed(2)}%`, {
        target: "< 1%",
        met: share < 1,
      }),
    );
  }
  return rows;
}
