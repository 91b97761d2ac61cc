// A plan that is mostly one chain lays out as a strip far wider than any window. It is cut into
// rows, as a line of text is.
import type { Block, Placement } from "./blocks";
import { boundsOf, GAP, PADDING, type Rect, type Structure } from "./shapes";

/** Widths over heights: of a layout that is worth cutting, and of what is made of it. */
const TOO_LONG = 8;
const SHAPE = 1.7;
const SHORTEST_ROW = 1100;
const ROW_GAP = 56;
const MOST_CUT_EDGES = 3;

/** Where a new row may start: between neighbouring columns, through no box and few edges. */
function cutsOf(rects: Map<string, Rect>, blocks: Block[], edges: Structure["edges"]): number[] {
  const columns = [...new Set([...rects.values()].map(({ x }) => x))].sort((a, b) => a - b);
  const indexOf = new Map(columns.map((x, index) => [x, index]));
  const columnOf = (id: string) => indexOf.get(rects.get(id)?.x ?? 0) ?? 0;
  const crossings = columns.map(() => 0);
  const cross = (from: number, to: number, weight: number) => {
    for (let at = from + 1; at <= to; at++) crossings[at] = (crossings[at] ?? 0) + weight;
  };
  for (const { from, to } of edges) {
    const [start, end] = [columnOf(from), columnOf(to)];
    cross(
      Math.min(start, end),
      Math.max(start, end),
      end === start + 1 ? 1 : Number.POSITIVE_INFINITY,
    );
  }
  const firstOfBox = new Map<string, number>();
  for (const { id, box, width } of blocks) {
    const [own, right] = [columnOf(id), (rects.get(id)?.x ?? 0) + width];
    const first = box === null ? own : (firstOfBox.get(box) ?? own);
    if (box !== null) firstOfBox.set(box, first);
    cross(
      Math.min(first, own),
      Math.max(
        first,
        columns.findLastIndex((x) => x < right),
      ),
      Number.POSITIVE_INFINITY,
    );
  }
  return columns.filter((_, at) => at > 0 && (crossings[at] ?? 0) <= MOST_CUT_EDGES);
}

export function wrap(blocks: Block[], edges: Structure["edges"], placement: Placement): Placement {
  const rects = new Map(
    blocks.map(({ id, width, height }) => [
      id,
      { x: 0, y: 0, ...placement.corners.get(id), width, height },
    ]),
  );
  const whole = boundsOf([...rects.values()]);
  const head = blocks.some(({ box }) => box !== null) ? PADDING.top + PADDING.side : 0;
  const pitch = whole.height + head + ROW_GAP;
  if (whole.width < Math.max(TOO_LONG * pitch, 1.5 * SHORTEST_ROW)) return placement;

  const length = Math.max(SHORTEST_ROW, Math.sqrt(whole.width * pitch * SHAPE));
  const starts = [whole.x];
  for (const cut of cutsOf(rects, blocks, edges)) {
    if (cut - (starts.at(-1) ?? 0) >= length - GAP.along) starts.push(cut);
  }
  const rowOf = (id: string) => starts.findLastIndex((start) => start <= (rects.get(id)?.x ?? 0));
  const moved =
    (row: number) =>
    ({ x, y }: { x: number; y: number }) => ({ x: x - (starts[row] ?? 0), y: y + row * pitch });
  const bendsOf = ({ id, from, to }: Structure["edges"][number]) => {
    const row = rowOf(to);
    if (row === rowOf(from)) return (placement.bends.get(id) ?? []).map(moved(row));
    return [{ x: 0, y: whole.y + row * pitch - (head && PADDING.top) - ROW_GAP / 2 }];
  };
  return {
    corners: new Map([...rects].map(([id, rect]) => [id, moved(rowOf(id))(rect)])),
    bends: new Map(edges.map((edge) => [edge.id, bendsOf(edge)])),
  };
}
