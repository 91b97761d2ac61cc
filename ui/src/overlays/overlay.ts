import { createElement, Fragment, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Signal } from "../state/signal";

/** The one dialog, picker or menu that is open. */
export const overlay = new Signal<ReactNode>(null);

let opener: Element | null = null;
let opened = 0;

export function openOverlay(node: ReactNode) {
  if (!overlay.get()) opener = document.activeElement;
  overlay.set(createElement(Fragment, { key: opened++ }, node));
}

/** The focus is back where it was on return, so that what follows may move it on. */
export function closeOverlay() {
  flushSync(() => overlay.set(null));
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}
