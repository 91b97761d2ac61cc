import { blocksOf, unpack } from "./blocks";
import { draft } from "./draft";
import { layered } from "./layered";
import type { Structure } from "./shapes";

/** Counted in blocks and edges together. */
const WORTH_A_DRAFT = 200;
const TOO_LARGE_TO_REFINE = 6000;

self.onmessage = ({ data: structure }: MessageEvent<Structure>) => {
  const [blocks, { edges }] = [blocksOf(structure), structure];
  const size = blocks.length + edges.length;
  const quick = (isDraft: boolean) => unpack(blocks, draft(blocks, edges), isDraft);
  if (size > TOO_LARGE_TO_REFINE) return self.postMessage(quick(false));
  if (size > WORTH_A_DRAFT) self.postMessage(quick(true));
  try {
    self.postMessage(unpack(blocks, layered(blocks, edges), false));
  } catch {
    // Dagre recurses along chains, and a long one overflows the stack.
    self.postMessage(quick(false));
  }
};
