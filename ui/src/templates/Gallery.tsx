import { Tabs } from "@base-ui/react/tabs";
import { t } from "i18next";
import { Trash2 } from "lucide-react";
import { useState } from "react";
import { backend, type TemplateSummary } from "../backend";
import { useTemplates } from "../backend/queries";
import { TextButton } from "../components/Button";
import { IconButton } from "../components/buttons";
import { Problem } from "../components/notices";
import { Failed, Loading } from "../components/Placeholder";
import { openWorkflow } from "../frame/route";
import { language } from "../i18n";
import { explain } from "../i18n/explain";
import { FormField, FormFooter, useSubmission } from "../overlays/formParts";
import { Modal } from "../overlays/Modal";
import { closeOverlay } from "../overlays/overlay";
import { save } from "../state/changes";
import { deleteTemplate } from "./saving";
import { TaskPreview } from "./TaskPreview";
import "./templates.css";

interface Props {
  store: string;
  /** What the form starts with. */
  name: string;
  project: string;
}

/** Makes a workflow from a template. */
export function Gallery({ store, ...start }: Props) {
  const { data, error, refetch } = useTemplates(store, language());
  const [wanted, setWanted] = useState("");
  const [{ name, project }, setTyped] = useState(start);
  const [values, setValues] = useState<Partial<Record<string, string>>>({});
  const [deleted, setDeleted] = useState<{ title: string; undo: () => Promise<void> } | null>(null);
  const template = data?.templates.find((one) => one.name === wanted) ?? data?.templates[0];

  const submission = useSubmission(async () => {
    if (!template) return;
    const given = template.variables.filter((variable) => values[variable.name]?.trim());
    const variables = Object.fromEntries(given.map(({ name }) => [name, values[name] ?? ""]));
    const draft = { template: template.name, language: language(), name, variables, project };
    const { made } = await save(store, backend.createFromTemplate(store, draft));
    closeOverlay();
    if (made) openWorkflow({ store, id: made });
  });
  const remove = (which: string, title: string) =>
    submission.run(async () => setDeleted({ title, undo: await deleteTemplate(store, which) }));
  const featureName = name.trim() || t("template.yourName");
  const usual = ({ default: text }: TemplateSummary["variables"][number]) =>
    text?.replace(/{{\s*feature_name\s*}}/g, () => featureName);

  return (
    <Modal title={t("template.title")} isWide holdsText>
      {error && <Failed title={t("template.failed")} message={explain(error)} retry={refetch} />}
      {!data && !error && <Loading />}
      {data && template && (
        <Tabs.Root
          className="gallery"
          orientation="vertical"
          value={template.name}
          onValueChange={setWanted}
        >
          <div className="gallery-side">
            <Tabs.List aria-label={t("template.list")} activateOnFocus>
              {data.templates.map((one) => (
                <Tabs.Tab key={one.name} value={one.name} className="entry" data-tip={one.title}>
                  <span className="one-line fill">{one.title}</span>
                  {!one.is_built_in && <span className="chip">{t("template.yours")}</span>}
                  <span className="count">{one.task_names.length}</span>
                </Tabs.Tab>
              ))}
            </Tabs.List>
            {data.broken.map((one) => (
              <Problem key={one.file} text={t("cause.broken_template", { ...one })} />
            ))}
            {deleted && (
              <p className="gallery-note" role="status">
                {t("template.deleted", { name: deleted.title })}{" "}
                <TextButton
                  onClick={() => submission.run(() => deleted.undo().then(() => setDeleted(null)))}
                >
                  {t("command.undo")}
                </TextButton>
              </p>
            )}
            <p className="gallery-note gallery-tip">{t("template.tip")}</p>
          </div>
          <Tabs.Panel value={template.name} className="form" tabIndex={-1}>
            <div className="gallery-about">
              <p className="form-text fill">{template.description || template.title}</p>
              {!template.is_built_in && (
                <IconButton
                  icon={Trash2}
                  label={t("template.delete")}
                  onClick={() => remove(template.name, template.title)}
                />
              )}
            </div>
            <FormField
              field={{ label: t("field.name"), placeholder: t("workflow.namePlaceholder") }}
              value={name}
              change={(name) => setTyped({ name, project })}
              onKey={submission.onKey}
              takesFocus
            />
            <div className="gallery-variables">
              {template.variables.map((variable) => (
                <FormField
                  key={variable.name}
                  field={{ label: variable.label || variable.name, placeholder: usual(variable) }}
                  value={values[variable.name] ?? ""}
                  change={(value) => setValues({ ...values, [variable.name]: value })}
                  onKey={submission.onKey}
                />
              ))}
            </div>
            <FormField
              field={{ label: t("field.project"), placeholder: t("app.optional"), isFolder: true }}
              value={project}
              change={(project) => setTyped({ name, project })}
              onKey={submission.onKey}
            />
            <TaskPreview
              names={template.task_names}
              valueOf={(wanted) => {
                const variable = template.variables.find((one) => one.name === wanted);
                if (!variable) return wanted === "feature_name" ? featureName : undefined;
                return values[wanted]?.trim() || (usual(variable) ?? (variable.label || wanted));
              }}
            />
          </Tabs.Panel>
        </Tabs.Root>
      )}
      <FormFooter submission={submission} action={t("app.create")} cancel={closeOverlay} />
    </Modal>
  );
}
