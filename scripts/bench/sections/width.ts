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
import { SETTINGS, type SettingName } from "../width/settings";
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
  const note = `${skipped} rows of window queries were skipped: they need Linux and an app.`;
  if (rows.length === 0) return note;

  const stages = new Map<SettingName, Stage>();
  for (const name of settings) {
    progress(`width: seeding ${SETTINGS[name].label}`);
    const stage = new Stage(program, plan, SETTINGS[name], app);
    await stage.reset();
    stages.set(name, stage);
  }
  async function time({ row, outcomes }: (typeof rows)[number], name: SettingName, stage: Stage) {
    outcomes[name] = await measure(row, stage, deadlineSeconds);
    announce(row, stage.setting, outcomes[name]);
  }
  // A row's settings follow each other, so that whatever else the machine is doing slows them alike.
  for (const entry of rows.filter(({ row }) => row.kind !== "window")) {
    for (const [name, stage] of stages) await time(entry, name, stage);
  }
  // Only one window is open at a time.
  for (const [name, stage] of stages) {
    for (const entry of rows.filter(({ row }) => row.kind === "window"))
      await time(entry, name, stage);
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
