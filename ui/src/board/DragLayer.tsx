import { t } from "i18next";
import { Ban } from "lucide-react";
import type { ReactNode } from "react";
import { createPortal } from "react-dom";
import { Keys } from "../components/Keys";
import { useSignal } from "../state/signal";
import type { Plan } from "../workflow/plan";
import { type Band, nameOfLane } from "./layout";
import { type Drag, pointer } from "./useDrag";

const GHOST = { width: 260, height: 120, offset: 12 };

interface Props {
  plan: Plan;
  bands: Band[];
  drag: Drag;
}

/** What is being moved and where to, or why it may not go there. */
export function DragLayer({ plan, bands, drag }: Props) {
  const { task, tasks, target, refusal, isMove, isReorder, isByKey } = drag;
  const what =
    tasks.length > 1 ? t("board.selected", { count: tasks.length }) : plan.card(task)?.name;
  const lane = bands.find(({ key }) => key === target?.band)?.lane;
  const place =
    target && [lane && nameOfLane(lane), t(`column.${target.column}`)].filter(Boolean).join(" · ");
  const verdict = refusal ? (
    <span className="drag-refusal">
      <Ban size={14} />
      {refusal}
    </span>
  ) : (
    isMove && (
      <span className="muted one-line">
        {isReorder ? t("board.dropHere") : t("board.dropIn", { place })}
      </span>
    )
  );

  if (!isByKey) {
    return (
      <Ghost>
        <strong className="one-line">{what}</strong>
        <div className="drag-verdict">{verdict}</div>
      </Ghost>
    );
  }
  return (
    <div className="board-bar floating drag-bar">
      <strong className="one-line">{what}</strong>
      <div className="drag-verdict" role="status">
        {verdict || <span className="muted">{t("board.moveHint")}</span>}
      </div>
      <span className="drag-keys">
        <Keys chord="enter" />
        {t("board.drop")}
        <Keys chord="escape" />
        {t("app.cancel")}
      </span>
    </div>
  );
}

function Ghost({ children }: { children: ReactNode }) {
  const { x, y } = useSignal(pointer);
  const left = Math.min(x + GHOST.offset, window.innerWidth - GHOST.width - GHOST.offset);
  const top = Math.min(y + GHOST.offset, window.innerHeight - GHOST.height);
  return createPortal(
    <div
      className="drag-ghost floating"
      style={{ maxWidth: GHOST.width, translate: `${left}px ${top}px` }}
    >
      {children}
    </div>,
    document.body,
  );
}
