// Importing 100,000 tasks beside 10,000, in each format.
import { rmSync } from "node:fs";
import { ScratchHome } from "../folders";
import { milliseconds, rounded, whole } from "../format";
import { residentMegabytes } from "../machine";
import { copiedTasks, type Plan } from "../plan";
import { progress } from "../progress";
import { medians, sample } from "../sampling";
import { dataFolder, type Sidecar } from "../servers/sidecar";
import { SOURCES } from "../sources";
import type { Row } from "../table";
import { atMostTimes } from "../verdicts";

const [FEW, MANY] = [10_000, 100_000];
const SMALL_RUNS = MANY / FEW;
const RULE = { warmUp: 0, timed: 3 };

export async function measureImport(sidecar: Sidecar, plan: Plan): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [format, source] of Object.entries(SOURCES)) {
    progress(`import: ${format}`);
    const importer = (count: number) => {
      const home = new ScratchHome();
      const files = source(
        copiedTasks(plan, count).map((task, at) => ({ ...task, number: at + 1 })),
      );
      for (const [path, text] of files) home.write(path, text);
      const from_file = files[0]?.[0].split("/")[0];
      return { home, run: () => importOnce(sidecar, home, { from_file }, format, count) };
    };
    const [few, many] = [importer(FEW), importer(MANY)];
    const cost = medians(
      await sample(RULE, async () => {
        // The machine's speed changes from second to second, so both sizes get as many of them.
        const small = { fewMs: 0, fewMb: 0 };
        for (let run = 0; run < SMALL_RUNS; run++) {
          const { ms, peak } = await few.run();
          small.fewMs += ms / SMALL_RUNS;
          small.fewMb += peak / SMALL_RUNS;
        }
        const large = await many.run();
        return { ...small, manyMs: large.ms, manyMb: large.peak };
      }),
    );
    for (const { home } of [few, many]) home.remove();

    const row = (what: string, small: number, large: number, show: (value: number) => string) => ({
      measure: `Import from ${format}, ${whole(FEW)} → ${whole(MANY)} tasks: ${what}`,
      cells: { [sidecar.name]: `${show(small)} → ${show(large)}` },
      verdict: atMostTimes(large, small, 12, whole(FEW)),
    });
    rows.push(row("time", cost.fewMs, cost.manyMs, milliseconds));
    if (cost.fewMb) rows.push(row("memory", cost.fewMb, cost.manyMb, (mb) => `${rounded(mb)} MB`));
  }
  return rows;
}

/** Into a new store, by a new sidecar. The peak is 0 where the system does not tell it. */
async function importOnce(
  sidecar: Sidecar,
  home: ScratchHome,
  request: object,
  format: string,
  count: number,
) {
  const client = await sidecar.start(home);
  const { text, ms } = await client.call("workflow_create", request);
  const peak = residentMegabytes(client.pid, "peak") ?? 0;
  await client.kill();
  rmSync(dataFolder(home), { recursive: true });
  const { task_count, message } = JSON.parse(text) as { task_count: number; message: string };
  if (task_count !== count || !message.includes(`from ${format}`))
    throw new Error(`Expected ${count} tasks from ${format}: ${message}`);
  return { ms, peak };
}
