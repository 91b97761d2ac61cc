// Every tool, command and window query, at each size of plan, store and project.
import type { Options } from "../options";
import type { Plan } from "../plan";
import { progress } from "../progress";
import type { Sidecar } from "../servers/sidecar";
import { labelOf } from "../width/case";
import { COMMAND_CASES } from "../width/commands";
import { measure, type Outcome } from "../width/measure";
import { cell, report } from "../width/report";
import { SETTINGS, type SettingName } from "../width/settings";
import { Stage } from "../width/stage";
import { checks, type Outcomes } from "../width/targets";
import { TOOL_CASES } from "../width/tools";

export async function measureWidth({ program }: Sidecar, plan: Plan, options: Options) {
  const rows = [...TOOL_CASES, ...COMMAND_CASES]
    .filter((row) => options.rows.some((part) => labelOf(row).includes(part)))
    .map((row) => ({ row, outcomes: {} as Outcomes }));
  if (rows.length === 0) return "No row of the width section has such a name.";

  for (const name of options.settings) {
    progress(`width: ${SETTINGS[name].label}`);
    const stage = new Stage(program, plan, SETTINGS[name]);
    for (const { row, outcomes } of rows) {
      const outcome = await measure(row, stage, options);
      progress(`  ${labelOf(row)}: ${"fault" in outcome ? outcome.fault : cell(outcome)}`);
      outcomes[name] = outcome;
    }
    stage.home.remove();
  }

  const column = (name: string) => SETTINGS[name as SettingName].label;
  const results = rows.map(({ row, outcomes }) => ({
    label: labelOf(row),
    outcomes: Object.entries(outcomes).map(([name, outcome]): [string, Outcome] => [
      column(name),
      outcome,
    ]),
    checks: checks(row, outcomes),
  }));
  return report(options.settings.map(column), results);
}
