import { t } from "i18next";
import {
  type Dispatch,
  type KeyboardEvent,
  type MouseEvent,
  type Ref,
  type SetStateAction,
  useEffect,
  useEffectEvent,
  useImperativeHandle,
  useMemo,
  useRef,
} from "react";
import type { Column } from "../backend";
import { command } from "../commands/catalogue";
import { headingOf, isMenuClick } from "../commands/keys";
import { useCommands } from "../commands/registry";
import { useIdleArrows } from "../commands/useIdleArrows";
import { type State, StateIcon } from "../components/icons";
import { openMenu } from "../overlays/menu";
import { useContested } from "../sharing/conflicts";
import { taskMenu } from "../task/commands";
import type { ViewProps } from "../workflow/plan";
import { BandView } from "./BandView";
import { DragLayer } from "./DragLayer";
import {
  type Band,
  CARD_HEIGHTS,
  COLUMNS,
  cardAt,
  cardsBetween,
  HEAD_HEIGHT,
  LANE_HEAD_HEIGHT,
  neighbour,
  offsetOf,
  type Spot,
  spotOf,
  spotsDown,
  topOf,
} from "./layout";
import { SelectionBar } from "./SelectionBar";
import { reveal, useCursor } from "./useCursor";
import { useDrag } from "./useDrag";
import { useScrollAnchor } from "./useScrollAnchor";
import { useViewport } from "./useViewport";
import "./board.css";

const ICONS: Record<Column, State> = {
  waiting: "waiting",
  ready: "ready",
  in_progress: "in_progress",
  you: "blocked",
  done: "completed",
};

export interface Selecting {
  checked: string[];
  setChecked: (tasks: string[]) => void;
}

export interface BoardHandle {
  enter: () => void;
  currentBand: () => string | undefined;
}

interface Props extends ViewProps, Selecting {
  ref: Ref<BoardHandle>;
  bands: Band[];
  compose: Dispatch<SetStateAction<string | null>>;
  setOpen: (band: string, isOpen: boolean) => void;
}

/** A card, as opposed to anything else on the board. */
function taskAt({ target }: { target: EventTarget }): string | undefined {
  return target instanceof Element ? target.closest<HTMLElement>(".card")?.dataset.card : undefined;
}

