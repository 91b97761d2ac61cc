// What the page and the layout worker say to each other.

export const NODE = { width: 168, height: 64 };
export const GAP = { along: 48, across: 20 };
/** Room inside a group's box. Its name stands at the top. */
export const PADDING = { side: 12, top: 32 };

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

/** All that a layout depends on. It holds no status, so a change of status moves nothing. */
export interface Structure {
  nodes: { id: string; box: string | null }[];
  edges: { id: string; from: string; to: string }[];
}

export interface Layout {
  /** A quick arrangement, to look at while the real one is worked out. */
  isDraft: boolean;
  nodes: Map<string, Point>;
  boxes: Map<string, Rect>;
  /** The points that an edge passes between its ends. One that returns to a new row has only one. */
  bends: Map<string, Point[]>;
  bounds: Rect;
}

export function boundsOf(rects: Rect[]): Rect {
  const edge = (pick: typeof Math.min, side: (rect: Rect) => number) =>
    rects.reduce((most, rect) => pick(most, side(rect)), rects[0] ? side(rects[0]) : 0);
  const [x, y] = [edge(Math.min, (rect) => rect.x), edge(Math.min, (rect) => rect.y)];
  const [right, bottom] = [
    edge(Math.max, (rect) => rect.x + rect.width),
    edge(Math.max, (rect) => rect.y + rect.height),
  ];
  return { x, y, width: right - x, height: bottom - y };
}

export const centreOf = ({ x, y }: Point): Point => ({
  x: x + NODE.width / 2,
  y: y + NODE.height / 2,
});
