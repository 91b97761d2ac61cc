import { useMutation } from "@tanstack/react-query";
import { Archive, Rows3 } from "lucide-react";
import { useTranslation } from "react-i18next";
import { type Board, backend, type WorkflowRef } from "../backend";
import { Fraction } from "../components/icons";
import { formatRoughMinutes } from "../i18n/time";

interface Props {
  workflow: WorkflowRef;
  board: Board;
  /** Null when there are no groups to make lanes of. */
  lanes: { shown: boolean; setShown: (shown: boolean) => void } | null;
}

export function WorkflowHeader({ workflow, board, lanes }: Props) {
  const { t } = useTranslation();
  const { name, status, progress } = board.workflow;
  const isArchived = status === "archived";
  const toggleArchived = useMutation({
    mutationFn: () =>
      (isArchived ? backend.restoreWorkflow : backend.archiveWorkflow)(workflow.store, workflow.id),
  });
  const outlook =
    status === "completed"
      ? t("board.allDone")
      : board.remaining_minutes > 0 &&
        t(board.lacks_estimates ? "board.remainingAtLeast" : "board.remaining", {
          time: formatRoughMinutes(board.remaining_minutes),
        });

  return (
    <>
      <header className="workflow-header">
        <h1 className="one-line" title={name}>
          {name}
        </h1>
        <p className="workflow-description one-line" title={board.description}>
          {board.description}
        </p>
        <div className="workflow-progress">
          <progress
            value={progress.done}
            max={progress.total || 1}
            aria-label={t("board.progress", progress)}
          />
          <Fraction progress={progress} />
          {outlook && <span className="workflow-outlook count">{outlook}</span>}
        </div>
        {lanes && (
          <button
            type="button"
            className="button quiet"
            title={t("board.lanes")}
            aria-label={t("board.lanes")}
            aria-pressed={lanes.shown}
            onClick={() => lanes.setShown(!lanes.shown)}
          >
            <Rows3 size={14} />
          </button>
        )}
        {!isArchived && (
          <button
            type="button"
            className="button quiet"
            title={t("board.archive")}
            aria-label={t("board.archive")}
            onClick={() => toggleArchived.mutate()}
          >
            <Archive size={14} />
          </button>
        )}
      </header>
      {isArchived && (
        <div className="workflow-banner">
          <span className="fill">{t("board.archived")}</span>
          <button type="button" className="button" onClick={() => toggleArchived.mutate()}>
            {t("board.restore")}
          </button>
        </div>
      )}
      {toggleArchived.error && (
        <p className="workflow-banner" role="alert">
          {toggleArchived.error.message}
        </p>
      )}
    </>
  );
}
