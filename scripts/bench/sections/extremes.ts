// Whether each extreme input is done or refused in time, in a new process with capped memory.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "../options";
import type { Plan } from "../plan";
import { progress } from "../progress";
import type { Sidecar } from "../servers/sidecar";
import { isChosen, labelOf } from "../width/case";
import { EXTRA, EXTREMES } from "../width/extremes";
import { measureOnce } from "../width/measure";
import { announce, type Result, report } from "../width/report";
import { isLinux } from "../width/session";
import { Stage } from "../width/stage";
import { faultCheck, timeCheck } from "../width/targets";

const CAP_BYTES = 1e9;
const MOST_MS = 2000;
const COLUMN = "Under a 1 GB cap";

export async function measureExtremes({ program }: Sidecar, plan: Plan, options: Options) {
  if (!isLinux) return "The extremes were skipped, since only Linux can cap a process's memory.";
  const results: Result[] = [];
  for (const [setting, all] of EXTREMES) {
    const rows = all.filter((row) => isChosen(row, options.rows));
    if (rows.length === 0) continue;
    progress(`extremes: ${setting.label}`);
    const stage = new Stage(program, plan, setting);
    for (const row of rows) {
      const outcome = await measureOnce(row, stage, options.deadlineSeconds, CAP_BYTES);
      rmSync(join(stage.home.project, EXTRA), { recursive: true, force: true });
      announce(row, setting, outcome);
      const check =
        "fault" in outcome
          ? faultCheck(COLUMN, outcome.fault)
          : timeCheck(COLUMN, outcome.ms, MOST_MS);
      const label = `${labelOf(row)} (${setting.label})`;
      results.push({ label, outcomes: [outcome], checks: [check] });
    }
    stage.home.remove();
  }
  return results.length > 0 ? report([COLUMN], results) : "No extreme input has such a name.";
}
