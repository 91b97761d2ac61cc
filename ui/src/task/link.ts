import { failureOf } from "../backend";
import { complain } from "../state/changes";
import { Signal } from "../state/signal";
import type { Plan } from "../workflow/plan";

export interface RefusedCycle {
  /** Each waits for the next, and the last for the first. */
  tasks: string[];
  /** The link that would have closed it. */
  from: string;
  to: string;
}

/** Set by a view that can draw a cycle, which then does the telling too. */
export const cycleViewer = new Signal<((cycle: RefusedCycle | null) => void) | null>(null);

/** Makes `to` wait for `from`. */
export async function link(plan: Plan, from: string, to: string) {
  try {
    await plan.save({ kind: "link", task: to, depends_on: from });
    cycleViewer.get()?.(null);
  } catch (error) {
    const [cause, show] = [failureOf(error)?.cause, cycleViewer.get()];
    if (show && cause?.kind === "cycle") show({ tasks: cause.tasks, from, to });
    else complain(error);
  }
}
