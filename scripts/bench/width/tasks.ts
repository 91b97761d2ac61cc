// A plan of any size, part of the way through, whose tasks name the project's files.
import { copiedTask, type Plan } from "../plan";
import { sourceFile } from "./project";

export const WORKFLOW = "Warehouse";
export const DONE_SHARE = 0.3;
const AGENTS = 4;
const MINUTE_MS = 60_000;
/** By a task's place in each hundred. */
const STARTED: Record<number, string> = { 20: "blocked", 21: "review", 22: "in_progress" };

export const taskId = (position: number) => `task-${position}`;

/** Spread over the whole project. */
export const fileOfTask = (index: number, files: number) => sourceFile((index * 7919) % files);

/** What a task says, without its links: a path, a bare file name and two globs among it. */
export function taskFields(plan: Plan, index: number, files: number) {
  const { title, description, group } = copiedTask(plan, index);
  const [own, other] = [fileOfTask(index, files), fileOfTask(index + 1, files)];
  return {
    name: title,
    description: `${description} It runs on Node.js, and reads products as ${other.name} does.`,
    type: ["backend", "frontend", "database", "test"][index % 4],
    priority: ["medium", "high", "low"][index % 3],
    estimated_minutes: 20 + (index % 5) * 15,
    group: `${group} ${Math.floor(index / plan.tasks.length) + 1}`,
    files: [own.path, other.name, `${own.folder}/*.ts`, `**/${own.module}/*.test.ts`],
    acceptance: ["The tests pass", `The totals of ${own.module} are unchanged`],
  };
}

/** Copies of the plan. Every other one continues a long chain, and the rest can start at once. */
export function openTasks(plan: Plan, count: number, files: number) {
  const length = plan.tasks.length;
  return Array.from({ length: count }, (_, index) => {
    const { dependencies } = copiedTask(plan, index);
    const continuesChain = index > 0 && index % (2 * length) === 0;
    const isSubtask = index % (2 * length) === length && index + 2 * length <= count;
    const key = (position: number) => `step${position}`;
    return {
      ...taskFields(plan, index, files),
      key: key(index + 1),
      dependencies: (continuesChain ? [index - length] : dependencies).map(key),
      parent: isSubtask ? key(index + 2 * length) : undefined,
    };
  });
}

/** As a JSON export, since an import is the only quick way to thousands of finished tasks. */
export function planInProgress(name: string, plan: Plan, count: number, files: number) {
  const [done, now] = [count * DONE_SHARE, Date.now()];
  const minutesAgo = (minutes: number) => new Date(now - minutes * MINUTE_MS).toISOString();
  const progress = (index: number) => {
    const status = index < done ? "completed" : STARTED[index % 100];
    if (!status) return {};
    const { note } = copiedTask(plan, index);
    const holder = `agent:${(index % AGENTS) + 1}`;
    const age = 10 * Math.max(done - index, 1);
    const at = minutesAgo(age + 30);
    const kind = status === "blocked" ? "question" : "checkpoint";
    const modified_files = [fileOfTask(index, files).path];
    const output = { notes: note, decisions: [note.split(". ")[0]], modified_files };
    return {
      status,
      holder,
      created_at: at,
      started_at: at,
      claimed_at: at,
      notes: [{ kind, author: holder, at, text: "Should a recount replace the old figure?" }],
      ...(status === "review" && { needs_review: true, output }),
      ...(status === "completed" && { finished_at: minutesAgo(age), output }),
    };
  };
  const idOf = (key: string) => key.replace("step", "task-");
  const tasks = openTasks(plan, count, files).map(({ key, dependencies, parent, ...own }, at) => ({
    ...own,
    id: idOf(key),
    dependencies: dependencies.map(idOf),
    parent: parent && idOf(parent),
    ...progress(at),
  }));
  const agents = Array.from({ length: AGENTS }, (_, at) => ({
    id: `agent:${at + 1}`,
    name: `Worker ${at + 1}`,
    client: "bench",
  }));
  const workflow = { feature_name: name, description: plan.title, tasks, agents };
  return JSON.stringify({ format: "workflow-manager", version: 2, workflows: [workflow] });
}
