// A file's patch as stretches of lines, with the gaps that git left between them.
import { type ChangeData, isDelete, isInsert, isNormal, parseDiff } from "react-diff-view";
import type { FileDiff } from "../backend";
import { visible } from "../evidence/visible";

const CONTEXT_LINES = 3;

/** Unchanged lines. How many follow the last stretch is known only from the file itself. */
export interface Gap {
  oldStart: number;
  newStart: number;
  count: number | null;
  /** Git's guess at the declaration that follows. */
  heading: string;
}

export interface Patch {
  stretches: ChangeData[][];
  /** One before each stretch, and one after the last. */
  gaps: Gap[];
  modes?: { from: string; to: string };
  lastNewline?: "added" | "removed";
}

export const oldLineOf = (line: ChangeData) =>
  isNormal(line) ? line.oldLineNumber : isDelete(line) ? line.lineNumber : undefined;
export const newLineOf = (line: ChangeData) =>
  isNormal(line) ? line.newLineNumber : isInsert(line) ? line.lineNumber : undefined;

function read({ patch, kind }: FileDiff): Patch {
  // A file that became a link has two parts.
  const parts = patch ? parseDiff(visible(patch)) : [];
  const hunks = parts.flatMap((part) => part.hunks);
  const next = { oldStart: 1, newStart: 1 };
  const gaps = hunks.map(({ oldStart, changes, content }): Gap => {
    const count = Math.max(0, oldStart - next.oldStart);
    const gap = { ...next, count, heading: content.replace(/^@@.*?@@ ?/, "") };
    next.oldStart += count + changes.filter((line) => !isInsert(line)).length;
    next.newStart += count + changes.filter((line) => !isDelete(line)).length;
    return gap;
  });
  const mayGoOn = hunks.at(-1)?.changes.slice(-CONTEXT_LINES).every(isNormal);
  const [, from, to] = patch?.match(/^old mode (\d+)\nnew mode (\d+)$/m) ?? [];
  const [part] = parts;
  const isEdit = kind === "modified" || kind === "renamed";
  return {
    stretches: hunks.map(({ changes }) => changes),
    gaps: [...gaps, { ...next, count: mayGoOn ? null : 0, heading: "" }],
    ...(from && to && { modes: { from, to } }),
    ...(isEdit &&
      part?.oldEndingNewLine !== part?.newEndingNewLine && {
        lastNewline: part?.newEndingNewLine ? "added" : "removed",
      }),
  };
}

const patches = new WeakMap<FileDiff, Patch>();

export function patchOf(file: FileDiff): Patch {
  const patch = patches.get(file) ?? read(file);
  patches.set(file, patch);
  return patch;
}

/** The lines of each gap, from the file as it was. */
export function linesOfGaps(file: FileDiff, source: string): ChangeData[][] {
  const lines = visible(source).replace(/\n$/, "").split("\n");
  return patchOf(file).gaps.map(({ oldStart, newStart, count }) =>
    lines
      .slice(oldStart - 1, count === null ? undefined : oldStart - 1 + count)
      .map((content, at) => ({
        type: "normal",
        isNormal: true,
        content,
        oldLineNumber: oldStart + at,
        newLineNumber: newStart + at,
      })),
  );
}

/** Each run of removed lines with the added ones that follow it. An unchanged line stands alone. */
export function runsOf(lines: ChangeData[]) {
  const runs: { before: ChangeData[]; after: ChangeData[] }[] = [];
  let open: (typeof runs)[number] | undefined;
  for (const line of lines) {
    if (!open || isNormal(line) || (isDelete(line) && open.after.length > 0)) {
      open = { before: [], after: [] };
      runs.push(open);
    }
    (isInsert(line) ? open.after : open.before).push(line);
    if (isNormal(line)) open = undefined;
  }
  return runs;
}

/** In the order in which the split view pairs them. */
export function sideBySide(lines: ChangeData[]): ChangeData[] {
  return runsOf(lines).flatMap(({ before, after }) =>
    Array.from({ length: Math.max(before.length, after.length) }, (_, at) => [
      before[at],
      after[at],
    ])
      .flat()
      .filter((line) => line !== undefined),
  );
}
