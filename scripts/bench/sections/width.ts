// Every tool, command and window query, at each size of plan, store and project.
import type { Options } from "../options";
import type { Plan } from "../plan";
import { progress } from "../progress";
import type { Sidecar } from "../servers/sidecar";
import { isChosen, labelOf } from "../width/case";
import { CASES } from "../width/cases";
import { measure } from "../width/measure";
import { announce, report } from "../width/report";
import { isLinux } from "../width/session";
import { SETTINGS } from "../width/settings";
import { Stage } from "../width/stage";
import { checks, type Outcomes } from "../width/targets";

const LEGEND =
  "Width: the median time of a warm call, peak memory, and the longest hold of the write lock.";

export async function measureWidth({ program }: Sidecar, plan: Plan, options: Options) {
  const { app, settings, deadlineSeconds } = options;
  const chosen = CASES.filter((row) => isChosen(row, options.rows));
  if (chosen.length === 0) return "No row of the width section has such a name.";
  const rows = chosen
    .filter(({ kind }) => kind !== "window" || (isLinux && app))
    .map((row) => ({ row, outcomes: {} as Outcomes }));
  const skipped = chosen.length - rows.length;
  const note = `${skipped} rows of window queries were skipped: they need Linux and --app.`;
  if (rows.length === 0) return note;

  for (const name of settings) {
    progress(`width: ${SETTINGS[name].label}`);
    const stage = new Stage(program, plan, SETTINGS[name], app);
    for (const { row, outcomes } of rows) {
      outcomes[name] = await measure(row, stage, deadlineSeconds);
      announce(row, outcomes[name]);
    }
    await stage.closeWindow();
    stage.home.remove();
  }

  const results = rows.map(({ row, outcomes }) => ({
    label: labelOf(row),
    outcomes: settings.map((name) => outcomes[name]),
    checks: checks(row, outcomes),
  }));
  const table = report(
    settings.map((name) => SETTINGS[name].label),
    results,
  );
  return `${LEGEND}${skipped > 0 ? ` ${note}` : ""}\n\n${table}`;
}
