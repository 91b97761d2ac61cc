import { type Block, blocksOf, type Placement, unpack } from "./blocks";
import { draft } from "./draft";
import { layered } from "./layered";
import type { Layout, Structure } from "./shapes";
import { wrap } from "./wrap";

/** Counted in blocks and edges together. */
const WORTH_A_DRAFT = 200;
const TOO_LARGE_TO_REFINE = 6000;
/** How many times the draft's height a large graph may take to give each edge a way of its own. */
const MOST_SPRAWL = 3;

/** A draft if the graph is large, and then the layout. */
export function* arrange(structure: Structure): Generator<Layout> {
  const [blocks, { edges }] = [blocksOf(structure), structure];
  const size = blocks.length + edges.length;
  const finish = (placement: Placement) => unpack(blocks, wrap(blocks, edges, placement), false);
  const quick = finish(draft(blocks, edges));
  if (size > WORTH_A_DRAFT && size <= TOO_LARGE_TO_REFINE) yield { ...quick, isDraft: true };

  const placement = size <= TOO_LARGE_TO_REFINE && attempt(() => layered(blocks, edges));
  if (!placement) return yield quick;
  const refined = finish(placement);
  if (size <= WORTH_A_DRAFT || refined.bounds.height <= MOST_SPRAWL * quick.bounds.height)
    return yield refined;
  // Only its order is kept, which has few crossings. A packed block stays last in its row.
  const level = ({ id, members }: Block) =>
    members.length > 1 ? Number.MAX_VALUE : (placement.corners.get(id)?.y ?? 0);
  yield finish(
    draft(
      blocks.toSorted((a, b) => level(a) - level(b)),
      edges,
    ),
  );
}

/** Dagre overflows the stack on a long chain, and gives up on some boxes that interleave. */
function attempt(place: () => Placement): Placement | null {
  try {
    return place();
  } catch {
    return null;
  }
}
