// A layout in linear time: one row of ranks for each box, with no care for crossings.
import { append, type Block, type Placement } from "./blocks";
import { GAP, NODE, PADDING, type Point, type Structure } from "./shapes";

/** The length of the longest path to each block. Folded groups can form cycles, which are cut. */
function ranksOf(blocks: Block[], edges: Structure["edges"]): Map<string, number> {
  const [next, unmet] = [new Map<string, string[]>(), new Map<string, number>()];
  for (const { from, to } of edges) {
    append(next, from, to);
    unmet.set(to, (unmet.get(to) ?? 0) + 1);
  }
  const [ranks, done] = [new Map<string, number>(), new Set<string>()];
  const sources = blocks.filter(({ id }) => !unmet.has(id));
  for (const start of [...sources, ...blocks]) {
    const queue = [start.id];
    for (const id of queue) {
      if (done.has(id)) continue;
      done.add(id);
      for (const to of next.get(id)?.filter((other) => !done.has(other)) ?? []) {
        ranks.set(to, Math.max(ranks.get(to) ?? 0, (ranks.get(id) ?? 0) + 1));
        unmet.set(to, (unmet.get(to) ?? 0) - 1);
        if (unmet.get(to) === 0) queue.push(to);
      }
    }
  }
  return ranks;
}

export function draft(blocks: Block[], edges: Structure["edges"]): Placement {
  const ranks = ranksOf(blocks, edges);
  const rows = new Map<string | null, Block[]>();
  for (const block of blocks) append(rows, block.box, block);

  const corners = new Map<string, Point>();
  let top = 0;
  for (const row of rows.values()) {
    const filled = new Map<number, number>();
    let bottom = top;
    for (const { id, height, members } of row) {
      const rank = ranks.get(id) ?? 0;
      // A packed block comes last in its row, and may be wider than its rank.
      const y = members.length > 1 ? bottom : (filled.get(rank) ?? top);
      corners.set(id, { x: rank * (NODE.width + GAP.along), y });
      filled.set(rank, y + height + GAP.across);
      bottom = Math.max(bottom, y + height + GAP.across);
    }
    top = bottom + PADDING.top + PADDING.side;
  }
  return { corners, bends: new Map() };
}
