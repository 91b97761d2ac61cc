import { createContext, type ReactNode, useContext } from "react";
import { createPortal } from "react-dom";

export const ToolbarSlot = createContext<HTMLElement | null>(null);

/** Puts a view's own tools beside the tabs. */
export function Toolbar({ children }: { children: ReactNode }) {
  const slot = useContext(ToolbarSlot);
  return slot && createPortal(children, slot);
}
