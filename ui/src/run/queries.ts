import { keepPreviousData, useQuery } from "@tanstack/react-query";
import {
  backend,
  type LiveRun,
  type Run,
  type RunTask,
  type Transcript,
  type WorkflowRef,
} from "../backend";
import { LIVE_RUNS, queryClient, runKey } from "../backend/queries";
import { UNMERGED } from "../evidence/queries";

// The person's checkout changes with no word from the store.
const CHECKOUT_MS = 3000;
const MERGED_BY_HAND_MS = 10_000;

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

/** Whether the run's branch has work that the person's lacks. They may have merged it themselves. */
export function useCanMerge(workflow: WorkflowRef, run: Run | null | undefined): boolean {
  const commits = run?.tasks.filter(({ commit }) => commit).length ?? 0;
  const enabled = commits > 0 && run?.phase !== "merged";
  const { data } = useQuery({
    queryKey: [...UNMERGED, workflow.store, workflow.id, "run", commits],
    queryFn: () => backend.canMergeRun(workflow),
    enabled,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (state.data ?? true) && MERGED_BY_HAND_MS,
    gcTime: 0,
  });
  return enabled && data === true;
}

/** Under no run's key: it runs git, and is read again only when more has `landed`. */
export function useRunChanges(workflow: WorkflowRef, landed: number | undefined) {
  return useQuery({
    queryKey: ["run-changes", workflow.store, workflow.id, landed],
    queryFn: () => backend.runChanges(workflow),
    enabled: landed !== undefined,
    placeholderData: keepPreviousData,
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
