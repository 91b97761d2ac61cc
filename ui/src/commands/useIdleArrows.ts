import { useContext, useEffect, useEffectEvent } from "react";
import { headingOf } from "./keys";
import { IsCovered } from "./registry";

/** What has the focus, and no use for the arrows. */
const IDLE = "body, .workflow-body, .sidebar-row, .lane button";

/** An arrow key that nothing else wants leads into the view. */
export function useIdleArrows(enter: (event: KeyboardEvent) => void) {
  const isCovered = useContext(IsCovered);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const isIdle = event.target instanceof Element && event.target.matches(IDLE);
    if (isCovered || !isIdle || event.defaultPrevented || !headingOf(event)) return;
    event.preventDefault();
    enter(event);
  });
  useEffect(() => {
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, []);
}
