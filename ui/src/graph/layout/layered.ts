import { graphlib, layout, type Point } from "@dagrejs/dagre";
import type { Block, Placement } from "./blocks";
import { GAP, type Structure } from "./shapes";

/** Past this many blocks and edges, a ranking four times quicker is worth its longer edges. */
const MOST_FOR_SHORTEST_EDGES = 200;

/** Left to right, with few crossings and each box in one piece. */
export function layered(blocks: Block[], edges: Structure["edges"]): Placement {
  const hasBoxes = blocks.some(({ box }) => box !== null);
  const graph = new graphlib.Graph({ compound: hasBoxes });
  graph.setGraph({
    rankdir: "LR",
    ranker:
      blocks.length + edges.length <= MOST_FOR_SHORTEST_EDGES ? "network-simplex" : "tight-tree",
    // Dagre adds room of its own where an edge leaves a box.
    ranksep: hasBoxes ? (2 * GAP.along) / 3 : GAP.along,
    nodesep: GAP.across,
    edgesep: hasBoxes ? GAP.across : GAP.across / 4,
  });
  for (const { id, box, width, height } of blocks) {
    graph.setNode(id, { width, height });
    if (box === null) continue;
    graph.setNode(`box:${box}`, {});
    graph.setParent(id, `box:${box}`);
  }
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  layout(graph);

  const corner = ({ id, width, height }: Block): [string, Point] => {
    const { x, y }: Point = graph.node(id);
    return [id, { x: x - width / 2, y: y - height / 2 }];
  };
  const bends = ({ id, from, to }: Structure["edges"][number]): [string, Point[]] => {
    const { points }: { points: Point[] } = graph.edge(from, to);
    return [id, points.slice(1, -1)];
  };
  return { corners: new Map(blocks.map(corner)), bends: new Map(edges.map(bends)) };
}
