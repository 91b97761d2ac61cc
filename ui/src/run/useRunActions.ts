import type { Run } from "../backend";
import { command } from "../commands/catalogue";
import { openRun, openRunChanges } from "../frame/route";
import type { Plan } from "../workflow/plan";
import { useCanMerge } from "./queries";
import { goOn, stopRun } from "./requests";

/** What can be done with a workflow's run as it stands. The rest are false. */
export function useRunActions(plan: Plan, run: Run | null | undefined) {
  const { done, total } = plan.board.workflow.progress;
  const isRunning = run?.phase === "running";
  const canMerge = useCanMerge(plan.ref, run);
  return {
    launch:
      !isRunning &&
      !plan.isArchived &&
      // One that was cut off at its very end has yet to tidy up.
      (done < total || run?.phase === "cut_off") &&
      command("run", () => openRun(plan.ref, { isLaunching: true })),
    stop: isRunning && command("stopRun", () => stopRun(plan.ref)),
    goOn: isRunning && run.paused_until !== null && command("goOn", () => goOn(plan.ref)),
    merge: canMerge && command("reviewRun", () => openRunChanges(plan.ref)),
  };
}
