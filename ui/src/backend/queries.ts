import { keepPreviousData, QueryClient, useQueries, useQuery } from "@tanstack/react-query";
import {
  type Backup,
  type Board,
  backend,
  type DocumentKind,
  type ImportDraft,
  type Language,
  type StoreListing,
  type WorkflowRef,
} from ".";

// Nothing goes stale by itself: the host says what changed.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", staleTime: Number.POSITIVE_INFINITY, retry: false },
    mutations: { networkMode: "always" },
  },
});

export const STORES = ["stores"];
export const LAST_CALL = ["last-call"];
export const LIVE_RUNS = ["live-runs"];

export const storeKey = (store: string) => ["store", store];
export const planKey = ({ store, id }: WorkflowRef) => [...storeKey(store), "plan", id];
export const runKey = ({ store, id }: WorkflowRef) => [...storeKey(store), "run", id];
/** Workflows of one project share their context, so a change to any of them can touch it. */
export const contextKey = (store: string) => [...storeKey(store), "context"];

// Comparing two large plans field by field takes longer than drawing what is visible of one.
const WHOLE_PLAN = { structuralSharing: false, gcTime: 0 };
// These depend on files too, which change with no word from the store.
const ON_DISK = { staleTime: 0, gcTime: 0 };
const FILE_CHECK_MS = 3000;
// Time passes, and tokens are counted, with no entry in the history.
const BY_THE_CLOCK = { refetchInterval: 5000, gcTime: 0 };

export function useStores() {
  return useQuery({ queryKey: STORES, queryFn: backend.listStores });
}

/** As last read, for code outside a component. */
export function listedStores(): StoreListing[] {
  return queryClient.getQueryData(STORES) ?? [];
}

export function useLastCall() {
  return useQuery({ queryKey: LAST_CALL, queryFn: backend.lastCall }).data ?? null;
}

/** A diagram holds its board, so the plan is read once for all that is on show. */
export function usePlanReading(workflow: WorkflowRef, wantsDiagram: boolean) {
  return useQuery({
    queryKey: [...planKey(workflow), "board", wantsDiagram],
    queryFn: async () => {
      const diagram = wantsDiagram ? await backend.diagram(workflow) : null;
      return { diagram, board: diagram?.board ?? (await backend.board(workflow)) };
    },
    placeholderData: keepPreviousData,
    ...WHOLE_PLAN,
  });
}

/** The board that is on show, for what has outlived the reading that it was made from. */
export function shownBoard(workflow: WorkflowRef): Board | undefined {
  const queryKey = [...planKey(workflow), "board"];
  return queryClient.getQueriesData<{ board: Board }>({ queryKey, type: "active" })[0]?.[1]?.board;
}

