// Nodes with no links are packed into one block for each box. In a layered layout they would
// otherwise stand in a single endless column.
import {
  boundsOf,
  GAP,
  type Layout,
  NODE,
  PADDING,
  type Point,
  type Rect,
  type Structure,
} from "./shapes";

export interface Block {
  id: string;
  box: string | null;
  members: string[];
  columns: number;
  width: number;
  height: number;
}

export interface Placement {
  /** The top left corner of each block. */
  corners: Map<string, Point>;
  bends: Map<string, Point[]>;
}

const PITCH = { x: NODE.width + GAP.across, y: NODE.height + GAP.across };
/** Nodes are wide, so a block of this many times more rows than columns is as wide as a window. */
const ROWS_PER_COLUMN = 1.6;

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V) {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

function block(members: string[], box: string | null): Block {
  const columns = Math.max(1, Math.round(Math.sqrt(members.length / ROWS_PER_COLUMN)));
  const rows = Math.ceil(members.length / columns);
  return {
    id: members[0] ?? "",
    box,
    members,
    columns,
    width: columns * PITCH.x - GAP.across,
    height: rows * PITCH.y - GAP.across,
  };
}

export function blocksOf({ nodes, edges }: Structure): Block[] {
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const loose = new Map<string | null, string[]>();
  const blocks: Block[] = [];
  for (const { id, box } of nodes) {
    if (linked.has(id)) blocks.push(block([id], box));
    else append(loose, box, id);
  }
  return [...blocks, ...[...loose].map(([box, members]) => block(members, box))];
}

export function unpack(blocks: Block[], { corners, bends }: Placement, isDraft: boolean): Layout {
  const nodes = new Map<string, Point>();
  const contents = new Map<string | null, Rect[]>();
  for (const { id, box, members, columns, width, height } of blocks) {
    const { x, y } = corners.get(id) ?? { x: 0, y: 0 };
    members.forEach((member, at) => {
      nodes.set(member, {
        x: x + (at % columns) * PITCH.x,
        y: y + Math.floor(at / columns) * PITCH.y,
      });
    });
    append(contents, box, { x, y, width, height });
  }
  const boxes = new Map<string, Rect>();
  for (const [box, rects] of contents) {
    if (box === null) continue;
    const { x, y, width, height } = boundsOf(rects);
    const { side, top } = PADDING;
    boxes.set(box, {
      x: x - side,
      y: y - top,
      width: width + 2 * side,
      height: height + top + side,
    });
  }
  return {
    isDraft,
    nodes,
    boxes,
    bends,
    bounds: boundsOf([...boxes.values(), ...(contents.get(null) ?? [])]),
  };
}
