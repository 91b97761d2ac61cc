import type { Heading } from "../commands/keys";
import { centreOf, type Layout, type Point } from "./layout/shapes";

const DIRECTIONS: Record<Heading, [number, number]> = {
  left: [-1, 0],
  right: [1, 0],
  up: [0, -1],
  down: [0, 1],
};
/** How much more a step sideways counts than a step in the direction asked for. */
const DRIFT_COST = 3;

/** `cost` may weigh directions differently, and rules a node out with Infinity. */
export function nearest(
  layout: Layout,
  to: Point,
  accepts: (id: string) => boolean,
  cost: (right: number, down: number) => number = Math.hypot,
): string | undefined {
  let best = { id: undefined as string | undefined, cost: Number.POSITIVE_INFINITY };
  for (const [id, corner] of layout.nodes) {
    const { x, y } = centreOf(corner);
    const own = cost(x - to.x, y - to.y);
    if (own < best.cost && accepts(id)) best = { id, cost: own };
  }
  return best.id;
}

/** The node that an arrow key leads to. */
export function step(layout: Layout, from: string | null, heading: Heading): string | undefined {
  const corner = layout.nodes.get(from ?? "");
  const [x, y] = DIRECTIONS[heading];
  const cost = (right: number, down: number) => {
    const ahead = right * x + down * y;
    return ahead > 1
      ? ahead + DRIFT_COST * Math.abs(right * y + down * x)
      : Number.POSITIVE_INFINITY;
  };
  return corner && nearest(layout, centreOf(corner), () => true, cost);
}