/** Null while there is no task, or it is gone. */
export function useNeighbourhood(workflow: WorkflowRef, task: string | null, depth: number | null) {
  const { data } = useQuery({
    queryKey: [...planKey(workflow), "neighbourhood", task, depth],
    queryFn: () => (task ? backend.neighbourhood(workflow, task, depth).catch(() => null) : null),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (task && data) || null;
}

export function useTaskPanel(workflow: WorkflowRef, task: string) {
  return useQuery({
    queryKey: [...planKey(workflow), "task", task],
    queryFn: () => backend.taskPanel(workflow, task),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

/** For each workflow, when its tasks began to wait for the person. Null until all have been read. */
export function useWaitingSince(workflows: WorkflowRef[]) {
  const readings = useQueries({
    queries: workflows.map((workflow) => ({
      queryKey: [...planKey(workflow), "waiting"],
      queryFn: async () => new Map(await backend.waitingSince(workflow)),
      gcTime: 0,
    })),
  });
  return readings.some(({ isPending }) => isPending) ? null : readings.map(({ data }) => data);
}

export function useActivity(workflow: WorkflowRef, before: number | null, limit: number) {
  return useQuery({
    queryKey: [...planKey(workflow), "activity", before, limit],
    queryFn: () => backend.activity(workflow, before, limit),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function useBriefing(workflow: WorkflowRef, task: string) {
  return useQuery({
    queryKey: [...contextKey(workflow.store), workflow.id, "briefing", task],
    queryFn: () => backend.briefing(workflow, task),
    ...ON_DISK,
  });
}

export function useCatalogue(workflow: WorkflowRef, search: string) {
  return useQuery({
    queryKey: [...contextKey(workflow.store), workflow.id, "catalogue", search],
    queryFn: () => backend.catalogue(workflow, search),
    placeholderData: keepPreviousData,
    // To notice files that go stale. A longer list costs more to check, so it is checked less often.
    refetchInterval: ({ state }) => FILE_CHECK_MS + 10 * (state.data?.length ?? 0),
    ...ON_DISK,
  });
}

export function useDdlPreview(workflow: WorkflowRef, ddl: string) {
  return useQuery({
    queryKey: [...contextKey(workflow.store), workflow.id, "ddl", ddl],
    queryFn: () => backend.previewDdl(workflow, ddl),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function useReview(workflow: WorkflowRef, enabled: boolean) {
  return useQuery({
    queryKey: [...planKey(workflow), "review"],
    queryFn: () => backend.review(workflow),
    enabled,
    gcTime: 0,
  });
}

export function useInsights(workflow: WorkflowRef) {
  return useQuery({
    queryKey: [...planKey(workflow), "insights"],
    queryFn: () => backend.insights(workflow),
    ...BY_THE_CLOCK,
  });
}

export function useForecasts(workflow: WorkflowRef, agents: number[]) {
  return useQuery({
    queryKey: [...planKey(workflow), "forecasts", agents],
    queryFn: () => backend.forecasts(workflow, agents),
    placeholderData: keepPreviousData,
    ...BY_THE_CLOCK,
  });
}

export function useTemplates(store: string, language: Language) {
  return useQuery({
    queryKey: [...storeKey(store), "templates", language],
    queryFn: () => backend.listTemplates(store, language),
    ...ON_DISK,
  });
}

/** `stored` is null for a document that is yet to be made. */
export function useDocument(workflow: WorkflowRef, kind: DocumentKind, name: string | null) {
  return useQuery({
    queryKey: [...contextKey(workflow.store), workflow.id, "document", kind, name],
    queryFn: async () => ({
      stored: name === null ? null : await backend.openDocument(workflow, kind, name),
      blank: await backend.blankDocument(kind),
    }),
    // A table follows the project's SQL files.
    refetchInterval: kind === "table" && FILE_CHECK_MS,
    gcTime: 0,
  });
}

export function useStoreSettings(store: string) {
  return useQuery({
    queryKey: [...storeKey(store), "settings"],
    queryFn: () => backend.storeSettings(store),
  });
}

export function useBackups(store: string) {
  return useQuery({
    queryKey: [...storeKey(store), "backups"],
    queryFn: () => backend.backups(store),
    // Another process may be rescuing the store, or backing it up.
    refetchInterval: FILE_CHECK_MS,
    ...ON_DISK,
  });
}

/** It reads a whole backup, so it is asked again only when the list `among` changes. */
export function useRecommendedBackup(store: string, among: Backup[]) {
  return useQuery({
    queryKey: ["recommended-backup", store, among],
    queryFn: () => backend.recommendedBackup(store),
    enabled: among.length > 0,
    gcTime: 0,
  }).data;
}

/** With no `remote`, it is the usual one. The repository's remotes change with no word from the store. */
export function useSharePreview(workflow: WorkflowRef, remote: string | null) {
  return useQuery({
    queryKey: [...contextKey(workflow.store), workflow.id, "share", remote],
    queryFn: () => backend.previewShare(workflow, remote),
    placeholderData: keepPreviousData,
    ...ON_DISK,
  });
}

/** Under no store's key: reading a large source again at each of an agent's writes is too dear. */
export function useImportPreview(draft: ImportDraft) {
  return useQuery({
    queryKey: ["import", draft],
    queryFn: () => backend.previewImport(draft),
    ...WHOLE_PLAN,
  });
}

/** How many of the Go server's files there are to offer. The offer ends with a first workflow. */
export function useGoServerFiles({ folder, workflows, failure }: StoreListing) {
  const { data } = useQuery({
    queryKey: ["go-server", folder, workflows.length > 0],
    queryFn: () => backend.goServerFiles(folder),
    enabled: !failure,
    ...ON_DISK,
  });
  return failure ? 0 : (data ?? 0);
}
