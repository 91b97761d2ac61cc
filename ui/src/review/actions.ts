// What the person can do with a review's suggestions.
import { t } from "i18next";
import { backend, type Dismissal, type SuggestedDependency, type SuggestedGroup } from "../backend";
import { refreshStore } from "../backend/live";
import { toastWithUndo } from "../overlays/toast";
import { attempt, complain } from "../state/changes";
import type { Plan } from "../workflow/plan";

export function accept(plan: Plan, links: SuggestedDependency[], groups: SuggestedGroup[] = []) {
  const accepted = {
    dependencies: links.map(({ task, depends_on }) => ({ task, depends_on })),
    groups: groups.map(({ name, tasks }) => ({ name, tasks })),
  };
  return attempt(plan.ref.store, backend.acceptSuggestions(plan.ref, accepted));
}

/** Resolves to whether it was done. */
async function send(plan: Plan, dismissal: Dismissal) {
  const isDone = await backend.dismiss(plan.ref, dismissal).then(() => true, complain);
  await refreshStore(plan.ref.store);
  return isDone;
}

export async function dismiss(plan: Plan, { task, depends_on }: SuggestedDependency) {
  const set = (is_dismissed: boolean) =>
    send(plan, { kind: "one", task, depends_on, is_dismissed });
  if (await set(true)) toastWithUndo(t("review.dismissedOne"), () => set(false));
}

export function bringBack(plan: Plan) {
  return send(plan, { kind: "forget_all" });
}