export function Board({
  ref,
  plan,
  bands,
  open,
  openTask,
  checked,
  setChecked,
  compose,
  setOpen,
}: Props) {
  const scroller = useRef<HTMLElement>(null);
  const view = useViewport(scroller);
  const cursor = useCursor(scroller, bands, plan.board.next);
  const { drag, press, liftByKey, endsDrag } = useDrag({
    plan,
    bands,
    checked,
    scroller,
    dropped: cursor.goTo,
  });
  const checkedSet = useMemo(() => new Set(checked), [checked]);
  const liftedSet = useMemo(() => new Set(drag?.tasks), [drag?.tasks]);
  const contested = useContested(plan.ref);
  const enter = () => cursor.goTo(cursor.task);
  useImperativeHandle(ref, () => ({ enter, currentBand: () => cursor.visited?.band.key }));

  const toggle = (task: string) =>
    setChecked(checkedSet.has(task) ? checked.filter((id) => id !== task) : [...checked, task]);
  const extend = (to: Spot | undefined) =>
    to && setChecked([...new Set([...checked, ...cardsBetween(bands, cursor.visited ?? to, to)])]);
  const everyCard = () =>
    COLUMNS.flatMap((column) => spotsDown(bands, column)).flatMap((spot) => cardAt(spot)?.id ?? []);

  useCommands(() => {
    const focused = document.activeElement && taskAt({ target: document.activeElement });
    return [
      focused && !plan.isArchived && command("moveCard", () => liftByKey(focused)),
      focused && command("select", () => toggle(focused)),
      command("selectAll", () => setChecked(everyCard())),
      checked.length > 0 && command("clearSelection", () => setChecked([])),
    ];
  });

  const followPanel = useEffectEvent((task: string) => {
    const spot = spotOf(bands, task);
    // Keys act on the focused card, so that must not be another than the one in the panel.
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && taskAt({ target: focused })) {
      if (spot?.band.isOpen) return cursor.goTo(task);
      focused.blur();
    }
    cursor.rest(task);
    if (spot?.band.isOpen)
      reveal(scroller.current, spot.band, topOf(spot), CARD_HEIGHTS[spot.column]);
  });
  useEffect(() => {
    if (open) followPanel(open);
  }, [open]);

  const followTarget = useEffectEvent((key: string, column: Column, index: number) => {
    const band = bands.find((one) => one.key === key);
    if (band)
      reveal(
        scroller.current,
        band,
        band.cellsTop + offsetOf(band, column, index),
        LANE_HEAD_HEIGHT * 3,
      );
  });
  const keyTarget = drag?.isByKey ? drag.target : null;
  const composing = bands.find(({ hasComposer }) => hasComposer)?.key;
  useEffect(() => {
    if (keyTarget) followTarget(keyTarget.band, keyTarget.column, keyTarget.index);
  }, [keyTarget]);
  useEffect(() => {
    if (composing) followTarget(composing, "waiting", 0);
  }, [composing]);

  useIdleArrows(enter);
  useScrollAnchor(scroller, bands, plan.board, cursor.visited?.band.key);

  const onKeyDown = (event: KeyboardEvent) => {
    const heading = headingOf(event);
    if (!heading || !taskAt(event) || !cursor.spot) return;
    event.preventDefault();
    const reached = neighbour(bands, cursor.spot, heading);
    if (!reached) return;
    if (event.shiftKey) extend(reached);
    else if (open && checked.length === 0) openTask(cardAt(reached)?.id);
    cursor.goTo(reached);
  };
  const onClick = (event: MouseEvent) => {
    const task = taskAt(event);
    if (!task || endsDrag() || isMenuClick(event)) return;
    const isOnMark = event.target instanceof Element && event.target.closest(".card-mark");
    if (event.shiftKey) extend(spotOf(bands, task));
    else if (event.ctrlKey || event.metaKey || isOnMark) toggle(task);
    else openTask(task);
    cursor.goTo(task);
  };
  const onContextMenu = (event: MouseEvent) => {
    const task = taskAt(event);
    if (task)
      openMenu(event, t("task.menu"), ...taskMenu(plan, checkedSet.has(task) ? checked : [task]));
  };

  const last = bands.at(-1);
  const isDrawn = (band: Band) =>
    (band.top < view.to && band.top + band.height > view.from) ||
    band.hasComposer ||
    band === cursor.spot?.band;
  return (
    <>
      <section
        ref={scroller}
        className="board"
        aria-label={t("tab.board")}
        data-dragging={drag && !drag.isByKey && !drag.isDropped ? "" : undefined}
        onKeyDown={onKeyDown}
        onClick={onClick}
        onContextMenu={onContextMenu}
        onPointerDown={(event) => {
          const task = taskAt(event);
          if (task) press(task, event);
        }}
        onFocus={(event) => {
          const task = taskAt(event);
          // A click moves the cursor itself, once it knows whether it extends a selection from it.
          if (task && event.target.matches(":focus-visible")) cursor.rest(task);
        }}
      >
        <div className="board-row board-head" style={{ height: HEAD_HEIGHT }}>
          {COLUMNS.map((column) => (
            <h2 key={column}>
              <StateIcon state={ICONS[column]} />
              {t(`column.${column}`)}
              <span className="count">
                {bands.reduce((sum, { cells }) => sum + cells[column].length, 0)}
              </span>
            </h2>
          ))}
        </div>
        <div className="board-bands" style={{ height: last ? last.top + last.height : 0 }}>
          {bands.filter(isDrawn).map((band) => (
            <BandView
              key={band.key}
              {...{ plan, band, view, drag, compose, setOpen }}
              marks={{
                open,
                cursor: cursor.spot,
                checked: checkedSet,
                lifted: liftedSet,
                contested,
              }}
              leaveComposer={(isByKey) => {
                // The click that left it may have asked for one in another lane.
                compose((now) =>
                  isByKey || !document.activeElement?.closest(".composer") ? null : now,
                );
                if (isByKey) enter();
              }}
            />
          ))}
        </div>
      </section>
      {drag && !drag.isDropped ? (
        <DragLayer plan={plan} bands={bands} drag={drag} />
      ) : (
        checked.length > 0 && (
          <SelectionBar plan={plan} checked={checked} clear={() => setChecked([])} />
        )
      )}
    </>
  );
}
