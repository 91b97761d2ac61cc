// Joins a scene, its layout and what is to stand out into the nodes and edges that are drawn.
import { type Edge, type Node, Position } from "@xyflow/react";
import type { Card } from "../backend";
import type { RefusedCycle } from "../task/link";
import { type Layout, NODE } from "./layout/shapes";
import { type Path, pathOf } from "./paths";
import { type Bundle, edgeId, removableLink, type Scene } from "./scene";

/** `near` is waited for or freed by the selected task, and `dim` is neither. */
type Tone = "plain" | "near" | "dim" | "cycle";

type Marks = { tone: Tone; isCritical: boolean; isCursor: boolean };

export type TaskNode = Node<Marks & { card: Card; isNext: boolean; hasConflict: boolean }, "task">;
export type FoldedNode = Node<Marks & { bundle: Bundle }, "folded">;
export type BoxNode = Node<{ bundle: Bundle }, "box">;
export type GraphNode = TaskNode | FoldedNode | BoxNode;

export type LinkEdge = Edge<
  Marks & {
    path: Path;
    isDashed: boolean;
    isRemovable: boolean;
    isSuggested?: boolean;
    isInferred?: boolean;
  },
  "link"
>;

interface Emphasis {
  cursor: string | null;
  pickedEdge: string | null;
  near: string[] | null;
  critical: string[];
  next: string | null;
  contested: ReadonlySet<string>;
  cycle: RefusedCycle | null;
}

const HANDLES = [
  { type: "target", position: Position.Left, x: 0, y: NODE.height / 2, width: 1, height: 1 },
  {
    type: "source",
    position: Position.Right,
    x: NODE.width,
    y: NODE.height / 2,
    width: 1,
    height: 1,
  },
] as const;

export function elementsOf(scene: Scene, layout: Layout, emphasis: Emphasis) {
  const { cursor, cycle, next, contested } = emphasis;
  const nodesFor = (tasks: string[]) =>
    new Set(tasks.flatMap((task) => scene.nodeOf.get(task) ?? []));
  const [critical, cyclic] = [nodesFor(emphasis.critical), nodesFor(cycle?.tasks ?? [])];
  const near = emphasis.near && nodesFor(emphasis.near);
  const toneOf = (...ids: string[]): Tone => {
    if (cycle) return ids.every((id) => cyclic.has(id)) ? "cycle" : "dim";
    return near ? (ids.every((id) => near.has(id)) ? "near" : "dim") : "plain";
  };

  const nodes: GraphNode[] = [];
  for (const [id, bundle] of scene.boxes) {
    const rect = layout.boxes.get(id);
    if (!rect) continue;
    const { x, y, ...size } = rect;
    nodes.push({
      id: `box:${id}`,
      type: "box",
      position: { x, y },
      ...size,
      measured: size,
      handles: [],
      zIndex: -1,
      data: { bundle },
    });
  }
  for (const [id, position] of layout.nodes) {
    const [card, bundle] = [scene.tasks.get(id), scene.folded.get(id)];
    const frame = { id, position, ...NODE, measured: NODE, handles: [...HANDLES] };
    const marks = { tone: toneOf(id), isCritical: critical.has(id), isCursor: id === cursor };
    if (card)
      nodes.push({
        ...frame,
        type: "task",
        data: { ...marks, card, isNext: id === next, hasConflict: contested.has(id) },
      });
    else if (bundle) nodes.push({ ...frame, type: "folded", data: { ...marks, bundle } });
  }

  const edges: LinkEdge[] = [];
  const add = (
    edge: { id: string; from: string; to: string },
    looks: Omit<NonNullable<LinkEdge["data"]>, "path" | "tone" | "isCursor">,
  ) => {
    const { id, from: source, to: target } = edge;
    const path = pathOf(layout, edge);
    const marks = { tone: toneOf(source, target), isCursor: id === emphasis.pickedEdge };
    if (path)
      edges.push({
        id,
        source,
        target,
        type: "link",
        domAttributes: { "aria-hidden": true },
        data: { ...looks, ...marks, path },
      });
  };
  for (const edge of scene.edges) {
    add(edge, {
      isCritical: emphasis.critical.length > 0 && edge.links.some((link) => link.is_critical),
      isDashed: edge.links.every((link) => link.is_implied),
      isInferred:
        edge.links.some((link) => link.is_inferred) &&
        edge.links.every((link) => link.is_inferred || link.is_implied),
      isSuggested: edge.links.length === 0,
      isRemovable: removableLink(edge) !== undefined,
    });
  }
  const [from, to] = [cycle?.from, cycle?.to].map((task) => task && scene.nodeOf.get(task));
  if (from && to)
    add(
      { id: `refused:${edgeId(from, to)}`, from, to },
      { isCritical: false, isDashed: true, isRemovable: false },
    );
  return { nodes, edges };
}
