// The import that is under way. It outlasts its dialog, so that the window stays free.
import { t } from "i18next";
import { backend, events, type ImportDraft, type ImportProgress } from "../backend";
import { Explained } from "../i18n/explain";
import { toast } from "../overlays/toast";
import { save } from "../state/changes";
import { Signal } from "../state/signal";

export interface Running {
  path: string;
  /** Null while the source is being read. */
  step: ImportProgress | null;
}

export const runningImport = new Signal<Running | null>(null);

/** Resolves to the id of the workflow to show. */
export async function runImport(draft: ImportDraft) {
  if (runningImport.get()) throw new Explained(t("importing.oneAtATime"));
  const { path, store } = draft;
  runningImport.set({ path, step: null });
  const listening = events.importAdvanced.listen(({ payload: step }) => {
    if (runningImport.get()) runningImport.set({ path, step });
  });
  try {
    await listening;
    const { saved, changed_workflows, added_tasks } = await backend.runImport(draft);
    // The history has an entry for each workflow, and the summary is of the first alone.
    const told =
      changed_workflows > 1
        ? t("importing.doneSeveral", { count: added_tasks, workflows: changed_workflows })
        : undefined;
    await save(store, Promise.resolve(saved), { told });
    if (changed_workflows === 0) toast({ text: t("importing.nothingNew") });
    return saved.made;
  } finally {
    runningImport.set(null);
    void listening.then((stop) => stop());
  }
}
