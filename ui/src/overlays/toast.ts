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

/** For typed text that one key or click has thrown away. */
export function offerBack(run: () => unknown) {
  toast({
    text: t("edit.dropped"),
    action: {
      label: t("command.undo"),
      run: () => {
        currentToast.set(null);
        run();
      },
    },
  });
}
