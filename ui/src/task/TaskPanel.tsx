import { Trash2, X } from "lucide-react";
import { useTranslation } from "react-i18next";
import { isRefusal, type WorkflowRef } from "../backend";
import { useTaskPanel } from "../backend/queries";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { TaskDetails } from "./TaskDetails";
import "./task.css";

interface Props {
  workflow: WorkflowRef;
  task: string;
  select: (task: string) => void;
  close: () => void;
}

export function TaskPanel({ workflow, task, select, close }: Props) {
  const { t } = useTranslation();
  const { data, error, refetch } = useTaskPanel(workflow, task);
  const body = () => {
    if (isRefusal(error, "not_found"))
      return <Placeholder icon={Trash2} title={t("task.deleted")} />;
    if (error) return <Failed title={t("task.failed")} message={error.message} retry={refetch} />;
    return data ? (
      <TaskDetails key={data.id} workflow={workflow} task={data} select={select} />
    ) : (
      <Loading />
    );
  };
  return (
    <aside className="task-panel" aria-label={t("task.label")}>
      <header>
        <span className="muted fill">{task}</span>
        <button
          type="button"
          className="button quiet"
          title={t("task.close")}
          aria-label={t("task.close")}
          onClick={close}
        >
          <X size={14} />
        </button>
      </header>
      {body()}
    </aside>
  );
}
