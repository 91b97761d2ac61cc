// How the run stands, when that is anything but going well.
import { t } from "i18next";
import {
  CircleAlert,
  CircleCheck,
  CirclePause,
  CircleStop,
  GitMerge,
  type LucideIcon,
} from "lucide-react";
import type { Phase, Run } from "../backend";
import { CommandButton } from "../components/buttons";
import { formatTime } from "../i18n/time";
import type { Plan } from "../workflow/plan";
import { StopButton } from "./RunControls";
import { Trouble } from "./Trouble";
import { useRunActions } from "./useRunActions";
import { landedOf, sentences, wordProblem } from "./wording";

const ICONS: Record<Exclude<Phase, "running">, LucideIcon> = {
  finished: CircleCheck,
  waiting: CirclePause,
  stopped: CircleStop,
  over_budget: CirclePause,
  failed: CircleAlert,
  cut_off: CircleAlert,
  merged: GitMerge,
};

export function RunBanner({ plan, run }: { plan: Plan; run: Run }) {
  const { phase, problem, paused_until } = run;
  const { launch, merge, goOn } = useRunActions(plan, run);
  const Icon = phase !== "running" && ICONS[phase];
  const kept = run.tasks.filter(({ worktree }) => worktree).length;
  const isOver = phase === "finished" || phase === "merged";
  return (
    <div className="run-banners" role="status">
      {goOn && paused_until !== null && (
        <div className="banner attention" data-phase="paused">
          <CirclePause size={16} />
          <p className="fill">{t("run.pausedUntil", { when: formatTime(paused_until) })}</p>
          <StopButton workflow={plan.ref} />
          <CommandButton command={goOn} look="plain" />
        </div>
      )}
      {Icon && (
        <div className="banner" data-phase={phase}>
          <Icon size={16} />
          <div className="fill">
            <h2>{t(`run.ended.${phase}`)}</h2>
            <p className="muted">
              {sentences(
                t("run.landed", { count: landedOf(run).length }),
                kept > 0 && t("run.keptCount", { count: kept }),
                (phase !== "finished" || merge) && t(`run.endedBody.${phase}`),
              )}
            </p>
          </div>
          {merge && <CommandButton command={merge} look={isOver ? "accent" : "plain"} />}
          {launch && (
            <CommandButton
              command={{ ...launch, label: t(isOver ? "run.again" : "run.takeUp") }}
              look={isOver ? "plain" : "accent"}
            />
          )}
        </div>
      )}
      {problem && (
        <div className="banner attention">
          <Trouble {...wordProblem(problem)} />
        </div>
      )}
    </div>
  );
}
