// Holds a row's figures against the targets of the width section.
import { milliseconds, rounded } from "../format";
import type { Case } from "./case";
import type { Outcome } from "./measure";
import { SETTING_NAMES, SETTINGS, type SettingName } from "./settings";

export type Outcomes = Partial<Record<SettingName, Outcome>>;

export interface Check {
  /** The figure divided by its limit, so above 1 is a miss. */
  excess: number;
  text: string;
}

const TENFOLD: [SettingName, SettingName][] = [
  ["50", "500"],
  ["500", "5000"],
  ["5000", "50000"],
];
const UNITS = { ms: "ms", firstMs: "ms for the first call", megabytes: "MB" };
type Compared = keyof typeof UNITS;
const MOST_GROWTH = 12;
const MOST_IN_A_YEAR = 2;
const FEW_ROWS = 100;
const LOCK_MS = { fewRows: 20, anyTool: 250 };
const CALL_MS = 50;

export function timeCheck(what: string, ms: number, limit: number): Check {
  return { excess: ms / limit, text: `${what}: ${milliseconds(ms)}, against ${limit} ms` };
}

export function faultCheck(where: string, fault: string): Check {
  return { excess: Number.POSITIVE_INFINITY, text: `${where}: ${fault.replace(/\s+/g, " ")}` };
}

/** Every target for which the settings that were run give the figures. */
export function checks(row: Case, outcomes: Outcomes): Check[] {
  const figuresAt = (name: SettingName) => {
    const outcome = outcomes[name];
    return outcome && "ms" in outcome ? outcome : undefined;
  };
  const compare = (from: SettingName, to: SettingName, figure: Compared, limit: number) => {
    const [base, cost] = [figuresAt(from)?.[figure], figuresAt(to)?.[figure]];
    if (!base || !cost) return [];
    const where = `${SETTINGS[from].label} → ${SETTINGS[to].label}`;
    const growth = `${rounded(base)} → ${rounded(cost)} ${UNITS[figure]} is ${rounded(cost / base)}×`;
    return [{ excess: cost / base / limit, text: `${where}: ${growth}, against ${limit}×` }];
  };
  // The first call counts too, since a cache could hide its growth from the later ones.
  const grows = ([from, to]: [SettingName, SettingName]) => {
    const growth = (figure: Compared) => compare(from, to, figure, MOST_GROWTH);
    const times = [...growth("ms"), ...growth("firstMs")].sort((a, b) => b.excess - a.excess);
    return [...times.slice(0, 1), ...growth("megabytes")];
  };
  const alone = (name: SettingName) => {
    const [outcome, { label, tasks }] = [outcomes[name], SETTINGS[name]];
    if (!outcome) return [];
    if ("fault" in outcome) return faultCheck(label, outcome.fault);
    const limit = lockLimit(row, tasks);
    return [
      ...(limit ? [timeCheck(`${label}, under the lock`, outcome.lockMs, limit)] : []),
      ...(name === "project" ? [timeCheck(`${label}, one call`, outcome.callMs, CALL_MS)] : []),
    ];
  };
  return [
    ...SETTING_NAMES.flatMap(alone),
    ...TENFOLD.flatMap(grows),
    ...compare("50", "year", "ms", MOST_IN_A_YEAR),
  ];
}

function lockLimit({ kind, changes, isImport }: Case, tasks: number) {
  if ((changes?.(tasks) ?? 0) < FEW_ROWS) return LOCK_MS.fewRows;
  return kind === "tool" && !isImport ? LOCK_MS.anyTool : null;
}
