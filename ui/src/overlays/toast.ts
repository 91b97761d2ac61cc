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
