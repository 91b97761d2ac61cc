// The parts of the runner's JSON that the tests read.

export interface RunTask {
  task_id: string;
  name: string;
  stage: string;
  permission?: { id: string; act: { kind: string; subject: string } } | null;
  worktree?: string | null;
  commit?: string | null;
  tokens?: number | null;
  cost_usd?: number | null;
}

/** Of `run --status --json`. */
export interface RunRecord {
  branch: string;
  phase: string;
  paused_until?: number | null;
  tasks: RunTask[];
  cost_usd?: number | null;
}

/** The last line of `run --json`. */
export interface Summary {
  branch: string;
  completed: string[];
  waiting: string[];
  failed: string[];
  tokens: number | null;
  cost_usd: number | null;
}

export const taskOf = (run: RunRecord, name: string) =>
  run.tasks.find((task) => task.name === name);
