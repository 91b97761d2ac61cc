import { useQuery } from "@tanstack/react-query";
import {
  type PointerEvent as ReactPointerEvent,
  type RefObject,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from "react";
import { backend } from "../backend";
import { planKey } from "../backend/queries";
import { chordOf, headingOf, isMenuClick } from "../commands/keys";
import { explain } from "../i18n/explain";
import { Signal } from "../state/signal";
import type { Plan } from "../workflow/plan";
import { isSameCell, moveOf, stepped, type Target, targetAt, targetOf } from "./drop";
import { type Band, HEAD_HEIGHT, spotOf } from "./layout";

/** A press that moves less than this is a click. */
const SLOP = 5;
const EDGE = 48;
const SCROLL_STEP_MS = 16;

interface Held {
  /** The one that was picked up, and all that travel with it. */
  task: string;
  tasks: string[];
  home: Target;
  target: Target | null;
  isByKey: boolean;
  isDropped?: boolean;
}

export interface Drag extends Held {
  /** Whether a drop here would change anything, and why the core would refuse it. */
  isMove: boolean;
  isReorder: boolean;
  refusal: string | undefined;
}

/** It changes with every move of the pointer, so only the card under the pointer follows it. */
export const pointer = new Signal({ x: 0, y: 0 });

interface Options {
  plan: Plan;
  bands: Band[];
  checked: string[];
  scroller: RefObject<HTMLElement | null>;
  dropped: (task: string) => void;
}

export function useDrag({ plan, bands, checked, scroller, dropped }: Options) {
  const [held, setHeld] = useState<Held | null>(null);
  const press = useRef<{ task: string; x: number; y: number } | null>(null);
  const swallowsClick = useRef(false);

  // An agent may move the card while it is held.
  const homeNow = held && spotOf(bands, held.task);
  const home = homeNow ? targetOf(homeNow) : held?.home;
  const moveTo = (target: Target | null | undefined) => {
    if (!held || !home || !target) return null;
    // Putting it back where it was picked up must not take back that agent's move.
    const isPutBack = isSameCell(target, held.home) && !isSameCell(target, home);
    return isPutBack ? null : moveOf(bands, held.tasks, home, target);
  };
  const move = held?.isDropped ? null : moveTo(held?.target);
  const verdict = useQuery({
    queryKey: [...planKey(plan.ref), "move", move],
    queryFn: () => move && backend.checkMove(plan.ref, move).then(() => null, explain),
    gcTime: 0,
  });

  const lift = (task: string, isByKey: boolean) => {
    const spot = spotOf(bands, task);
    if (!spot || plan.isArchived) return;
    const home = targetOf(spot);
    setHeld({
      task,
      tasks: checked.includes(task) ? checked : [task],
      home,
      target: home,
      isByKey,
    });
  };
  const drop = async (target: Target | null) => {
    const cards = moveTo(target);
    if (!held || !cards) return setHeld(null);
    setHeld({ ...held, target: null, isDropped: true });
    await plan.attempt({ kind: "move", cards });
    setHeld((now) => (now?.isDropped ? null : now));
    dropped(held.task);
  };

  const underPointer = () => {
    const [view, sheet] = [scroller.current, scroller.current?.querySelector(".board-bands")].map(
      (node) => node?.getBoundingClientRect(),
    );
    const { x, y } = pointer.get();
    const isInside = view && x >= view.left && x <= view.right && y >= view.top - HEAD_HEIGHT;
    const isCovered = document.elementFromPoint(x, y)?.closest(".task-panel");
    return isInside && sheet && !isCovered
      ? targetAt(
          bands,
          (x - sheet.left) / sheet.width,
          Math.max(y, view.top + HEAD_HEIGHT) - sheet.top,
        )
      : null;
  };
  const aim = () => {
    const target = underPointer();
    setHeld((now) =>
      !now || JSON.stringify(now.target) === JSON.stringify(target) ? now : { ...now, target },
    );
  };
  const isFollowing = held !== null && !held.isByKey && !held.isDropped;

  const onPointer = useEffectEvent((event: PointerEvent) => {
    const { clientX: x, clientY: y, type } = event;
    const pressed = press.current;
    if (type === "pointerdown" && held?.isByKey) setHeld(null);
    if (!pressed || type === "pointerdown") return;
    pointer.set({ x, y });
    if (type !== "pointermove") {
      press.current = null;
      swallowsClick.current = isFollowing;
      setTimeout(() => {
        swallowsClick.current = false;
      });
      if (isFollowing) void drop(type === "pointerup" ? underPointer() : null);
    } else if (isFollowing) aim();
    else if (Math.hypot(x - pressed.x, y - pressed.y) > SLOP) lift(pressed.task, false);
  });

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (!held || held.isDropped || !home) return;
    const [chord, heading] = [chordOf(event), headingOf(event)];
    event.preventDefault();
    event.stopPropagation();
    if (chord === "escape" || chord === "tab") {
      press.current = null;
      setHeld(null);
    } else if (held.isByKey && heading) {
      setHeld({
        ...held,
        target: stepped(bands, home, held.target ?? home, heading, event.shiftKey),
      });
    } else if (
      held.isByKey &&
      ["enter", " ", "m"].includes(chord) &&
      !event.repeat &&
      !verdict.data
    ) {
      void drop(held.target);
    }
  });

  const scrollNearEdge = useEffectEvent(() => {
    const view = scroller.current?.getBoundingClientRect();
    if (!view) return;
    const { y } = pointer.get();
    const push =
      Math.max(0, y - (view.bottom - EDGE)) - Math.max(0, view.top + HEAD_HEIGHT + EDGE / 2 - y);
    if (push !== 0) scroller.current?.scrollBy(0, push / 3);
    aim();
  });

  useEffect(() => {
    const stop = new AbortController();
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"] as const)
      window.addEventListener(type, onPointer, { signal: stop.signal });
    window.addEventListener("keydown", onKey, { capture: true, signal: stop.signal });
    return () => stop.abort();
  }, []);
  useEffect(() => {
    if (!isFollowing) return;
    const timer = setInterval(scrollNearEdge, SCROLL_STEP_MS);
    return () => clearInterval(timer);
  }, [isFollowing]);

  const isReorder = Boolean(move && !move.column && !move.lane);
  const drag: Drag | null = held && {
    ...held,
    isMove: move !== null,
    isReorder,
    refusal: verdict.data ?? undefined,
  };
  return {
    drag,
    liftByKey: (task: string) => lift(task, true),
    press: (task: string, event: ReactPointerEvent) => {
      if (event.button === 0 && !isMenuClick(event) && event.pointerType !== "touch")
        press.current = { task, x: event.clientX, y: event.clientY };
    },
    /** Whether a click is only the end of a drag. */
    endsDrag: () => swallowsClick.current,
  };
}
