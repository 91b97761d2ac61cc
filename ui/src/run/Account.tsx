// A plain account of what a run will do, with whatever the person should know first.
import { t } from "i18next";
import {
  GitBranch,
  Hand,
  ListChecks,
  type LucideIcon,
  Plus,
  ShieldCheck,
  TriangleAlert,
  User,
  Wallet,
} from "lucide-react";
import type { ReactNode } from "react";
import { type AgentStatus, backend, type RunPreview, type WorkflowRef } from "../backend";
import { openChecks } from "../checks/ChecksDialog";
import { changeChecks, useChecks } from "../checks/queries";
import { Button, TextButton } from "../components/Button";
import { visible } from "../evidence/visible";
import { complain } from "../state/changes";
import type { Choices } from "./choices";
import { once } from "./requests";
import { formatCost, sentences } from "./wording";

interface Props {
  workflow: WorkflowRef;
  preview: RunPreview;
  choices: Choices;
  /** Undefined for a command line of the person's own. */
  agent: AgentStatus | undefined;
}

export function Account({ workflow, preview, choices, agent }: Props) {
  const { tasks, reviews, branch, from, resumes, spent_usd, uncommitted } = preview;
  const own = choices.named === null && choices.protocol;
  const hasBudget = choices.budget.trim() !== "";
  const cautions = {
    command: own === "command" && t("launch.unaskedCommand"),
    billed: agent?.billed_key && t("launch.billed", { key: agent.billed_key }),
    budget:
      hasBudget &&
      (own === "acp"
        ? t("launch.maybeNoCost")
        : (own || agent?.reports_cost === false) && t("launch.noCost")),
    imported: preview.imported && t("launch.imported"),
    shared: preview.shared && t("launch.shared"),
    uncommitted: uncommitted > 0 && t("launch.uncommitted", { count: uncommitted }),
  };
  return (
    <>
      <h3>{t("launch.account")}</h3>
      <ul>
        <Fact icon={ListChecks}>
          {sentences(
            t("launch.tasks", { count: tasks }),
            reviews > 0 && t("launch.reviews", { count: reviews }),
          )}
        </Fact>
        <Fact icon={GitBranch}>
          {t(resumes ? "launch.resumes" : "launch.branch", { branch, from: from ?? "HEAD" })}
        </Fact>
        <Fact icon={User}>{t("launch.ownAccount")}</Fact>
        {own !== "command" && (
          <Fact icon={Hand}>{t(own ? "launch.unaskedAcp" : "launch.unasked")}</Fact>
        )}
        {spent_usd ? (
          <Fact icon={Wallet}>{t("launch.spent", { spent: formatCost(spent_usd) })}</Fact>
        ) : null}
        <Checks workflow={workflow} />
        {Object.entries(cautions).map(
          ([name, text]) =>
            text && (
              <Fact key={name} caution={name}>
                {text}
              </Fact>
            ),
        )}
      </ul>
    </>
  );
}

function Fact(props: { icon?: LucideIcon; caution?: string; children: ReactNode }) {
  const { icon: Icon = TriangleAlert, caution, children } = props;
  return (
    <li data-caution={caution}>
      <Icon size={14} />
      <div>{children}</div>
    </li>
  );
}

function Checks({ workflow }: { workflow: WorkflowRef }) {
  const { data } = useChecks(workflow);
  if (!data) return null;
  const { checks, proposed } = data;
  const add = (name: string, line: string) =>
    once(workflow, "check", () => changeChecks(backend.addCheck(workflow, name, line, null))).catch(
      complain,
    );
  const edit = <TextButton onClick={() => openChecks(workflow)}>{t("command.checks")}</TextButton>;
  if (checks.length > 0) {
    return (
      <Fact icon={ShieldCheck}>
        {t("launch.checks")}
        <div className="launch-checks">
          {checks.map(({ name, command }) => (
            <code key={name}>{visible(command)}</code>
          ))}
          {edit}
        </div>
      </Fact>
    );
  }
  return (
    <Fact caution="checks">
      {t("launch.noChecks")}
      <div className="launch-checks">
        {proposed.map(({ name, command }) => (
          <Button key={command} onClick={() => add(name, command)}>
            <Plus size={14} />
            <span className="one-line">{t("launch.addCheck", { command: visible(command) })}</span>
          </Button>
        ))}
        {edit}
      </div>
    </Fact>
  );
}
