// Before a run: what to start, and what will then happen.
import { t } from "i18next";
import { FolderOpen, LoaderCircle, Play, Plus } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import { backend, type RunPreview } from "../backend";
import { command } from "../commands/catalogue";
import { chordOf } from "../commands/keys";
import { useCommands } from "../commands/registry";
import { Button } from "../components/Button";
import { CommandButton } from "../components/buttons";
import { Keys } from "../components/Keys";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { explain } from "../i18n/explain";
import { type Field, FormField } from "../overlays/formParts";
import { complain } from "../state/changes";
import { keyOf, useDraft } from "../state/drafts";
import { workflowCommands } from "../workflow/commands";
import type { Plan } from "../workflow/plan";
import { Account } from "./Account";
import { AgentChooser } from "./AgentChooser";
import { type Choices, choiceDrafts, choicesOf, optionsOf } from "./choices";
import { useAgents, useRunPreview } from "./queries";
import { once, useIsUnderWay } from "./requests";
import { Trouble, wordError } from "./Trouble";
import { type Wording, wordProblem } from "./wording";
import "./launch.css";

interface Props {
  plan: Plan;
  /** There is an earlier run to go back to. */
  hasRun: boolean;
  leave: () => void;
}

export function Launch(props: Props) {
  const { plan } = props;
  const { data: preview, error, refetch } = useRunPreview(plan.ref);
  if (error) return <Failed title={t("run.failed")} message={explain(error)} retry={refetch} />;
  if (!preview) return <Loading />;
  const problem = preview.problem?.kind;
  if (problem === "no_project") {
    return (
      <Placeholder icon={FolderOpen} title={t("launch.noProject")}>
        <p>{t("launch.noProjectBody")}</p>
        {!plan.isArchived && (
          <CommandButton command={workflowCommands(plan).project} look="plain" />
        )}
      </Placeholder>
    );
  }
  if (problem === "nothing_to_run" || problem === "archived") {
    return (
      <Placeholder icon={Play} title={t("launch.nothing")}>
        <p>{t(problem === "archived" ? "runProblem.archived" : "launch.nothingBody")}</p>
        {props.hasRun && <Button onClick={props.leave}>{t("crash.back")}</Button>}
      </Placeholder>
    );
  }
  return <Form {...props} preview={preview} />;
}

function Form({
  plan: { ref: workflow },
  preview,
  hasRun,
  leave,
}: Props & { preview: RunPreview }) {
  const key = keyOf(workflow, "run");
  const draft = useDraft(choiceDrafts, key);
  const choices = { ...choicesOf(preview), ...draft };
  const agents = useAgents();
  const agent = agents.data?.find(({ name }) => name === choices.named);
  const isStarting = useIsUnderWay(workflow, "start");
  const [refusal, setRefusal] = useState<Wording>();
  const change = (changed: Partial<Choices>) => {
    setRefusal(undefined);
    choiceDrafts.set(key, { ...draft, ...changed });
  };

  // Until the agent is known, the account cannot say whether a key would be billed.
  const canStart = !preview.problem && (choices.named === null || agent?.unready === null);
  const start = () =>
    canStart &&
    once(workflow, "start", async () => {
      setRefusal(undefined);
      const setUp = choices.setUp === (preview.set_up ?? "") ? null : choices.setUp;
      await backend.startRun(workflow, optionsOf(choices, preview.options), setUp);
      choiceDrafts.set(key, undefined);
      leave();
    }).catch((error: unknown) =>
      document.querySelector(".launch") ? setRefusal(wordError(error)) : complain(error),
    );
  useCommands(() => [canStart && command("startRun", start)]);
  // Not by a bare Enter, which would spend money at the end of any field.
  const onKey = (event: KeyboardEvent) => {
    if (chordOf(event) === "mod+enter") void start();
  };
  const field = (name: "agents" | "budget" | "setUp", looks: Field) => (
    <FormField
      field={looks}
      value={choices[name]}
      change={(value) => change({ [name]: value })}
      onKey={onKey}
    />
  );
  const proposed = preview.proposed_set_up;
  const trouble = preview.problem ? wordProblem(preview.problem) : refusal;

  return (
    <div className="launch">
      <div>
        <header>
          <h2>{t(preview.resumes ? "launch.takeUpTitle" : "launch.title")}</h2>
          <p className="muted">{t("launch.about")}</p>
        </header>
        <div className="launch-fields">
          <AgentChooser {...{ agents, choices, change, onKey }} />
          <div className="launch-figures">
            {field("agents", { label: t("launch.agents") })}
            {field("budget", { label: t("launch.budget"), placeholder: t("launch.noBudget") })}
          </div>
          {field("setUp", {
            label: t("launch.setUp"),
            hint: t("launch.setUpHint"),
            placeholder: t("app.optional"),
            isCode: true,
          })}
          {proposed && choices.setUp === "" && (
            <Button look="launch-proposal" onClick={() => change({ setUp: proposed })}>
              <Plus size={14} />
              {t("launch.useSetUp", { command: proposed })}
            </Button>
          )}
        </div>
        <div className="launch-account">
          <Account {...{ workflow, preview, choices, agent }} />
          {trouble && <Trouble {...trouble} role="alert" />}
          <div className="actions">
            {canStart && <Keys chord="mod+enter" />}
            {hasRun && <Button onClick={leave}>{t("app.cancel")}</Button>}
            <Button
              look={canStart ? "accent" : undefined}
              data-action="start"
              disabled={!canStart}
              aria-busy={isStarting}
              onClick={start}
            >
              {isStarting ? <LoaderCircle size={14} className="spinning" /> : <Play size={14} />}
              {t(isStarting ? "launch.starting" : "launch.start")}
            </Button>
          </div>
        </div>
      </div>
    </div>
  );
}
