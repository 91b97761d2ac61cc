// What each finished task's "done" rests on, for every view of one workflow.
import { createContext, type ReactNode, useContext, useMemo } from "react";
import type { TaskMark, Unmerged, WorkflowRef } from "../backend";
import { useTaskMarks, useUnmerged } from "./queries";

interface Marks {
  /** Null until they have been read. */
  marks: ReadonlyMap<string, TaskMark> | null;
  unmerged: ReadonlyMap<string, Unmerged>;
}

const Context = createContext<Marks>({ marks: null, unmerged: new Map() });

const byTask = <T extends { task_id: string }>(all: T[]) =>
  new Map(all.map((one) => [one.task_id, one]));

export function MarksOf({ workflow, children }: { workflow: WorkflowRef; children: ReactNode }) {
  const marks = useTaskMarks(workflow);
  const unmerged = useUnmerged(workflow, marks);
  const value = useMemo(
    () => ({ marks: marks ? byTask(marks) : null, unmerged: byTask(unmerged ?? []) }),
    [marks, unmerged],
  );
  return <Context value={value}>{children}</Context>;
}

export const useMarks = () => useContext(Context);
