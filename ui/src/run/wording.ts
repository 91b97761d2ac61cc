import { t } from "i18next";
import type { Run, RunProblem, Setback, Unready, Usage } from "../backend";
import { formatBriefly, formatSeconds } from "../i18n/time";

const NAMED = 4;

/** A sentence, and what goes with it. */
export interface Wording {
  text: string;
  /** For the person to run. */
  command?: string;
  /** A program's own words. */
  output?: string;
}

export function listOf(names: string[]): string {
  return (names.length > NAMED + 1 ? [...names.slice(0, NAMED), "…"] : names).join(", ");
}

export const formatCost = (usd: number) => `$${usd.toFixed(2)}`;

export function formatTokens(tokens: number): string {
  return t("run.tokens", { tokens: formatBriefly(tokens) });
}

/** As much of it as the agent reports. */
export function usageOf({ tokens, cost_usd }: Usage, budget: number | null = null): string[] {
  const spent = cost_usd !== null && formatCost(cost_usd);
  return [
    tokens ? formatTokens(tokens) : "",
    spent && budget !== null ? t("run.ofBudget", { spent, budget: formatCost(budget) }) : spent,
  ].flatMap((part) => part || []);
}

/** Chinese sets no space after a full stop. */
export function sentences(...all: (string | false)[]): string {
  return all.filter(Boolean).join(" ").replaceAll("。 ", "。");
}

export const landedOf = (run: Run) => run.tasks.filter(({ stage }) => stage === "landed");

export function wordUnready(agent: string, why: Unready): Wording {
  const known = why.kind === "unknown" ? listOf(why.known) : "";
  return {
    text: t(`unready.${why.kind}`, { replace: { ...why, agent, known } }),
    command: "install" in why ? why.install : "command" in why ? why.command : undefined,
    output: "detail" in why ? why.detail : undefined,
  };
}

export function wordProblem(problem: RunProblem): Wording {
  if (problem.kind === "agent") return wordUnready(problem.agent, problem.why);
  const values = {
    ...problem,
    ...("paths" in problem && { paths: listOf(problem.paths) }),
    ...("spent_usd" in problem && { spent: formatCost(problem.spent_usd ?? 0) }),
  };
  const text = t(`runProblem.${problem.kind}`, { replace: values });
  if (problem.kind === "no_gh") return { text, command: "gh auth login" };
  if (problem.kind === "merge_conflict") return { text, command: `git merge ${problem.branch}` };
  if (problem.kind === "set_up_failed")
    return { text, output: `$ ${problem.command}\n${problem.output}` };
  return { text, output: "detail" in problem ? problem.detail : undefined };
}

/** For a toast or a notification. */
export function inOneLine({ text, command, output }: Wording): string {
  return [text, command, output].filter(Boolean).join(" ");
}

export function wordSetback(setback: Setback): Wording {
  switch (setback.kind) {
    case "conflict":
      return {
        text: t("setback.conflict", { paths: listOf(setback.paths) }),
        output: setback.detail,
      };
    case "check_failed": {
      const text = t(setback.was_failing ? "run.wasFailing" : "setback.check_failed", {
        names: listOf(setback.names),
      });
      return { text, output: setback.output };
    }
    case "no_hand_in":
      return { text: t("setback.no_hand_in") };
    case "stalled":
      return { text: t("setback.stalled", { time: formatSeconds(setback.seconds) }) };
    case "agent_failed":
      return { text: t("setback.agent_failed"), output: setback.output };
  }
}
