import type { Need, StoreListing, WorkflowRef } from "../backend";
import { useWaitingSince } from "../backend/queries";
import { type ListedPermission, usePermissions } from "../run/permissions";
import { allConflicts, type ListedConflict } from "../sharing/conflicts";
import { shareIn } from "../sharing/status";
import { keyOf } from "../state/drafts";
import { replyKey } from "../task/Reply";

export interface ListedNeed extends Need {
  workflow: WorkflowRef;
  key: string;
  /** The asker is a teammate in person. */
  isByPerson: boolean;
}

/** What the stores hold. A request for permission is its runner's. */
export type Stored = ListedNeed | ListedConflict;
export type Listed = Stored | ListedPermission;

export const isConflict = (listed: Listed) => "differences" in listed;
export const isPermission = (listed: Listed) => "permission" in listed;

const waitsFrom = (one: Listed) => (isConflict(one) ? one.at : one.since);
const oldestFirst = (a: Listed, b: Listed) => waitsFrom(a) - waitsFrom(b);

/** Of all stores, the one that has waited longest first. */
export function allNeeds(stores: StoreListing[]): Stored[] {
  const listed = stores.flatMap(({ folder, needs }) =>
    needs.map((need) => {
      const workflow = { store: folder, id: need.workflow_id };
      const isByPerson = shareIn(stores, workflow)?.people.includes(need.asker ?? "") ?? false;
      return { ...need, workflow, isByPerson, key: replyKey(workflow, need.task_id) };
    }),
  );
  return [...listed, ...allConflicts(stores)].sort(oldestFirst);
}

export function useNeedCount(stores: StoreListing[]): number {
  const asked = usePermissions(stores)?.length ?? 0;
  return stores.reduce((sum, { needs, conflicts }) => sum + needs.length + conflicts.length, asked);
}

/** A hold has no note to date it by, and a review's may be older than the hand-in. */
const isUndated = (one: Stored): one is ListedNeed =>
  !isConflict(one) && (one.status === "review" || one.asked_at === null);

/** All needs, with the times that only the history has. Until it is read, their order is a guess. */
export function useDatedNeeds(stores: StoreListing[]) {
  const all = allNeeds(stores);
  const permissions = usePermissions(stores) ?? [];
  const workflows = new Map(
    all.filter(isUndated).map(({ workflow }) => [keyOf(workflow), workflow]),
  );
  const times = useWaitingSince([...workflows.values()]);
  const timesIn = new Map([...workflows.keys()].map((key, at) => [key, times?.[at]]));
  const dated = all.map((need) => {
    const at = isUndated(need) && timesIn.get(keyOf(need.workflow))?.get(need.task_id);
    return at ? { ...need, asked_at: at, since: at } : need;
  });
  return { needs: [...dated, ...permissions].sort(oldestFirst), isDated: times !== null };
}
