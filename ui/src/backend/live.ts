// Keeps every query true to the stores.
import { useEffect, useEffectEvent } from "react";
import { events, type StoreChanged, type WorkflowRef } from ".";
import {
  contextKey,
  LAST_CALL,
  LIVE_RUNS,
  planKey,
  queryClient,
  runKey,
  STORES,
  storeKey,
} from "./queries";

const SHORTEST_REST_MS = 50;
const LONGEST_REST_MS = 1000;

/**
 * Reads again once any read in flight has ended. That read may predate the change, and
 * cancelling it instead would show nothing for as long as an agent keeps writing.
 */
async function refresh(queryKey: unknown[]) {
  const reading = queryClient.getQueryCache().findAll({ queryKey, fetchStatus: "fetching" });
  await Promise.allSettled(reading.map((query) => query.promise));
  await queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
}

/** Resolves once the page has been told what the store now holds. */
export async function refreshStore(store: string) {
  await Promise.all([STORES, storeKey(store)].map(refresh));
  // Queries tell their components in a task of their own.
  await new Promise((resolve) => setTimeout(resolve));
}

export async function refreshRun(workflow: WorkflowRef) {
  await Promise.all([LIVE_RUNS, runKey(workflow)].map(refresh));
}

const outdated = new Map<string, unknown[]>();
let isCatchingUp = false;

/** Rests as long as it reads, so that a burst of writes leaves the page time for the person. */
async function catchUp(keys: unknown[][]) {
  for (const key of keys) outdated.set(JSON.stringify(key), key);
  if (isCatchingUp) return;
  isCatchingUp = true;
  while (outdated.size > 0) {
    const [due, start] = [[...outdated.values()], performance.now()];
    outdated.clear();
    await Promise.allSettled(due.map(refresh));
    const rest = Math.min(Math.max(performance.now() - start, SHORTEST_REST_MS), LONGEST_REST_MS);
    await new Promise((resolve) => setTimeout(resolve, rest));
  }
  isCatchingUp = false;
}

function keysOf({ store, is_whole, workflows }: StoreChanged): unknown[][] {
  if (is_whole) return [STORES, LIVE_RUNS, storeKey(store)];
  if (workflows.length === 0) return [STORES];
  // A run that has ended follows what the person does to its tasks.
  const own = workflows.flatMap((id) => [planKey({ store, id }), runKey({ store, id })]);
  return [STORES, contextKey(store), ...own];
}

export function useLiveUpdates(onChange: (change: StoreChanged) => void) {
  const report = useEffectEvent(onChange);
  useEffect(() => {
    const listeners = [
      events.storeChanged.listen(({ payload }) => {
        void catchUp(keysOf(payload));
        report(payload);
      }),
      events.runChanged.listen(({ payload }) => void catchUp([LIVE_RUNS, runKey(payload)])),
      events.clientCalled.listen(({ payload }) => queryClient.setQueryData(LAST_CALL, payload)),
    ];
    // Anything written before the listeners were ready sent its event to nobody.
    void Promise.all(listeners).then(() => catchUp([[]]));
    return () => {
      for (const listener of listeners) void listener.then((stop) => stop());
    };
  }, []);
}
