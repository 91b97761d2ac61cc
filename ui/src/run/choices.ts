// What the person fills in before a run.
import { t } from "i18next";
import type { AgentChoice, RunOptions, RunPreview } from "../backend";
import { Explained } from "../i18n/explain";
import { Drafts } from "../state/drafts";

export interface Choices {
  /** Null for a command line of the person's own. */
  named: string | null;
  protocol: Exclude<AgentChoice["kind"], "named">;
  line: string;
  agents: string;
  budget: string;
  setUp: string;
}

/** Only what was changed, so that the rest follows the last run. */
export const choiceDrafts = new Drafts<Partial<Choices>>("run-drafts", (draft) => draft);

export function choicesOf({ options: { agent, agents, budget_usd }, set_up }: RunPreview): Choices {
  return {
    ...(agent.kind === "named"
      ? { named: agent.value, protocol: "acp", line: "" }
      : { named: null, protocol: agent.kind, line: agent.value }),
    agents: String(agents),
    budget: budget_usd === null ? "" : String(budget_usd),
    setUp: set_up ?? "",
  };
}

/** Throws what is wrong with them. */
export function optionsOf(choices: Choices, last: RunOptions): RunOptions {
  const { named, protocol } = choices;
  // A Chinese input method types digits full width.
  const figure = (typed: string) => typed.normalize("NFKC").trim();
  const [line, agents] = [choices.line.trim(), figure(choices.agents)];
  const budget = figure(choices.budget).replace(/^\$/, "");
  if (named === null && line === "") throw new Explained(t("launch.needsLine"));
  if (!/^\d{1,9}$/.test(agents)) throw new Explained(t("launch.badAgents"));
  if (budget !== "" && !(/^\d{0,9}\.?\d*$/.test(budget) && Number(budget) > 0))
    throw new Explained(t("launch.badBudget"));
  return {
    ...last,
    agent: named === null ? { kind: protocol, value: line } : { kind: "named", value: named },
    agents: Number(agents),
    budget_usd: budget === "" ? null : Number(budget),
  };
}
