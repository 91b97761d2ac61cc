import { type RefObject, useLayoutEffect, useState } from "react";
import { flushSync } from "react-dom";

/** The stretch that is drawn moves in steps, and reaches at least this far past the view. */
const STEP = 160;

/** The heights between which a scroller's content is worth drawing. */
export function useViewport(scroller: RefObject<HTMLElement | null>) {
  const [top, setTop] = useState(0);
  const [height, setHeight] = useState(window.innerHeight);
  useLayoutEffect(() => {
    const stop = new AbortController();
    const node = scroller.current;
    // At once, or a fast scroll would show a blank frame.
    const follow = () => flushSync(() => setTop(Math.round((node?.scrollTop ?? 0) / STEP) * STEP));
    node?.addEventListener("scroll", follow, { passive: true, signal: stop.signal });
    window.addEventListener("resize", () => setHeight(window.innerHeight), { signal: stop.signal });
    return () => stop.abort();
  }, [scroller]);
  return { from: top - STEP, to: top + height };
}
