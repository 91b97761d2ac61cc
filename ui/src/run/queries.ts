import { useQuery } from "@tanstack/react-query";
import { backend, type LiveRun, type RunTask, type Transcript, type WorkflowRef } from "../backend";
import { LIVE_RUNS, queryClient, runKey } from "../backend/queries";

// The person's checkout changes with no word from the store.
const CHECKOUT_MS = 3000;

export function useRun(workflow: WorkflowRef) {
  return useQuery({
    queryKey: [...runKey(workflow), "state"],
    queryFn: () => backend.lastRun(workflow),
    gcTime: 0,
  });
}

/** Agents act many times a second, so a component is drawn again only if its `part` differs. */
export function useLiveRuns<T>(part: (runs: LiveRun[]) => T): T | undefined {
  return useQuery({ queryKey: LIVE_RUNS, queryFn: backend.liveRuns, select: part }).data;
}

export function useAgents() {
  return useQuery({ queryKey: ["agents"], queryFn: backend.listAgents, staleTime: 0 });
}

export function useRunPreview(workflow: WorkflowRef) {
  return useQuery({
    queryKey: [...runKey(workflow), "preview"],
    queryFn: () => backend.previewRun(workflow),
    refetchInterval: CHECKOUT_MS,
    gcTime: 0,
  });
}

/** Each reading asks only for what is new. */
export function useTranscript(workflow: WorkflowRef, { task_id, started_at }: RunTask) {
  const queryKey = [...runKey(workflow), "transcript", task_id, started_at];
  return useQuery({
    queryKey,
    queryFn: async (): Promise<Transcript> => {
      const known = queryClient.getQueryData<Transcript>(queryKey);
      const { entries, next } = await backend.transcript(workflow, task_id, known?.next ?? 0);
      if (known && entries.length === 0) return known;
      return { entries: [...(known?.entries ?? []), ...entries], next };
    },
    structuralSharing: false,
    gcTime: 0,
  });
}

/** Under no run's key: it runs git, and is read again only when more has `landed`. */
export function useRunChanges(workflow: WorkflowRef, landed: number | undefined) {
  return useQuery({
    queryKey: ["run-changes", workflow.store, workflow.id, landed],
    queryFn: () => backend.runChanges(workflow),
    enabled: landed !== undefined,
    placeholderData: (earlier) => earlier,
    gcTime: 0,
  });
}

export function useRunReport(workflow: WorkflowRef) {
  return useQuery({
    queryKey: ["run-report", workflow.store, workflow.id],
    queryFn: () => backend.runReport(workflow),
    gcTime: 0,
  });
}
