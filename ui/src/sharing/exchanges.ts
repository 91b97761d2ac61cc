// What the person asks of a remote. It may take long, so it goes on with no dialog open.
import { t } from "i18next";
import {
  backend,
  type ContextNames,
  type Preview,
  type Synced,
  type WorkflowRef,
} from "../backend";
import { refreshStore } from "../backend/live";
import { toast } from "../overlays/toast";
import { complain } from "../state/changes";
import { keyOf } from "../state/drafts";
import { Signal, useSignal } from "../state/signal";
import { conflictNotice } from "./conflicts";
import { failedBecause, wordsFor } from "./trouble";

/** Where a teammate looks unless told otherwise. */
const USUAL_REMOTE = "origin";

const syncing = new Signal<string[]>([]);

export function useIsSyncing(workflow: WorkflowRef) {
  return useSignal(syncing).includes(keyOf(workflow));
}

/** Nothing if it was refused, which is then told. */
async function exchange(workflow: WorkflowRef, work: () => Promise<Synced | null>) {
  const key = keyOf(workflow);
  syncing.set([...syncing.get(), key]);
  const synced = await work().catch(complain);
  await refreshStore(workflow.store);
  const keys = syncing.get();
  syncing.set(keys.toSpliced(keys.indexOf(key), 1));
  return synced || null;
}

export async function share(
  workflow: WorkflowRef,
  preview: Preview,
  agreed: ContextNames,
  asBranch: boolean,
) {
  const synced = await exchange(workflow, () =>
    backend.share(workflow, preview.remote, agreed, asBranch),
  );
  if (!synced) return;
  const { publication, address, remote, is_moving } = preview;
  const { name, route } = publication;
  if (synced.trouble) {
    const { why } = wordsFor(synced.trouble);
    // Only a first share is known to have left nothing on the remote.
    const told = is_moving ? "share.notMoved" : route ? "share.notResumed" : "share.notPublished";
    return toast({ text: t(told, { name, why }), isError: true });
  }
  const done = remote === USUAL_REMOTE ? "share.done" : "share.doneElsewhere";
  toast({
    text: t(is_moving ? "share.moved" : done, { name, address }),
    ...conflictNotice(workflow),
  });
}

export async function syncNow(workflow: WorkflowRef, { repair = false } = {}) {
  if (syncing.get().includes(keyOf(workflow))) return;
  const synced = await exchange(workflow, () => backend.syncNow(workflow, repair));
  if (!synced) return;
  const { trouble, received, sent, was_repaired } = synced;
  if (trouble) return toast({ text: failedBecause(trouble), isError: true });
  const told = was_repaired ? "sync.repaired" : received + sent > 0 ? "sync.done" : "sync.upToDate";
  toast({ text: t(told, { received, sent }), ...conflictNotice(workflow) });
}
