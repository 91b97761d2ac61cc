// The sizes of plan, store and project at which every row is timed.

export interface Setting {
  label: string;
  tasks: number;
  files: number;
  summaries: number;
  hasYear?: boolean;
}

export const SETTINGS = {
  "50": { label: "50 tasks", tasks: 50, files: 3000, summaries: 3 },
  "500": { label: "500 tasks", tasks: 500, files: 3000, summaries: 30 },
  "5000": { label: "5,000 tasks", tasks: 5000, files: 3000, summaries: 300 },
  "50000": { label: "50,000 tasks", tasks: 50_000, files: 3000, summaries: 3000 },
  year: { label: "50 in a year's store", tasks: 50, files: 3000, summaries: 3000, hasYear: true },
  project: { label: "500 in 60,000 files", tasks: 500, files: 60_000, summaries: 30 },
} satisfies Record<string, Setting>;

export type SettingName = keyof typeof SETTINGS;
/** In running order. Those that are compared with each other come together. */
export const SETTING_NAMES: SettingName[] = ["year", "50", "500", "5000", "50000", "project"];
