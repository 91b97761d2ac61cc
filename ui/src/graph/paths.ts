import { centreOf, type Layout, NODE, type Point } from "./layout/shapes";

const ARROW = 4;
/** How far an edge that runs backwards swings out before it turns. */
const LOOP = 22;
const CORNER = 10;

export interface Path {
  d: string;
  /** The arrowhead alone. */
  head: string;
  middle: Point;
}

/** A curve from the right side of one node to the left side of another, with its arrowhead. */
export function pathOf(
  layout: Layout,
  edge: { id: string; from: string; to: string },
): Path | undefined {
  const [from, to] = [edge.from, edge.to].map((id) => layout.nodes.get(id));
  if (!from || !to) return undefined;
  const start = { x: from.x + NODE.width, y: centreOf(from).y };
  const end = { x: to.x - 1, y: centreOf(to).y };
  const head = `M${end.x - ARROW},${end.y - ARROW}l${ARROW},${ARROW}l${-ARROW},${ARROW}`;
  const bends = layout.bends.get(edge.id) ?? [];

  if (end.x <= start.x) {
    const y = (bends.length === 1 && bends[0]?.y) || Math.max(start.y, end.y) + NODE.height * 0.75;
    const turn = (x: number, from: number, to: number, out: number) => {
      const bend = Math.sign(to - from) * Math.min(CORNER, Math.abs(to - from) / 2);
      const edge = x + out * LOOP;
      return `H${edge - out * CORNER}Q${edge},${from} ${edge},${from + bend}V${to - bend}Q${edge},${to} ${edge - out * CORNER},${to}`;
    };
    const d = `M${start.x},${start.y}${turn(start.x, start.y, y, 1)}${turn(end.x, y, end.y, -1)}H${end.x}`;
    return { d: d + head, head, middle: { x: (start.x + end.x) / 2, y } };
  }

  const points = [start, ...levelStretches(bends, layout, start, end), end];
  let d = `M${start.x},${start.y}`;
  points.reduce((last, { x, y }) => {
    const between = (last.x + x) / 2;
    d += y === last.y ? `H${x}` : `C${between},${last.y} ${between},${y} ${x},${y}`;
    return { x, y };
  });
  const [left = start, right = end] = points.slice(Math.floor((points.length - 2) / 2));
  return { d: d + head, head, middle: { x: (left.x + right.x) / 2, y: (left.y + right.y) / 2 } };
}

const columnsOf = new WeakMap<Layout, Set<number>>();

/** An edge runs level past each column of nodes, and changes height only in the gaps between. */
function levelStretches(bends: Point[], layout: Layout, start: Point, end: Point): Point[] {
  const columns =
    columnsOf.get(layout) ??
    new Set([...layout.nodes.values()].map((node) => Math.round(centreOf(node).x)));
  columnsOf.set(layout, columns);
  return bends
    .filter(
      ({ x }) =>
        columns.has(Math.round(x)) && x - NODE.width / 2 > start.x && x + NODE.width / 2 < end.x,
    )
    .flatMap(({ x, y }) => [
      { x: x - NODE.width / 2, y },
      { x: x + NODE.width / 2, y },
    ]);
}
