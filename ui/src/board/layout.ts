// Where everything on the board lies. Cards have fixed heights, so this is plain arithmetic and
// only what is in view needs drawing.
import { t } from "i18next";
import type { Card, Column, Lane } from "../backend";
import type { Heading } from "../commands/keys";

export const COLUMNS: Column[] = ["waiting", "ready", "in_progress", "you", "done"];

export const HEAD_HEIGHT = 36;
export const LANE_HEAD_HEIGHT = 32;
export const GAP = 4;
const LANE_FOOT = 8;
const EMPTY_CELL_HEIGHT = 40;
const COMPOSER_HEIGHT = 56;

export const CARD_HEIGHTS: Record<Column, number> = {
  waiting: 112,
  ready: 92,
  in_progress: 112,
  you: 112,
  done: 72,
};

/** One lane, or the whole board when lanes are off. */
export interface Band {
  key: string;
  lane: Lane | null;
  isOpen: boolean;
  cells: Record<Column, Card[]>;
  hasComposer: boolean;
  /** From the foot of the column headings. */
  top: number;
  cellsTop: number;
  cellsHeight: number;
  height: number;
}

/** A card's place, or a gap between cards. */
export interface Spot {
  band: Band;
  column: Column;
  index: number;
}

export const keyOfLane = (lane: Lane | null) => (lane ? (lane.group ?? "none") : "all");

export const nameOfLane = (lane: Lane) => lane.name ?? t("board.noGroup");

interface Options {
  /** Null when lanes are off. */
  lanes: Lane[] | null;
  isOpen: (lane: Lane) => boolean;
  hidesEmptyLanes: boolean;
  /** The key of the band in which a task is being added. */
  composing: string | null;
}

export function layOut(
  cards: Card[],
  { lanes, isOpen, hidesEmptyLanes, composing }: Options,
): Band[] {
  const emptyCells = (): Band["cells"] => ({
    waiting: [],
    ready: [],
    in_progress: [],
    you: [],
    done: [],
  });
  const sorted = new Map(
    (lanes ?? [null]).map((lane) => [lane?.group ?? null, { lane, cells: emptyCells() }]),
  );
  for (const card of cards) sorted.get(lanes ? card.group : null)?.cells[card.column].push(card);

  const bands: Band[] = [];
  let top = 0;
  for (const { lane, cells } of sorted.values()) {
    const key = keyOfLane(lane);
    const hasComposer = key === composing;
    if (hidesEmptyLanes && !hasComposer && COLUMNS.every((column) => cells[column].length === 0))
      continue;
    const open = !lane || hasComposer || isOpen(lane);
    const ends = COLUMNS.map((column) => offsetOf({ hasComposer }, column, cells[column].length));
    const cellsHeight = open ? Math.max(EMPTY_CELL_HEIGHT, ...ends) : 0;
    const head = lane ? LANE_HEAD_HEIGHT : 0;
    const height = head + (open ? cellsHeight + LANE_FOOT : 0);
    bands.push({
      key,
      lane,
      isOpen: open,
      cells,
      hasComposer,
      top,
      cellsTop: top + head,
      cellsHeight,
      height,
    });
    top += height;
  }
  return bands;
}

/** From the top of its cell. */
export function offsetOf(band: Pick<Band, "hasComposer">, column: Column, index: number): number {
  const composer = band.hasComposer && column === "ready" ? COMPOSER_HEIGHT : 0;
  return GAP + composer + index * (CARD_HEIGHTS[column] + GAP);
}

export function topOf({ band, column, index }: Spot): number {
  return band.cellsTop + offsetOf(band, column, index);
}

/** The place of the card at height `y`, in cards and with its fraction. */
export function indexAt(band: Band, column: Column, y: number): number {
  return (y - topOf({ band, column, index: 0 })) / (CARD_HEIGHTS[column] + GAP);
}

export function cardAt({ band, column, index }: Spot): Card | undefined {
  return band.cells[column][index];
}

export function spotOf(bands: Band[], task: string | null | undefined): Spot | undefined {
  for (const band of task ? bands : []) {
    for (const column of COLUMNS) {
      const index = band.cells[column].findIndex(({ id }) => id === task);
      if (index >= 0) return { band, column, index };
    }
  }
  return undefined;
}

/** The cards of one column that are not folded away, top to bottom. */
export function spotsDown(bands: Band[], column: Column): Spot[] {
  return bands.flatMap((band) =>
    band.isOpen ? band.cells[column].map((_, index) => ({ band, column, index })) : [],
  );
}

/** The next card up or down, or the nearest one in the next column that has any. */
export function neighbour(bands: Band[], from: Spot, heading: Heading): Spot | undefined {
  const y = topOf(from);
  if (heading === "up") return spotsDown(bands, from.column).findLast((spot) => topOf(spot) < y);
  if (heading === "down") return spotsDown(bands, from.column).find((spot) => topOf(spot) > y);
  const at = COLUMNS.indexOf(from.column);
  const ahead = heading === "right" ? COLUMNS.slice(at + 1) : COLUMNS.slice(0, at).reverse();
  const nearest = (among: Band[]) => {
    const spots = ahead.map((column) => spotsDown(among, column)).find(({ length }) => length > 0);
    return spots?.reduce((best, spot) =>
      Math.abs(topOf(spot) - y) < Math.abs(topOf(best) - y) ? spot : best,
    );
  };
  return nearest([from.band]) ?? nearest(bands);
}

/** Every card in the rectangle that two cards span. */
export function cardsBetween(bands: Band[], one: Spot, other: Spot): string[] {
  const span = (measure: (spot: Spot) => number) =>
    [measure(one), measure(other)].sort((a, b) => a - b);
  const [left = 0, right = 0] = span(({ column }) => COLUMNS.indexOf(column));
  const [top = 0, bottom = 0] = span(topOf);
  return COLUMNS.slice(left, right + 1)
    .flatMap((column) => spotsDown(bands, column))
    .filter((spot) => topOf(spot) + CARD_HEIGHTS[spot.column] > top && topOf(spot) <= bottom)
    .flatMap((spot) => cardAt(spot)?.id ?? []);
}
