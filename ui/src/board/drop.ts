// Turns where cards are held into the move that the core is asked about.
import type { CardMove, Column } from "../backend";
import type { Heading } from "../commands/keys";
import { type Band, COLUMNS, indexAt, type Spot } from "./layout";

/** A cell, and a gap in it. It names its band, since the board may be laid out anew meanwhile. */
export interface Target {
  band: string;
  column: Column;
  index: number;
}

export const targetOf = ({ band, column, index }: Spot): Target => ({
  band: band.key,
  column,
  index,
});

export const isSameCell = (one: Target, other: Target) =>
  one.band === other.band && one.column === other.column;

/** `x` is a fraction of the board's width, and `y` is measured like a band's top. */
export function targetAt(bands: Band[], x: number, y: number): Target | null {
  const column = COLUMNS[Math.floor(x * COLUMNS.length)];
  const band = bands.findLast(({ top }) => top <= y) ?? bands[0];
  if (!band || !column) return null;
  const index = Math.min(
    Math.max(Math.round(indexAt(band, column, y)), 0),
    band.cells[column].length,
  );
  return { band: band.key, column, index };
}

/** Within its own cell a card steps past one other at a time, unless it `leaps` to the next lane. */
export function stepped(
  bands: Band[],
  home: Target,
  now: Target,
  heading: Heading,
  leaps: boolean,
): Target {
  const step = heading === "down" || heading === "right" ? 1 : -1;
  const arrive = (cell: Target) => (isSameCell(cell, home) ? home : { ...cell, index: 0 });
  if (heading === "left" || heading === "right") {
    const column = COLUMNS[COLUMNS.indexOf(now.column) + step];
    return column ? arrive({ ...now, column }) : now;
  }
  const at = bands.findIndex(({ key }) => key === now.band);
  if (isSameCell(home, now) && !leaps) {
    // The gaps above and below the card itself are one place.
    const index = now.index + step === home.index + 1 ? now.index + 2 * step : now.index + step;
    if (index >= 0 && index <= (bands[at]?.cells[now.column].length ?? 0)) return { ...now, index };
  }
  const band = bands[at + step];
  return band ? arrive({ ...now, band: band.key }) : now;
}

/** Null where a drop would change nothing. */
export function moveOf(
  bands: Band[],
  tasks: string[],
  home: Target,
  target: Target,
): CardMove | null {
  const band = bands.find(({ key }) => key === target.band);
  if (!band) return null;
  const move: CardMove = { tasks, column: null, lane: null, above: null, below: null };
  if (!isSameCell(home, target)) {
    const column = home.column === target.column ? null : target.column;
    return {
      ...move,
      column,
      lane: home.band === target.band ? null : { group: band.lane?.group ?? null },
    };
  }
  const isWhereItWas = target.index === home.index || target.index === home.index + 1;
  if (isWhereItWas || !band.isOpen) return null;
  const [cards, moving] = [band.cells[target.column], new Set(tasks)];
  const above = cards.slice(0, target.index).findLast(({ id }) => !moving.has(id));
  const below = cards.slice(target.index).find(({ id }) => !moving.has(id));
  return { ...move, above: above?.id ?? null, below: below?.id ?? null };
}
