// Conflicts across the stores, and the two ways to settle each.
import { t } from "i18next";
import { useMemo } from "react";
import {
  backend,
  type ConflictView,
  type Settlement,
  type StoreListing,
  type WorkflowRef,
} from "../backend";
import { listedStores, useStores } from "../backend/queries";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { go } from "../frame/route";
import { closeOverlay } from "../overlays/overlay";
import { currentToast } from "../overlays/toast";
import { attempt } from "../state/changes";
import { keyOf } from "../state/drafts";
import { shareIn } from "./status";

export interface ListedConflict extends ConflictView {
  workflow: WorkflowRef;
  key: string;
  /** The change that lost is this person's own. */
  isMine: boolean;
}

export function allConflicts(stores: StoreListing[]): ListedConflict[] {
  return stores.flatMap(({ folder, conflicts }) =>
    conflicts.map((conflict) => {
      const workflow = { store: folder, id: conflict.workflow_id };
      const isMine = shareIn(stores, workflow)?.people[0] === conflict.person;
      return { ...conflict, workflow, isMine, key: keyOf(workflow, "conflict", conflict.id) };
    }),
  );
}

export function isOf({ store, id }: WorkflowRef) {
  return ({ workflow }: ListedConflict) => workflow.store === store && workflow.id === id;
}

/** Those of an archived workflow wait until it is restored. */
export function useConflicts(workflow: WorkflowRef) {
  return allConflicts(useStores().data ?? []).filter(isOf(workflow));
}

/** The tasks that have an open conflict. The set stays the same while they do. */
export function useContested(workflow: WorkflowRef): ReadonlySet<string> {
  const ids = useConflicts(workflow)
    .flatMap(({ task_id }) => task_id ?? [])
    .join(" ");
  return useMemo(() => new Set(ids.split(" ")), [ids]);
}

export function showConflicts(workflow: WorkflowRef) {
  closeOverlay();
  go({ view: "needs", conflictsOf: workflow });
}

/** What a toast about a sync adds while conflicts are open. */
export function conflictNotice(workflow: WorkflowRef) {
  const count = allConflicts(listedStores()).filter(isOf(workflow)).length;
  if (count === 0) return {};
  const run = () => {
    currentToast.set(null);
    showConflicts(workflow);
  };
  return { detail: t("conflict.open", { count }), action: { label: t("conflict.show"), run } };
}

/** Conflicts over the fields of one thing have this in common, and are shown together. */
export function bundleKeyOf(conflict: ListedConflict) {
  const { workflow, task_id, name, key } = conflict;
  return wordingOf(conflict) === "field" ? keyOf(workflow, "fields", task_id ?? name) : key;
}

export type Bundle<T> = [T, ...T[]];

/** Each bundle stands where its first item did. */
export function bundled<T>(items: T[], keyOfItem: (item: T) => string) {
  const bundles = new Map<string, Bundle<T>>();
  for (const item of items) {
    const bundle = bundles.get(keyOfItem(item));
    if (bundle) bundle.push(item);
    else bundles.set(keyOfItem(item), [item]);
  }
  return [...bundles].map(([key, items]) => ({ key, items }));
}

/** Its kind, told apart further where taking the losing side does something else. */
export function wordingOf({ kind, task_id, differences }: ConflictView) {
  if (kind === "deleted" && task_id === null) return "deleted_item";
  return kind === "field" && differences[0]?.field === "depends_on" ? "too_many_links" : kind;
}

const settling = new Set<string>();

async function settle({ workflow, id, key }: ListedConflict, settlement: Settlement) {
  if (settling.has(key)) return;
  settling.add(key);
  await attempt(workflow.store, backend.settleConflict(workflow, id, settlement));
  settling.delete(key);
}

/** Keep, then take where that is possible, each named for what it does. */
export function settlementsOf(conflict: ListedConflict) {
  const { can_take, isMine, person } = conflict;
  const wording = wordingOf(conflict);
  const way = (settlement: Settlement, label: string) => ({
    settlement,
    label,
    run: () => settle(conflict, settlement),
  });
  if (!can_take || wording === "renumbered") return [way("keep", t("conflict.dismiss"))];
  return [
    way("keep", t(`conflict.${wording}.keep`)),
    way(
      "take",
      wording === "field" && isMine
        ? t("conflict.takeMine")
        : t(`conflict.${wording}.take`, { replace: { person } }),
    ),
  ];
}

/** The palette settles the conflict that has the focus, or else the first. */
export function useConflictCommands(conflicts: ListedConflict[]) {
  useCommands(() => {
    const focused = document.activeElement?.closest<HTMLElement>("[data-conflict]");
    const conflict = conflicts.find(({ id }) => id === focused?.dataset.conflict) ?? conflicts[0];
    if (!conflict) return [];
    return settlementsOf(conflict).map(({ settlement, label, run }) => ({
      ...command("settle", run),
      id: settlement,
      label: t("conflict.command", { way: label }),
      hint: conflict.name,
    }));
  });
}
