// What the person asks of a runner. Each is under way until the run shows it, and is not sent twice.
import { backend, type Decision, type Run, type RunRequest, type WorkflowRef } from "../backend";
import { refreshRun } from "../backend/live";
import { complain } from "../state/changes";
import { keyOf } from "../state/drafts";
import { Signal, useSignal } from "../state/signal";

const LOOK_MS = 200;
const PATIENCE_MS = 30_000;

const underWay = new Signal<ReadonlySet<string>>(new Set());

export function useIsUnderWay(workflow: WorkflowRef, name: string): boolean {
  return useSignal(underWay).has(keyOf(workflow, name));
}

/** Does nothing while work of that name is under way, even if the view that began it has gone. */
export async function once(workflow: WorkflowRef, name: string, work: () => Promise<unknown>) {
  const key = keyOf(workflow, name);
  if (underWay.get().has(key)) return;
  underWay.set(new Set(underWay.get()).add(key));
  try {
    await work();
  } finally {
    await refreshRun(workflow);
    underWay.set(new Set([...underWay.get()].filter((other) => other !== key)));
  }
}

function ask(
  workflow: WorkflowRef,
  name: string,
  request: RunRequest,
  waits: (run: Run) => boolean,
) {
  return once(workflow, name, async () => {
    await backend.askRunner(workflow, request);
    for (let waited = 0; waited < PATIENCE_MS; waited += LOOK_MS) {
      const run = await backend.lastRun(workflow);
      if (run?.phase !== "running" || !waits(run)) return;
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    }
  }).catch(complain);
}

export const stopRun = (workflow: WorkflowRef) =>
  ask(workflow, "stop", { kind: "stop" }, () => true);

export const goOn = (workflow: WorkflowRef) =>
  ask(workflow, "go-on", { kind: "go_on" }, (run) => run.paused_until !== null);

export const decide = (workflow: WorkflowRef, permission: string, decision: Decision) =>
  ask(workflow, permission, { kind: "decide", permission, decision }, ({ tasks }) =>
    tasks.some((task) => task.permission?.id === permission),
  );
