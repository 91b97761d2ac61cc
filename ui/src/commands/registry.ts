import { createContext, useContext, useEffect, useEffectEvent } from "react";
import { Signal } from "../state/signal";
import { type Command, offered, SECTIONS } from "./catalogue";
import { chordOf, isTyping } from "./keys";

/** Any other key belongs to the text field that has the focus. */
const WHILE_TYPING = ["mod+k", "mod+,", "mod+s"];

const sources = new Set<() => Command[]>();

/** Counts how often a part of the page that offers commands was drawn, perhaps with new ones. */
export const redraws = new Signal(0);

/** A view that another covers keeps its state, and offers nothing. */
export const IsCovered = createContext(false);

/** Offers commands while a component is mounted. `list` is asked only when they are wanted. */
export function useCommands(list: () => Parameters<typeof offered<Command>>[0]) {
  const isCovered = useContext(IsCovered);
  const current = useEffectEvent(() => (isCovered ? [] : list()));
  useEffect(() => {
    const source = () => offered(current());
    sources.add(source);
    return () => void sources.delete(source);
  }, []);
  useEffect(() => redraws.set(redraws.get() + 1));
}

export function currentCommands(): Command[] {
  const rank = ({ section }: Command) => SECTIONS.indexOf(section);
  return [...sources].flatMap((source) => source()).sort((a, b) => rank(a) - rank(b));
}

export function runCommandOfKey(event: KeyboardEvent) {
  const chord = chordOf(event);
  if (event.defaultPrevented || document.querySelector('[role="dialog"], [role="menu"]')) return;
  if (isTyping(event.target) && !WHILE_TYPING.includes(chord)) return;
  const found = currentCommands().find(({ keys }) => keys?.includes(chord));
  if (!found) return;
  event.preventDefault();
  // A key that is held down must not delete one task after another.
  if (!(event.repeat && found.isDangerous)) found.run();
}
