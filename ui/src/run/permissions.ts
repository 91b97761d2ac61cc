import type { LiveRun, Permission, StoreListing, WorkflowRef } from "../backend";
import { keyOf } from "../state/drafts";
import { useLiveRuns } from "./queries";

export interface ListedPermission {
  key: string;
  workflow: WorkflowRef;
  workflow_name: string;
  task_id: string;
  task_name: string;
  permission: Permission;
  since: number;
}

export function nameOf(stores: StoreListing[], { store, id }: WorkflowRef): string {
  const listed = stores.find(({ folder }) => folder === store)?.workflows;
  return listed?.find((workflow) => workflow.id === id)?.name ?? id;
}

function askedIn(runs: LiveRun[]) {
  return runs.flatMap(({ store, run }) =>
    run.tasks.flatMap(({ task_id, name, permission }) => {
      if (!permission) return [];
      const workflow = { store, id: run.workflow_id };
      const key = keyOf(workflow, task_id, "permission", permission.id);
      return { key, workflow, task_id, task_name: name, permission, since: permission.since };
    }),
  );
}

/** What agents wait to be allowed, in all runs. Undefined until they have been read. */
export function usePermissions(stores: StoreListing[]): ListedPermission[] | undefined {
  return useLiveRuns(askedIn)?.map((one) => ({
    ...one,
    workflow_name: nameOf(stores, one.workflow),
  }));
}
