import { ListTodo } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import type { WorkflowRef } from "../backend";
import { useBoard } from "../backend/queries";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { useRemembered } from "../components/useRemembered";
import { TaskPanel } from "../task/TaskPanel";
import { Board } from "./Board";
import { enterBoard, focusCard } from "./focus";
import { WorkflowHeader } from "./WorkflowHeader";
import "./workflow.css";

const isBoolean = (value: unknown) => typeof value === "boolean";

export function WorkflowView({ workflow }: { workflow: WorkflowRef }) {
  const { t } = useTranslation();
  const { data: board, error, refetch } = useBoard(workflow);
  const [selected, select] = useState<string | null>(null);
  const [showsLanes, setShowsLanes] = useRemembered("lanes", true, isBoolean);

  const close = () => {
    if (selected) focusCard(selected);
    select(null);
  };
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => (event.key === "Escape" ? close() : enterBoard(event));
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  });

  if (error) return <Failed title={t("board.failed")} message={error.message} retry={refetch} />;
  if (!board) return <Loading />;
  const hasGroups = board.lanes.some(({ group }) => group !== null);
  return (
    <>
      <div className="workflow">
        <WorkflowHeader
          workflow={workflow}
          board={board}
          lanes={hasGroups ? { shown: showsLanes, setShown: setShowsLanes } : null}
        />
        {board.cards.length > 0 ? (
          <Board
            board={board}
            showsLanes={hasGroups && showsLanes}
            selected={selected}
            select={select}
          />
        ) : (
          <Placeholder icon={ListTodo} title={t("board.emptyTitle")}>
            <p>{t("board.emptyBody")}</p>
          </Placeholder>
        )}
      </div>
      {selected && <TaskPanel workflow={workflow} task={selected} select={select} close={close} />}
    </>
  );
}
