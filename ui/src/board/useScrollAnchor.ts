import { type RefObject, useLayoutEffect, useRef } from "react";
import type { Band } from "./layout";

/**
 * Holds the lane that the person is at in its place when a new `reading` of the board changes the
 * lanes above it. That is the `preferred` lane if it is in view, or else the topmost one.
 */
export function useScrollAnchor(
  scroller: RefObject<HTMLElement | null>,
  bands: Band[],
  reading: object,
  preferred: string | undefined,
) {
  const last = useRef({ bands, reading });
  // Read before the page changes: a board that gets shorter pulls its scroll position along.
  const top = last.current.reading === reading ? 0 : (scroller.current?.scrollTop ?? 0);
  useLayoutEffect(() => {
    const before = last.current.bands;
    last.current = { bands, reading };
    const node = scroller.current;
    if (!node || top === 0) return;
    const inView = before.filter(
      (band) => band.top + band.height > top && band.top < top + node.clientHeight,
    );
    const was = inView.find(({ key }) => key === preferred) ?? inView[0];
    const is = bands.find(({ key }) => key === was?.key);
    if (was && is && is.top !== was.top) node.scrollTop = top + is.top - was.top;
  });
}
