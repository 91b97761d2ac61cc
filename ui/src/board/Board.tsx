import { ChevronDown, ChevronRight } from "lucide-react";
import { useEffect, useLayoutEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Board as BoardData, Card, Column, Lane } from "../backend";
import { Fraction, type State, StateIcon } from "../components/icons";
import { cardElement, focusCard } from "./focus";
import { TaskCard } from "./TaskCard";
import "./board.css";

const COLUMNS: [Column, State][] = [
  ["waiting", "waiting"],
  ["ready", "ready"],
  ["in_progress", "in_progress"],
  ["you", "blocked"],
  ["done", "completed"],
];

/** A cell draws this many cards at first, and this many more on each request. */
const CARDS_PER_STEP = 25;

interface Selection {
  selected: string | null;
  select: (task: string) => void;
}

interface CellsProps extends Selection {
  cards: Card[];
  next: string | null;
}

export function Board({
  board,
  showsLanes,
  ...selection
}: Selection & { board: BoardData; showsLanes: boolean }) {
  const { t } = useTranslation();
  const { cards, lanes, next } = board;

  // A card that an agent moves is drawn anew in its new column, and must keep the focus.
  const focused = document.activeElement?.getAttribute("data-card");
  useLayoutEffect(() => {
    if (focused && document.activeElement === document.body) focusCard(focused);
  });
  useEffect(() => {
    if (selection.selected)
      cardElement(selection.selected)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selection.selected]);

  return (
    <section className="board" aria-label={t("board.label")}>
      <div className="board-sheet">
        <div className="board-row board-head">
          {COLUMNS.map(([column, state]) => (
            <h2 key={column}>
              <StateIcon state={state} />
              {t(`column.${column}`)}
              <span className="count">{cards.filter((card) => card.column === column).length}</span>
            </h2>
          ))}
        </div>
        {showsLanes ? (
          lanes.map((lane) => (
            <GroupLane
              key={lane.group}
              lane={lane}
              deservesRoom={
                board.workflow.status !== "active" || lane.progress.done < lane.progress.total
              }
              cards={cards.filter(({ group }) => group === lane.group)}
              next={next}
              {...selection}
            />
          ))
        ) : (
          <Cells cards={cards} next={next} {...selection} />
        )}
      </div>
    </section>
  );
}

function GroupLane({
  lane,
  deservesRoom,
  ...cells
}: CellsProps & { lane: Lane; deservesRoom: boolean }) {
  const { t } = useTranslation();
  // A finished lane starts folded. Work opens it, and it then stays open when that is done.
  const [choice, setIsOpen] = useState<boolean | null>(null);
  if (choice === null && deservesRoom) setIsOpen(true);
  const isOpen = choice ?? false;
  return (
    <div className="lane" data-lane={lane.group}>
      <h3>
        <button type="button" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? (
            <ChevronDown size={14} className="muted" />
          ) : (
            <ChevronRight size={14} className="muted" />
          )}
          <span className="one-line">{lane.name ?? t("board.noGroup")}</span>
          <Fraction progress={lane.progress} />
        </button>
      </h3>
      {isOpen && <Cells {...cells} />}
    </div>
  );
}

function Cells({ cards, ...rest }: CellsProps) {
  return (
    <div className="board-row board-cells">
      {COLUMNS.map(([column]) => (
        <Cell
          key={column}
          column={column}
          cards={cards.filter((card) => card.column === column)}
          {...rest}
        />
      ))}
    </div>
  );
}

function Cell({ column, cards, next, selected, select }: CellsProps & { column: Column }) {
  const { t } = useTranslation();
  const [limit, setLimit] = useState(CARDS_PER_STEP);
  return (
    <ul className="cell" data-column={column} aria-label={t(`column.${column}`)}>
      {cards.slice(0, limit).map((card) => (
        <li key={card.id}>
          <TaskCard
            card={card}
            isNext={card.id === next}
            isSelected={card.id === selected}
            isPanelOpen={selected !== null}
            select={select}
          />
        </li>
      ))}
      {cards.length > limit && (
        <li>
          <button
            type="button"
            className="button quiet"
            onClick={() => setLimit(limit + CARDS_PER_STEP)}
          >
            {t("board.showMore", { hidden: cards.length - limit })}
          </button>
        </li>
      )}
    </ul>
  );
}
