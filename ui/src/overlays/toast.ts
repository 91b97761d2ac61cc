import { t } from "i18next";
import { Signal } from "../state/signal";

export interface Toast {
  text: string;
  detail?: string;
  isError?: boolean;
  action?: { label: string; run: () => unknown };
}

export const currentToast = new Signal<Toast | null>(null);

export function toast(next: Toast) {
  currentToast.set(next);
}

/** For what is taken back by other means than the history. */
export function toastWithUndo(text: string, undo: () => unknown) {
  const run = () => {
    currentToast.set(null);
    undo();
  };
  toast({ text, action: { label: t("command.undo"), run } });
}

/** For typed text that one key or click has thrown away. */
export function offerBack(run: () => unknown) {
  toastWithUndo(t("edit.dropped"), run);
}
