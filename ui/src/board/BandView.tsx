import { t } from "i18next";
import { ChevronDown, ChevronRight, Plus } from "lucide-react";
import type { Column, Lane } from "../backend";
import { IconButton, MenuButton } from "../components/buttons";
import { Composer } from "../components/Composer";
import { Fraction } from "../components/icons";
import { openMenu } from "../overlays/menu";
import { keyOf } from "../state/drafts";
import { groupMenu } from "../workflow/commands";
import type { Plan } from "../workflow/plan";
import {
  type Band,
  CARD_HEIGHTS,
  COLUMNS,
  HEAD_HEIGHT,
  indexAt,
  LANE_HEAD_HEIGHT,
  nameOfLane,
  offsetOf,
  type Spot,
} from "./layout";
import { TaskCard } from "./TaskCard";
import type { Drag } from "./useDrag";

interface Props {
  plan: Plan;
  band: Band;
  view: { from: number; to: number };
  drag: Drag | null;
  marks: {
    open: string | undefined;
    cursor: Spot | undefined;
    checked: Set<string>;
    lifted: Set<string>;
    contested: ReadonlySet<string>;
  };
  compose: (band: string) => void;
  leaveComposer: (isByKey: boolean) => void;
  setOpen: (band: string, isOpen: boolean) => void;
}

function verdictOn({ drag, band }: Props, column: Column) {
  if (!drag?.isMove || drag.target?.band !== band.key || drag.target.column !== column)
    return undefined;
  return drag.refusal ? "refused" : "allowed";
}

export function BandView(props: Props) {
  const { band } = props;
  return (
    <div className="lane" data-lane={band.key} style={{ top: band.top, height: band.height }}>
      {band.lane && <LaneHead {...props} lane={band.lane} />}
      {band.isOpen && (
        <div className="board-row" style={{ height: band.cellsHeight }}>
          {COLUMNS.map((column) => (
            <Cell key={column} {...props} column={column} />
          ))}
        </div>
      )}
    </div>
  );
}

function LaneHead({ lane, ...props }: Props & { lane: Lane }) {
  const { plan, band, drag, compose, setOpen } = props;
  const name = nameOfLane(lane);
  const Chevron = band.isOpen ? ChevronDown : ChevronRight;
  const menu = () => (lane.group ? groupMenu(plan, lane.group) : []);
  return (
    <div
      className="lane-head"
      style={{ top: HEAD_HEIGHT, height: LANE_HEAD_HEIGHT }}
      data-drop={!band.isOpen && drag?.target ? verdictOn(props, drag.target.column) : undefined}
    >
      <h3>
        <button
          type="button"
          data-tip={lane.description || name}
          aria-expanded={band.isOpen}
          onClick={() => setOpen(band.key, !band.isOpen)}
          onContextMenu={(event) => openMenu(event, name, ...menu())}
        >
          <Chevron size={14} className="muted" />
          <span className="one-line">{name}</span>
          {lane.progress.total > 0 && <Fraction progress={lane.progress} />}
        </button>
      </h3>
      {!plan.isArchived && (
        <IconButton
          icon={Plus}
          label={t("group.addTask", { name })}
          onClick={() => compose(band.key)}
        />
      )}
      {!plan.isArchived && lane.group && (
        <MenuButton label={t("group.menu", { name })} sections={menu} />
      )}
    </div>
  );
}

function Cell({ column, ...props }: Props & { column: Column }) {
  const { plan, band, view, drag, marks, leaveComposer } = props;
  const cards = band.cells[column];
  const first = Math.max(0, Math.floor(indexAt(band, column, view.from)));
  const end = Math.min(cards.length, Math.ceil(indexAt(band, column, view.to)));
  const cursor =
    marks.cursor?.band === band && marks.cursor.column === column ? marks.cursor.index : null;
  const drawn = Array.from({ length: Math.max(0, end - first) }, (_, at) => first + at);
  if (cursor !== null && cursor < first) drawn.unshift(cursor);
  else if (cursor !== null && cursor >= end) drawn.push(cursor);
  const verdict = verdictOn(props, column);

  return (
    <div className="cell" data-column={column} data-drop={drag?.isReorder ? undefined : verdict}>
      {band.hasComposer && column === "ready" && (
        <Composer
          draftKey={keyOf(plan.ref, "new")}
          label={t("board.newTask")}
          send={(text) =>
            plan.save({ kind: "add", text, group: band.lane?.group ?? null, parent: null })
          }
          isWanted
          close={leaveComposer}
        />
      )}
      {drawn.length > 0 && (
        <ul aria-label={t(`column.${column}`)}>
          {drawn.map((index) => {
            const card = cards[index];
            return (
              card && (
                <li
                  key={card.id}
                  aria-posinset={index + 1}
                  aria-setsize={cards.length}
                  style={{ top: offsetOf(band, column, index), height: CARD_HEIGHTS[column] }}
                >
                  <TaskCard
                    card={card}
                    isNext={card.id === plan.board.next}
                    isOpen={card.id === marks.open}
                    isCursor={index === cursor}
                    isChecked={marks.checked.has(card.id)}
                    isLifted={marks.lifted.has(card.id)}
                    hasConflict={marks.contested.has(card.id)}
                  />
                </li>
              )
            );
          })}
        </ul>
      )}
      {verdict && drag?.isReorder && drag.target && (
        <div
          className="drop-line"
          data-drop={verdict}
          style={{ top: offsetOf(band, column, drag.target.index) }}
        />
      )}
    </div>
  );
}
