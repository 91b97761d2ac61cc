import { t } from "i18next";
import { Check, LoaderCircle } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useId } from "react";
import { TextButton } from "../components/Button";
import { FormField } from "../overlays/formParts";
import type { Choices } from "./choices";
import type { useAgents } from "./queries";
import { Trouble, wordError } from "./Trouble";
import { wordUnready } from "./wording";

interface Props {
  agents: ReturnType<typeof useAgents>;
  choices: Choices;
  change: (changed: Partial<Choices>) => void;
  onKey: (event: KeyboardEvent) => void;
}

export function AgentChooser({ agents, choices, change, onKey }: Props) {
  const id = useId();
  const { named, protocol, line } = choices;
  const chosen = agents.data?.find(({ name }) => name === named);
  const option = (name: string | null, title: string, note: ReactNode) => (
    <label key={name} data-agent={name ?? "other"}>
      <input
        type="radio"
        name={id}
        checked={named === name}
        onChange={() => change({ named: name })}
      />
      <span className="one-line fill">{title}</span>
      {note}
    </label>
  );
  return (
    <>
      <div className="field">
        <h3 className="agents-title">
          <span id={id}>{t("launch.agent")}</span>
          <TextButton
            aria-busy={agents.isFetching}
            onClick={() => agents.refetch({ cancelRefetch: false })}
          >
            {agents.isFetching && <LoaderCircle size={12} className="spinning" />}
            {t(agents.isFetching ? "launch.looking" : "launch.lookAgain")}
          </TextButton>
        </h3>
        <div
          className="agents"
          role="radiogroup"
          aria-labelledby={id}
          data-pending={agents.isPending}
        >
          {agents.data?.map(({ name, title, unready }) =>
            option(
              name,
              title,
              <span className="count" data-ready={!unready}>
                {!unready && <Check size={14} />}
                {t(unready ? `readiness.${unready.kind}` : "launch.ready")}
              </span>,
            ),
          )}
          {option(null, t("launch.other"), <span className="count">{t("launch.otherHint")}</span>)}
        </div>
      </div>
      {agents.error && <Trouble {...wordError(agents.error)} role="alert" />}
      {chosen?.unready && <Trouble {...wordUnready(chosen.title, chosen.unready)} />}
      {named === null && (
        <>
          <FormField
            field={{
              label: t("launch.speaks"),
              options: [
                { value: "acp", label: t("launch.acp") },
                { value: "command", label: t("launch.command") },
              ],
            }}
            value={protocol}
            change={(value) => change({ protocol: value === "acp" ? "acp" : "command" })}
            onKey={onKey}
          />
          <FormField
            field={{
              label: t("launch.line"),
              hint: protocol === "command" ? t("launch.commandHint") : undefined,
              isCode: true,
            }}
            value={line}
            change={(typed) => change({ line: typed })}
            onKey={onKey}
          />
        </>
      )}
    </>
  );
}
