import { t } from "i18next";
import { Trash2 } from "lucide-react";
import { isRefusal } from "../backend";
import { useTaskPanel } from "../backend/queries";
import { command } from "../commands/catalogue";
import { CommandButton, MenuButton } from "../components/buttons";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { explain } from "../i18n/explain";
import { keyOf, textDrafts, useHasDrafts } from "../state/drafts";
import type { Plan } from "../workflow/plan";
import { copyPrompt } from "../workflow/prompts";
import { taskMenu } from "./commands";
import { TaskDetails } from "./TaskDetails";
import "./task.css";

interface Props {
  plan: Plan;
  task: string;
  openTask: (task: string) => void;
  editOutput: () => void;
  close: () => void;
}

export function TaskPanel({ plan, task, close, ...ways }: Props) {
  const { data, error, refetch } = useTaskPanel(plan.ref, task);
  const isGone = isRefusal(error, "not_found");
  const holdsText = useHasDrafts(textDrafts, keyOf(plan.ref, task)) && data?.id === task;

  const body = () => {
    if (isGone && !holdsText) {
      return (
        <Placeholder icon={Trash2} title={t("task.deleted")}>
          <p>{t("task.deletedBody")}</p>
        </Placeholder>
      );
    }
    if (error && !holdsText)
      return <Failed title={t("task.failed")} message={explain(error)} retry={refetch} />;
    return data ? <TaskDetails key={data.id} plan={plan} task={data} {...ways} /> : <Loading />;
  };

  return (
    <aside className="task-panel" aria-label={t("task.label")}>
      <header className="bar-header">
        <span className="muted fill">{task}</span>
        {!isGone && !plan.isArchived && (
          <>
            <CommandButton
              command={{
                ...command("copyTaskPrompt", () => copyPrompt(plan, { tasks: [task] })),
                label: t("prompt.copy"),
              }}
              look="quiet"
            />
            <MenuButton label={t("task.menu")} sections={() => taskMenu(plan, [task]).slice(1)} />
          </>
        )}
        <CommandButton command={command("closePanel", close)} />
      </header>
      {isGone && holdsText && (
        <p className="banner attention" role="alert">
          {t("task.deletedWhileTyping")}
        </p>
      )}
      {body()}
    </aside>
  );
}
