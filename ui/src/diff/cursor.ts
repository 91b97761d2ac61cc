// Where the keys are in a diff. It is not the focus, since its line may not stay drawn.
import { t } from "i18next";
import { visible } from "../evidence/visible";
import { type Block, blankComment } from "./blocks";
import { gapLabel } from "./parts";

export interface Cursor {
  key: string;
  row: number;
}

const rowsOf = (block: Block) => (block.kind === "lines" ? block.lines.length : 1);

export function stepFrom(blocks: Block[], cursor: Cursor, step: 1 | -1): Cursor {
  const index = blocks.findIndex(({ key }) => key === cursor.key);
  const [block, next, row] = [blocks[index], blocks[index + step], cursor.row + step];
  if (block && row >= 0 && row < rowsOf(block)) return { ...cursor, row };
  return next ? { key: next.key, row: step > 0 ? 0 : rowsOf(next) - 1 } : cursor;
}

const STOPS = "[data-change-key], [data-block]:not([data-kind='lines'])";
export const AT_CURSOR = ".diff-code-selected, [data-cursor]";

/** Clear of the file's heading, which stays at the top. */
export function isInView(scroller: HTMLElement, part: Element | null): boolean {
  const [view, box] = [scroller.getBoundingClientRect(), part?.getBoundingClientRect()];
  const covered = part?.matches("[data-kind='head']") ? 0 : HEAD_HEIGHT;
  return box !== undefined && box.bottom > view.top + covered + 1 && box.top < view.bottom;
}

export const HEAD_HEIGHT = 36;

/** For when the person has scrolled away from the cursor, or has none yet. */
export function firstInView(scroller: HTMLElement): HTMLElement | undefined {
  const top = scroller.getBoundingClientRect().top;
  return [...scroller.querySelectorAll<HTMLElement>(STOPS)].find(
    (stop) => stop.getBoundingClientRect().top > top + 1 && isInView(scroller, stop),
  );
}

/** What a screen reader says of it. */
export function describe(block: Block, row: number): string {
  if (block.kind === "gap") return gapLabel(block.hidden);
  const line = block.kind === "lines" && block.lines[row];
  if (!line) return visible(block.file.path);
  const { line: number, quote } = blankComment(block.file, line);
  return t(`diff.line.${line.type}`, { number, quote });
}
