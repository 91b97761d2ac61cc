import { t } from "i18next";
import { LoaderCircle, Square } from "lucide-react";
import type { Run, WorkflowRef } from "../backend";
import { useCommands } from "../commands/registry";
import { Button } from "../components/Button";
import { CommandButton } from "../components/buttons";
import { openRun } from "../frame/route";
import type { Plan } from "../workflow/plan";
import { hasAgent, isActive } from "./Doing";
import { useRun } from "./queries";
import { stopRun, useIsUnderWay } from "./requests";
import { useRunActions } from "./useRunActions";
import { formatCost } from "./wording";
import "./parts.css";

export function StopButton({ workflow }: { workflow: WorkflowRef }) {
  const isStopping = useIsUnderWay(workflow, "stop");
  return (
    <Button data-action="stop" aria-busy={isStopping} onClick={() => stopRun(workflow)}>
      {isStopping ? (
        <LoaderCircle size={14} className="spinning" />
      ) : (
        <Square size={10} fill="currentColor" />
      )}
      {t(isStopping ? "run.stopping" : "run.stop")}
    </Button>
  );
}

function activityOf({ paused_until, tasks }: Run): string {
  if (paused_until !== null) return t("run.paused");
  const count = tasks.filter(hasAgent).length;
  if (count > 0) return t("run.agents", { count });
  return t(tasks.some(isActive) ? "run.landing" : "run.section.waiting");
}

/** The run in the workflow's header: its agents and cost, and Run, Stop and Merge. */
export function RunControls({ plan }: { plan: Plan }) {
  const { data: run, isPending } = useRun(plan.ref);
  const commands = useRunActions(plan, run);
  useCommands(() => Object.values(commands));
  if (isPending) return null;
  const { launch, stop, merge } = commands;
  const figures = run?.phase === "running" && [
    activityOf(run),
    run.cost_usd !== null && formatCost(run.cost_usd),
  ];
  return (
    <div className="run-controls">
      {figures && (
        <Button look="quiet run-figures" onClick={() => openRun(plan.ref)}>
          <span className="run-light" data-paused={run.paused_until !== null} />
          {figures.filter(Boolean).join(" · ")}
        </Button>
      )}
      {stop && <StopButton workflow={plan.ref} />}
      {launch && <CommandButton command={launch} look="plain" />}
      {merge && (
        <CommandButton
          command={{ ...merge, label: t("run.merge") }}
          look={run?.phase === "finished" ? "accent" : "plain"}
        />
      )}
    </div>
  );
}
