import { flushSync } from "react-dom";
import type { StoreListing, WorkflowRef } from "../backend";
import type { Picked } from "../context/kinds";
import { allWorkflows } from "../sidebar/sections";
import { remembered } from "../state/remembered";
import { Signal } from "../state/signal";

/** What the Run tab shows. */
export interface RunAim {
  task?: string;
  /** The choices for a new run, in place of the last run. */
  isLaunching?: boolean;
}

export interface WorkflowRoute {
  view: "workflow";
  workflow: WorkflowRef;
  /** The one whose panel is open. */
  task?: string;
  /** The piece of context to turn to. */
  document?: Picked;
  run?: RunAim;
}

export type Route =
  | { view: "connect" | "needs" | "settings" }
  | { view: "needs"; conflictsOf: WorkflowRef }
  | WorkflowRoute
  | { view: "failed-store"; store: string };

function isWorkflowRef(value: unknown): value is WorkflowRef {
  return typeof value === "object" && value !== null && "store" in value && "id" in value;
}

const lastWorkflow = remembered<WorkflowRef | null>("workflow", null, isWorkflowRef);

/** Null until the stores have been read, and whenever the window is to choose for itself. */
export const currentRoute = new Signal<Route | null>(null);

export interface ShownChanges {
  workflow: WorkflowRef;
  task: string;
  /** The one to turn to. */
  file?: string;
}

/** All that a run has landed. */
interface ShownRun {
  workflow: WorkflowRef;
  task: null;
}

/** They cover the route's view, which is as it was left when they close. */
export const shownChanges = new Signal<ShownChanges | ShownRun | null>(null);

let opener: Element | null = null;

export function openChanges({ store, id }: WorkflowRef, task: string, file?: string) {
  opener = document.activeElement;
  shownChanges.set({ workflow: { store, id }, task, file });
}

export function openRunChanges(workflow: WorkflowRef) {
  opener = document.activeElement;
  shownChanges.set({ workflow, task: null });
}

export function closeChanges() {
  flushSync(() => shownChanges.set(null));
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

export function go(route: Route) {
  shownChanges.set(null);
  currentRoute.set(route);
  if (route.view === "workflow") lastWorkflow.set(route.workflow);
}

export function openWorkflow({ store, id }: WorkflowRef, task?: string) {
  go({ view: "workflow", workflow: { store, id }, task });
}

export function openRun({ store, id }: WorkflowRef, run: RunAim = {}) {
  go({ view: "workflow", workflow: { store, id }, run });
}

/** Where the window opens: where it was left, else the latest work, else first run. */
export function startingRoute(stores: StoreListing[]): Route {
  const last = lastWorkflow.get();
  const open = allWorkflows(stores)
    .filter(({ status }) => status !== "archived")
    .sort((a, b) => b.updated_at - a.updated_at);
  const chosen = open.find(({ store, id }) => store === last?.store && id === last.id) ?? open[0];
  if (chosen) return { view: "workflow", workflow: { store: chosen.store, id: chosen.id } };
  const failed = stores.find(({ failure }) => failure);
  return failed ? { view: "failed-store", store: failed.folder } : { view: "connect" };
}

/** Whether the person is at something that a new workflow must not push aside. */
export function isOccupied(stores: StoreListing[], route: Route | null): boolean {
  if (shownChanges.get()) return true;
  if (route?.view !== "workflow") return route?.view === "needs" || route?.view === "settings";
  const workflows = stores.find(({ folder }) => folder === route.workflow.store)?.workflows;
  return workflows?.find(({ id }) => id === route.workflow.id)?.status !== "archived";
}
