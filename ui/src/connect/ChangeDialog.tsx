import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { t } from "i18next";
import { useState } from "react";
import { backend, type ClientListing, type ClientRequest, type ClientTarget } from "../backend";
import { Problem } from "../components/notices";
import { Explained, explain, explainProblem } from "../i18n/explain";
import {
  CheckField,
  type Field,
  FormField,
  FormFooter,
  useSubmission,
} from "../overlays/formParts";
import { Modal } from "../overlays/Modal";
import { closeOverlay, openOverlay } from "../overlays/overlay";
import { toast } from "../overlays/toast";
import { ChangePreview } from "./ChangePreview";
import { MustQuit, wordsOf } from "./parts";
import { costOf } from "./queries";
import { toastChange, useChange } from "./useChange";

export type Action = "install" | "repair" | "change" | "remove";

export function openChange(client: ClientListing, action: Action) {
  openOverlay(<ChangeDialog client={client} action={action} />);
}

function useToolOptions() {
  const { data: sets } = useQuery({ queryKey: ["tool-sets"], queryFn: backend.toolSets });
  return (["standard", "lean"] as const).map((value) => {
    const set = t(`client.set.${value}`);
    return {
      value,
      label: sets ? t("client.setWithCost", { set, cost: costOf(sets[value]) }) : set,
    };
  });
}

/** Shows exactly what will be written, and then writes it. */
function ChangeDialog({ client, action }: { client: ClientListing; action: Action }) {
  const { name, problem } = client;
  const isRemoval = action === "remove";
  const [values, setValues] = useState({
    scope: "user",
    project: "",
    tools: client.tools ?? "standard",
    dataFolder: "",
  });
  const [hook, setHook] = useState(client.has_hook);
  const toolOptions = useToolOptions();

  const place: ClientTarget =
    values.scope === "project" ? { ...client.place, project: values.project.trim() } : client.place;
  const wish: ClientRequest = isRemoval
    ? { kind: "remove" }
    : {
        kind: "install",
        tools: values.tools,
        data_folder: values.dataFolder.trim() || null,
        hook: client.takes_hook ? hook : null,
      };
  const lacksProject = place.project === "";
  const preview = useQuery({
    queryKey: ["client-change", place, wish],
    queryFn: () => backend.changeClient(place, wish, true),
    enabled: !lacksProject,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { attempt, make, cancel } = useChange(client, ({ files, cautions: [caution] }) => {
    closeOverlay();
    const isLeft = isRemoval && caution && files.every(({ is_changed }) => !is_changed);
    if (isLeft) toast({ text: wordsOf(caution) });
    else toastChange(client, wish);
  });
  const submission = useSubmission(async () => {
    if (lacksProject) throw new Explained(t("client.chooseProject"));
    await make(place, wish);
  });

  const field = (key: keyof typeof values, shape: Field) => (
    <FormField
      field={shape}
      value={values[key]}
      change={(value) => setValues((now) => ({ ...now, [key]: value }))}
      onKey={submission.onKey}
    />
  );
  const choosesScope = client.takes_projects && !client.place.project && action !== "repair";
  const scopes = [
    { value: "user", label: t("client.forUser") },
    { value: "project", label: t("client.forProject") },
  ];
  const failure = attempt.step === "failed" && !preview.error ? attempt.reason : undefined;
  return (
    <Modal title={t(`client.title.${action}`, { client: name })}>
      <div className="form client-change">
        {attempt.step === "must-quit" && <MustQuit />}
        {isRemoval && <p className="form-text">{t("client.plansKept")}</p>}
        {action === "repair" && problem && !preview.error && (
          <p className="form-text">{explainProblem(problem)}</p>
        )}
        {!isRemoval && (
          <div className="client-choices">
            {choosesScope && field("scope", { label: t("client.scope"), options: scopes })}
            {field("tools", { label: t("client.tools"), options: toolOptions })}
          </div>
        )}
        {values.scope === "project" &&
          field("project", { label: t("client.project"), isFolder: true })}
        {(problem?.code === "unusable_store" || problem?.code === "store_gone") &&
          !isRemoval &&
          field("dataFolder", { label: t("client.dataFolder"), isFolder: true })}
        {client.takes_hook && !isRemoval && (
          <CheckField
            name="hook"
            label={t("client.hook")}
            hint={t("client.hookHint")}
            isChecked={hook}
            change={setHook}
            onKey={submission.onKey}
          />
        )}
        {lacksProject ? (
          <p className="form-text">{t("client.chooseProject")}</p>
        ) : preview.error ? (
          <Problem text={explain(preview.error)} />
        ) : (
          preview.data && <ChangePreview change={preview.data} />
        )}
      </div>
      <FormFooter
        submission={{ ...submission, error: submission.error ?? failure }}
        action={t(`client.action.${place.project === client.place.project ? action : "install"}`)}
        isDangerous={isRemoval}
        cancel={() => {
          cancel();
          closeOverlay();
        }}
      />
    </Modal>
  );
}
