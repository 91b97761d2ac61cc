import { type RefObject, useLayoutEffect, useRef, useState } from "react";
import type { Column } from "../backend";
import {
  type Band,
  CARD_HEIGHTS,
  COLUMNS,
  cardAt,
  GAP,
  HEAD_HEIGHT,
  LANE_HEAD_HEIGHT,
  type Spot,
  spotOf,
  spotsDown,
  topOf,
} from "./layout";

/** Scrolls no further than it takes to show a stretch of the board. */
export function reveal(scroller: HTMLElement | null, band: Band, top: number, height: number) {
  if (!scroller) return;
  const highest = top - (band.lane ? LANE_HEAD_HEIGHT : 0) - GAP;
  const lowest = top + height + HEAD_HEIGHT + 2 * GAP - scroller.clientHeight;
  scroller.scrollTop = Math.min(Math.max(scroller.scrollTop, lowest), highest);
}

/** The one card that Tab reaches and the arrows start from. It is drawn even out of view. */
export function useCursor(
  scroller: RefObject<HTMLElement | null>,
  bands: Band[],
  next: string | null,
) {
  const [wanted, setWanted] = useState<{ task?: string; takesFocus?: boolean }>({});
  const shown = (task: string | null | undefined) => {
    const spot = spotOf(bands, task);
    return spot?.band.isOpen ? spot : undefined;
  };
  const first = () => COLUMNS.map((column) => spotsDown(bands, column)[0]).find(Boolean);
  const own = shown(wanted.task);
  // When its card goes, the cursor stays about where it was.
  const lastPlace = useRef<{ column: Column; top: number } | null>(null);
  if (own) lastPlace.current = { column: own.column, top: topOf(own) };
  const heir = () => {
    const place = lastPlace.current;
    const spots = place ? spotsDown(bands, place.column) : [];
    return spots.find((spot) => topOf(spot) >= (place?.top ?? 0)) ?? spots.at(-1);
  };
  const spot = own ?? heir() ?? shown(next) ?? first();
  const task = spot && cardAt(spot)?.id;

  // A card that changes column is drawn anew, and must keep the focus.
  const hadFocus = document.activeElement?.closest<HTMLElement>(".card")?.dataset.card;
  useLayoutEffect(() => {
    const lostFocus = hadFocus === task && document.activeElement === document.body;
    if (!wanted.takesFocus && !lostFocus) return;
    scroller.current
      ?.querySelector<HTMLElement>(".card[tabindex='0']")
      ?.focus({ preventScroll: true });
    if (!wanted.takesFocus) return;
    if (spot) reveal(scroller.current, spot.band, topOf(spot), CARD_HEIGHTS[spot.column]);
    setWanted({ task });
  });

  return {
    spot,
    task,
    /** Where the person has been, as opposed to where they would start. */
    visited: own,
    rest: (task: string) => setWanted((now) => (now.task === task ? now : { task })),
    goTo: (to: Spot | string | undefined) =>
      setWanted({ task: typeof to === "object" ? cardAt(to)?.id : to, takesFocus: true }),
  };
}
