import { type KeyboardEvent, type RefObject, useLayoutEffect, useState } from "react";
import { getChangeKey } from "react-diff-view";
import { chordOf, headingOf, isTyping } from "../commands/keys";
import type { Block } from "./blocks";
import { AT_CURSOR, type Cursor, firstInView, isInView, stepFrom } from "./cursor";

/** The arrows move through the lines, gaps and headings, and Enter acts on one. */
export function useCursor(
  scroller: RefObject<HTMLElement | null>,
  blocks: Block[],
  isSplit: boolean,
  act: (block: Block, row: number) => void,
) {
  const [cursor, setCursor] = useState<(Cursor & { isByKey?: boolean }) | null>(null);
  const [wasSplit, setWasSplit] = useState(isSplit);
  if (wasSplit !== isSplit) {
    // The two views order a block's lines differently.
    setWasSplit(isSplit);
    setCursor(cursor && { key: cursor.key, row: 0 });
  }
  const index = blocks.findIndex(({ key }) => key === cursor?.key);
  const block = blocks[index];

  useLayoutEffect(() => {
    if (cursor?.isByKey)
      scroller.current?.querySelector(AT_CURSOR)?.scrollIntoView({ block: "nearest" });
  }, [cursor, scroller]);

  const seen = () => {
    const view = scroller.current;
    return view && isInView(view, view.querySelector(AT_CURSOR)) ? cursor : null;
  };
  const first = (): Cursor | null => {
    const stop = scroller.current && firstInView(scroller.current);
    const found = blocks[Number(stop?.closest<HTMLElement>("[data-block]")?.dataset.block)];
    if (!found) return blocks[0] ? { key: blocks[0].key, row: 0 } : null;
    const keys = found.kind === "lines" ? found.lines.map(getChangeKey) : [];
    return { key: found.key, row: Math.max(0, keys.indexOf(stop?.dataset.changeKey ?? "")) };
  };

  const onKey = (event: KeyboardEvent) => {
    if (isTyping(event.target) || event.defaultPrevented) return;
    if (event.target instanceof Element && event.target.matches("pre")) return;
    const [heading, from] = [headingOf(event), seen()];
    if (heading === "up" || heading === "down") {
      event.preventDefault();
      const next = from ? stepFrom(blocks, from, heading === "up" ? -1 : 1) : first();
      setCursor(next && { ...next, isByKey: true });
      scroller.current?.focus();
    } else if (chordOf(event) === "enter" && event.target === scroller.current && block && cursor) {
      event.preventDefault();
      act(block, cursor.row);
    }
  };

  return { cursor: block && cursor && { block, index, row: cursor.row }, setCursor, onKey };
}
