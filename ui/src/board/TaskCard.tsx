import { t } from "i18next";
import { Bot, CornerDownRight, Square, SquareCheck, Star } from "lucide-react";
import { memo } from "react";
import type { Card } from "../backend";
import { Holder } from "../components/Holder";
import { PriorityIcon, StateIcon, stateOf } from "../components/icons";
import { CardFlags, CardTrust } from "../evidence/badges";
import { formatMinutesBriefly, useAgo } from "../i18n/time";
import { doingOf, Quiet, StageIcon, useActiveTask } from "../run/Doing";
import { ConflictMark } from "../sharing/marks";
import "./card.css";

interface Props {
  card: Card;
  isNext?: boolean;
  isOpen?: boolean;
  isCursor?: boolean;
  isChecked?: boolean;
  isLifted?: boolean;
  hasConflict?: boolean;
}

/** Its clicks and keys are handled by the board. */
export const TaskCard = memo(
  function TaskCard({ card, isNext, isOpen, isCursor, isChecked, isLifted, hasConflict }: Props) {
    const isDone = card.column === "done";
    const Box = isChecked ? SquareCheck : Square;
    return (
      <button
        type="button"
        className="card"
        data-card={card.id}
        data-status={card.status}
        data-lifted={isLifted || undefined}
        tabIndex={isCursor ? 0 : -1}
        aria-current={isOpen || undefined}
        aria-pressed={isChecked || undefined}
      >
        <span className="card-line">
          <span className="card-mark">
            <StateIcon state={stateOf(card)} labelled />
            <Box size={14} className="card-box" />
          </span>
          <span className="card-id">{card.id}</span>
          {isNext && (
            <span className="chip next" data-tip={t("board.next")}>
              <Star size={10} fill="currentColor" />
              <span>{t("board.next")}</span>
            </span>
          )}
          {card.status === "review" && <CardFlags card={card} />}
          {card.status === "completed" && <CardTrust card={card} />}
          {!isDone && card.priority && <PriorityIcon priority={card.priority} />}
        </span>
        <span className="card-name" data-tip={card.name}>
          {hasConflict && <ConflictMark />}
          {card.name}
        </span>
        {card.status === "completed" && <CardFlags card={card} />}
        {!isDone && (
          <span className="card-facts">
            {card.parent && (
              <span className="card-parent" title={t("board.subtaskOf", { task: card.parent })}>
                <CornerDownRight size={12} />
              </span>
            )}
            <span className="one-line fill">{card.kind ?? card.parent}</span>
            {card.assignee && (
              <span
                className="card-assignee one-line"
                title={t("people.assignedTo", { name: card.assignee })}
              >
                {card.assignee}
              </span>
            )}
            {card.estimated_minutes !== null && (
              <span className="card-estimate" title={t("field.estimated_minutes")}>
                {t("board.estimate", { time: formatMinutesBriefly(card.estimated_minutes) })}
              </span>
            )}
          </span>
        )}
        {!isDone && card.column !== "ready" && (
          <span className="card-note">
            <Note card={card} />
          </span>
        )}
      </button>
    );
  },
  // Each reading of the board makes new objects, and most say what they said before.
  (before, after) => JSON.stringify(before) === JSON.stringify(after),
);

function Note({ card }: { card: Card }) {
  const [blocker, ...others] = card.waits_for;
  const task = useActiveTask(card.id);
  if (task) {
    return (
      <>
        {task.stage === "working" && !task.permission ? (
          <Bot size={14} />
        ) : (
          <StageIcon task={task} />
        )}
        <span className="run-doing one-line fill" data-asks={task.permission !== null}>
          {doingOf(task)}
        </span>
        <Quiet task={task} />
      </>
    );
  }
  if (card.claim) return <Holder claim={card.claim} />;
  if (blocker) {
    return (
      <span className="one-line" data-tip={card.waits_for.slice(0, 20).join(", ")}>
        {t(others.length > 0 ? "board.waitsForMore" : "board.waitsFor", {
          tasks: blocker,
          more: others.length,
        })}
      </span>
    );
  }
  if (card.column === "in_progress" && card.started_at !== null)
    return <Started at={card.started_at} />;
  return <span className="one-line">{t(`state.${stateOf(card)}`)}</span>;
}

function Started({ at }: { at: number }) {
  return <span className="one-line">{t("board.started", { when: useAgo(at) })}</span>;
}
