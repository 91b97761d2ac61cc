// Cuts a diff into blocks that are small enough to be drawn only when they come into view.
import { type ChangeData, isDelete, isInsert } from "react-diff-view";
import type { FileDiff, LineComment } from "../backend";
import { type Gap, newLineOf, oldLineOf, patchOf, sideBySide } from "./patch";

const BLOCK_LINES = 20;
/** Lines are coloured this many at a time, so that a long comment or string is seen whole. */
const PASSAGE_LINES = 200;

/** How much of a file's gaps is on show. */
export interface Unfolding {
  lines: ChangeData[][];
  shown: Partial<Record<number, { top: number; bottom: number }>>;
}

export interface LinesBlock {
  kind: "lines";
  lines: ChangeData[];
  passage: ChangeData[];
}

export interface GapBlock {
  kind: "gap";
  gap: Gap;
  index: number;
  hidden: number | null;
}

export type Block = { key: string; file: FileDiff } & (
  | { kind: "head" }
  | { kind: "remarks" }
  | GapBlock
  | LinesBlock
);

/** A removed line stays with the added one that is drawn beside it. */
function cut(lines: ChangeData[], size: number): ChangeData[][] {
  const pieces = [];
  for (let start = 0; start < lines.length; ) {
    let end = start + size;
    const [last, next] = [lines[end - 1], lines[end]];
    if (last && next && isDelete(last) && isInsert(next)) end++;
    pieces.push(lines.slice(start, end));
    start = end;
  }
  return pieces;
}

/** A new or deleted file has only one side. */
export const hasTwoSides = ({ kind }: FileDiff) => kind !== "added" && kind !== "deleted";

export function blocksOf(file: FileDiff, isSplit: boolean, unfolding?: Unfolding): Block[] {
  const { stretches, gaps, modes, lastNewline } = patchOf(file);
  const blocks: Block[] = [];
  const keyed = (...parts: (string | number)[]) => ({
    file,
    key: [file.path, ...parts].join("\0"),
  });
  const addLines = (all: ChangeData[], ...name: (string | number)[]) => {
    let count = 0;
    for (const passage of cut(all, PASSAGE_LINES))
      for (const lines of cut(passage, BLOCK_LINES))
        blocks.push({ ...keyed(...name, count++), kind: "lines", lines, passage });
  };
  if (stretches.length === 0 || modes || lastNewline)
    blocks.push({ ...keyed("remarks"), kind: "remarks" });
  for (const [index, gap] of gaps.entries()) {
    const lines = unfolding?.lines[index] ?? [];
    const { top = 0, bottom = 0 } = unfolding?.shown[index] ?? {};
    const hidden = unfolding ? Math.max(0, lines.length - top - bottom) : gap.count;
    addLines(lines.slice(0, top), index, "top");
    if (hidden !== 0 && (hidden !== null || file.old_blob))
      blocks.push({ ...keyed(index, "gap"), kind: "gap", gap, index, hidden });
    addLines(lines.slice(top + (hidden ?? 0)), index, "bottom");
    const stretch = stretches[index] ?? [];
    addLines(isSplit && hasTwoSides(file) ? sideBySide(stretch) : stretch, index);
  }
  return blocks;
}

export function blankComment({ path }: FileDiff, line: ChangeData): LineComment {
  return {
    path,
    line: newLineOf(line) ?? oldLineOf(line) ?? 0,
    removed: isDelete(line),
    quote: line.content.replace(/\r$/, ""),
    text: "",
  };
}
