import type { KeyboardEvent } from "react";

const DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** How much more a step sideways counts than a step in the direction asked for. */
const DRIFT_COST = 4;

export function cardElement(id: string): HTMLElement | null {
  return document.querySelector(`[data-card="${CSS.escape(id)}"]`);
}

export function focusCard(id: string) {
  cardElement(id)?.focus({ preventScroll: true });
}

/** Moves focus to the nearest card in an arrow key's direction, and returns that card's id. */
export function moveFocus(event: KeyboardEvent<HTMLElement>): string | undefined {
  const direction = DIRECTIONS[event.key];
  if (!direction) return undefined;
  event.preventDefault();
  const [x, y] = direction;
  const from = event.currentTarget.getBoundingClientRect();
  let best: { card: HTMLElement; cost: number } | undefined;
  for (const card of document.querySelectorAll<HTMLElement>("[data-card]")) {
    const to = card.getBoundingClientRect();
    const [right, down] = [to.left - from.left, to.top - from.top];
    const ahead = right * x + down * y;
    const cost = ahead + DRIFT_COST * Math.abs(right * y + down * x);
    if (ahead > 1 && (!best || cost < best.cost)) best = { card, cost };
  }
  best?.card.focus();
  return best?.card.dataset.card;
}

/** An arrow key with nothing focused enters the board, at the next task if there is one. */
export function enterBoard(event: globalThis.KeyboardEvent) {
  if (!DIRECTIONS[event.key] || event.target !== document.body) return;
  const card = document.querySelector(".card-next") ?? document.querySelector("[data-card]");
  card?.closest("button")?.focus();
  event.preventDefault();
}
