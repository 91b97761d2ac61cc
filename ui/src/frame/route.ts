import type { StoreListing, WorkflowRef } from "../backend";
import { allWorkflows } from "../sidebar/sections";

export type Route =
  | { view: "connect" }
  | { view: "workflow"; workflow: WorkflowRef }
  | { view: "failed-store"; store: string };

export function isWorkflowRef(value: unknown): value is WorkflowRef {
  return typeof value === "object" && value !== null && "store" in value && "id" in value;
}

/** Where the window opens: where it was left, else the latest work, else first run. */
export function startingRoute(stores: StoreListing[], last: WorkflowRef | null): Route {
  const open = allWorkflows(stores)
    .filter(({ status }) => status !== "archived")
    .sort((a, b) => b.updated_at - a.updated_at);
  const chosen = open.find(({ store, id }) => store === last?.store && id === last.id) ?? open[0];
  if (chosen) return { view: "workflow", workflow: { store: chosen.store, id: chosen.id } };
  const failed = stores.find(({ failure }) => failure);
  return failed ? { view: "failed-store", store: failed.folder } : { view: "connect" };
}

/** Whether the person has a workflow open, which a new one must not push aside. */
export function isWatching(stores: StoreListing[], route: Route | null): boolean {
  if (route?.view !== "workflow") return false;
  const workflows = stores.find(({ folder }) => folder === route.workflow.store)?.workflows;
  return workflows?.find(({ id }) => id === route.workflow.id)?.status !== "archived";
}
