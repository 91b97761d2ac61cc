import { keepPreviousData, QueryClient, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { backend, events, type WorkflowRef } from ".";

// Nothing goes stale by itself: the host says what changed.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", staleTime: Number.POSITIVE_INFINITY, retry: false },
    mutations: { networkMode: "always" },
  },
});

const STORES = ["stores"];
const LAST_CALL = ["last-call"];

export function useStores() {
  return useQuery({ queryKey: STORES, queryFn: backend.listStores });
}

export function useLastCall() {
  return useQuery({ queryKey: LAST_CALL, queryFn: backend.lastCall }).data ?? null;
}

export function useBoard({ store, id }: WorkflowRef) {
  return useQuery({
    queryKey: ["plan", store, id, "board"],
    queryFn: () => backend.board(store, id),
  });
}

export function useTaskPanel({ store, id }: WorkflowRef, task: string) {
  return useQuery({
    queryKey: ["plan", store, id, "task", task],
    queryFn: () => backend.taskPanel(store, id, task),
    placeholderData: keepPreviousData,
  });
}

/**
 * Reads again once any read in flight has ended. That read may predate the change, and
 * cancelling it instead would show nothing for as long as an agent keeps writing.
 */
async function refresh(queryKey: unknown[]) {
  const reading = queryClient.getQueryCache().findAll({ queryKey, fetchStatus: "fetching" });
  await Promise.allSettled(reading.map((query) => query.promise));
  await queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
}

/** Keeps every query true to the stores, and reports each workflow that is made. */
export function useLiveUpdates(onCreated: (workflow: WorkflowRef) => void) {
  const reportCreated = useEffectEvent(onCreated);
  useEffect(() => {
    const listeners = [
      events.storeChanged.listen(({ payload: { store, workflows, created } }) => {
        const keys = workflows.length
          ? workflows.map((id) => ["plan", store, id])
          : [["plan", store]];
        for (const key of [STORES, ...keys]) void refresh(key);
        if (created) reportCreated({ store, id: created });
      }),
      events.clientCalled.listen(({ payload }) => queryClient.setQueryData(LAST_CALL, payload)),
    ];
    // Anything written before the listeners were ready sent its event to nobody.
    void Promise.all(listeners).then(() => Promise.all([STORES, LAST_CALL, ["plan"]].map(refresh)));
    return () => {
      for (const listener of listeners) void listener.then((stop) => stop());
    };
  }, []);
}
