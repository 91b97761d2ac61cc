import { CornerDownRight } from "lucide-react";
import { type KeyboardEvent, memo } from "react";
import { useTranslation } from "react-i18next";
import type { Card } from "../backend";
import { Holder } from "../components/Holder";
import { PriorityIcon, StateIcon, stateOf } from "../components/icons";
import { formatMinutes, useAgo } from "../i18n/time";
import { moveFocus } from "./focus";
import "./card.css";

const NAMED_BLOCKERS = 1;

interface Props {
  card: Card;
  isNext: boolean;
  isSelected: boolean;
  isPanelOpen: boolean;
  select: (task: string) => void;
}

export const TaskCard = memo(function TaskCard({
  card,
  isNext,
  isSelected,
  isPanelOpen,
  select,
}: Props) {
  const { t } = useTranslation();
  const isDone = card.column === "done";
  const more = card.waits_for.length - NAMED_BLOCKERS;
  const followArrow = (event: KeyboardEvent<HTMLElement>) => {
    const reached = moveFocus(event);
    if (reached && isPanelOpen) select(reached);
  };
  return (
    <button
      type="button"
      className="card"
      data-card={card.id}
      data-status={card.status}
      aria-current={isSelected || undefined}
      onClick={() => select(card.id)}
      onKeyDown={followArrow}
    >
      <span className="card-line">
        <StateIcon state={stateOf(card)} labelled />
        <span className="card-id">{card.id}</span>
        {isNext && <span className="card-next">{t("board.next")}</span>}
        {!isDone && card.priority && <PriorityIcon priority={card.priority} />}
      </span>
      <span className="card-name" title={card.name}>
        {card.name}
      </span>
      {!isDone && (
        <span className="card-facts">
          {card.parent && (
            <span className="card-parent" title={t("board.subtaskOf", { task: card.parent })}>
              <CornerDownRight size={12} />
              <span className="one-line">{card.parent}</span>
            </span>
          )}

          {card.kind && <span className="one-line">{card.kind}</span>}
          {card.estimated_minutes !== null && <span>{formatMinutes(card.estimated_minutes)}</span>}
        </span>
      )}
      {card.waits_for.length > 0 && (
        <span className="card-note" title={card.waits_for.join(", ")}>
          {t(more > 0 ? "board.waitsForMore" : "board.waitsFor", {
            tasks: card.waits_for.slice(0, NAMED_BLOCKERS).join(", "),
            more,
          })}
        </span>
      )}
      {card.claim && (
        <span className="card-note">
          <Holder claim={card.claim} />
        </span>
      )}
      {!card.claim && card.column === "in_progress" && card.started_at !== null && (
        <Started at={card.started_at} />
      )}
    </button>
  );
});

function Started({ at }: { at: number }) {
  const { t } = useTranslation();
  return <span className="card-note">{t("board.started", { when: useAgo(at) })}</span>;
}
