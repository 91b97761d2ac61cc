import { blocksOf, unpack } from "./blocks";
import { draft } from "./draft";
import { layered } from "./layered";
import type { Structure } from "./shapes";
import { wrap } from "./wrap";

/** Counted in blocks and edges together. */
const WORTH_A_DRAFT = 200;
const TOO_LARGE_TO_REFINE = 6000;

self.onmessage = ({ data: structure }: MessageEvent<Structure>) => {
  const [blocks, { edges }] = [blocksOf(structure), structure];
  const size = blocks.length + edges.length;
  const layOut = (place: typeof draft, isDraft = false) =>
    unpack(blocks, wrap(blocks, edges, place(blocks, edges)), isDraft);
  if (size > TOO_LARGE_TO_REFINE) return self.postMessage(layOut(draft));
  if (size > WORTH_A_DRAFT) self.postMessage(layOut(draft, true));
  try {
    self.postMessage(layOut(layered));
  } catch {
    // Dagre recurses along chains, and a long one overflows the stack.
    self.postMessage(layOut(draft));
  }
};
