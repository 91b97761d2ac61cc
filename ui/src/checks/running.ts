// A run may take minutes, so it outlives the dialog that started it.
import { t } from "i18next";
import { backend, type CheckRun, type WorkflowRef } from "../backend";
import { explain } from "../i18n/explain";
import { toast } from "../overlays/toast";
import { Signal } from "../state/signal";

interface Trial {
  isRunning?: boolean;
  runs?: CheckRun[];
  error?: string;
}

/** The latest, by the project's folder. */
export const trials = new Signal<ReadonlyMap<string, Trial>>(new Map());

export async function runChecks(workflow: WorkflowRef, folder: string, show: () => void) {
  if (trials.get().get(folder)?.isRunning) return;
  const note = (trial: Trial) => trials.set(new Map(trials.get()).set(folder, trial));
  note({ isRunning: true });
  const trial: Trial = await backend.runChecks(workflow).then(
    (runs) => ({ runs }),
    (error: unknown) => ({ error: explain(error) }),
  );
  note(trial);
  if (document.querySelector(".checks")) return;
  const passed = trial.runs?.every((run) => run.passed);
  toast({
    text: trial.error ?? t(passed ? "checks.allPassed" : "checks.someFailed"),
    isError: !passed,
    action: { label: t("checks.show"), run: show },
  });
}
