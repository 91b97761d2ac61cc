// A review's findings, in the person's language.
import { t } from "i18next";
import type { Forecast, PlanProblem, Reason } from "../backend";
import { formatMinutes, formatRoughMinutes } from "../i18n/time";

export function reasonOf(reason: Reason): string {
  if (reason.kind !== "shared_subject") return t(`review.reason.${reason.kind}`);
  if (reason.first === reason.then) return t("review.reason.shared_layer");
  return t("review.reason.shared_subject", {
    first: t(`review.work.${reason.first}`),
    next: t(`review.work.${reason.then}`),
  });
}

export function problemOf(problem: PlanProblem, nameOf: (task: string) => string): string {
  const other = "of" in problem ? problem.of : "other" in problem ? problem.other : null;
  const values = {
    ...problem,
    other: other && nameOf(other),
    ...(problem.kind === "oversized" && {
      time: formatMinutes(problem.minutes),
      usual: formatMinutes(problem.usual_minutes),
    }),
  };
  return t(`review.problem.${problem.kind}`, { replace: values });
}

/** What more agents would gain. */
export function limitOf({ agents, useful_agents, critical_minutes }: Forecast): string {
  const time = formatRoughMinutes(critical_minutes);
  return useful_agents > agents
    ? t("forecast.atBest", { time, agents: useful_agents })
    : t("forecast.noGain");
}
