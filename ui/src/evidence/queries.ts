import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { backend, type TaskMark, type WorkflowRef } from "../backend";
import { planKey } from "../backend/queries";

export const UNMERGED = ["unmerged"];

const SOON_MS = 5000;
const SELDOM_MS = 60_000;

export function useTaskMarks(workflow: WorkflowRef) {
  return useQuery({
    queryKey: [...planKey(workflow), "marks"],
    queryFn: () => backend.taskMarks(workflow),
    gcTime: 0,
  }).data;
}

/** Under no store's key: it may run git, which live updates must not wait for. */
export function useUnmerged(workflow: WorkflowRef, marks: TaskMark[] | undefined) {
  const withCode = marks?.filter(({ total }) => total.files > 0) ?? [];
  const enabled = withCode.length > 0;
  const approved = withCode.filter(({ trust }) => trust === "approved");
  const { data, refetch } = useQuery({
    queryKey: [...UNMERGED, workflow.store, workflow.id, withCode.length, approved.length],
    queryFn: () => backend.unmerged(workflow),
    enabled,
    placeholderData: keepPreviousData,
    // A merge writes nothing to the store.
    refetchInterval: ({ state }) => (state.data?.length ? SOON_MS : SELDOM_MS),
    gcTime: 0,
  });
  useEffect(() => {
    if (!enabled) return;
    const look = () => void refetch({ cancelRefetch: false });
    window.addEventListener("focus", look);
    return () => window.removeEventListener("focus", look);
  }, [enabled, refetch]);
  return enabled ? data : undefined;
}

/** A check that refuses a task at work leaves no entry in the history. */
export function useTaskChanges(workflow: WorkflowRef, task: string, isAtWork: boolean) {
  return useQuery({
    queryKey: [...planKey(workflow), "changes", task],
    queryFn: () => backend.taskChanges(workflow, task),
    refetchInterval: isAtWork && SOON_MS,
    gcTime: 0,
  });
}
