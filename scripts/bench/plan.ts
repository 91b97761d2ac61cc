// The tasks that every server is given.
import { readFileSync } from "node:fs";
import { Stop } from "../shell.mjs";

export interface Task {
  title: string;
  description: string;
  note: string;
  group: string;
  /** Positions of earlier tasks. The first is 1. */
  dependencies: number[];
}

export interface Plan {
  title: string;
  tasks: Task[];
}

interface PlanFile {
  title: string;
  tasks: (Omit<Task, "dependencies"> & { key: number; depends_on: number[] })[];
}

export function readPlan(file: string): Plan {
  try {
    const { title, tasks } = JSON.parse(readFileSync(file, "utf8")) as PlanFile;
    if (!title || !tasks?.length) throw new Error("It needs a title and tasks.");
    const positions = new Map<number, number>();
    const read = tasks.map(({ key, depends_on, title, description, note, group }, index) => {
      if (!title || !description || !note || !group || !depends_on)
        throw new Error(`Task ${key} needs a title, description, note, group and depends_on.`);
      const dependencies = depends_on.map((other) => {
        const position = positions.get(other);
        if (!position) throw new Error(`Task ${key} must come after task ${other}.`);
        return position;
      });
      positions.set(key, index + 1);
      return { title, description, note, group, dependencies };
    });
    return { title, tasks: read };
  } catch (error) {
    throw new Stop(`Cannot use the plan ${file}. ${(error as Error).message}`);
  }
}

/** The task at `index` in endless, unconnected copies of the plan. No two share a title. */
export function copiedTask({ tasks }: Plan, index: number): Task {
  const inCopy = index % tasks.length;
  const task = tasks[inCopy] as Task;
  return {
    ...task,
    title: `${task.title} ${index + 1}`,
    dependencies: task.dependencies.map((position) => position + index - inCopy),
  };
}

export function copiedTasks(plan: Plan, count: number): Task[] {
  return Array.from({ length: count }, (_, index) => copiedTask(plan, index));
}

/** A task to add to a store of copies. Its title is new, so no server takes it for a retry. */
export function followUp(plan: Plan, number: number): Task {
  return { ...copiedTask(plan, number), title: `Follow-up ${number}`, dependencies: [] };
}
