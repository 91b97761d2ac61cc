import type { Need, StoreListing, WorkflowRef } from "../backend";
import { replyKey } from "../task/Reply";

export interface Listed extends Need {
  workflow: WorkflowRef;
  key: string;
}

/** Of all stores, the one that has waited longest first. */
export function allNeeds(stores: StoreListing[]): Listed[] {
  const listed = stores.flatMap(({ folder, needs }) =>
    needs.map((need) => {
      const workflow = { store: folder, id: need.workflow_id };
      return { ...need, workflow, key: replyKey(workflow, need.task_id) };
    }),
  );
  return listed.sort((a, b) => a.since - b.since);
}
