import { memo, type ReactNode, useMemo } from "react";
import { type ChangeEventArgs, Diff, getChangeKey } from "react-diff-view";
import { placeOf } from "../evidence/comments";
import { type Block, blankComment, hasTwoSides, type LinesBlock } from "./blocks";
import { CommentBox } from "./CommentBox";
import { useTokens } from "./useTokens";

interface Props {
  block: Block & LinesBlock;
  isSplit: boolean;
  /** The line that the keys are on, if it is one of these. */
  cursor: number | undefined;
  /** Of the task's comments. */
  prefix: string;
  places: ReadonlySet<string>;
  comment: (block: Block, row: number) => void;
}

export const Lines = memo(function Lines({
  block,
  isSplit,
  cursor,
  prefix,
  places,
  comment,
}: Props) {
  const { file, lines, passage } = block;
  const tokens = useTokens(file.path, lines, passage);
  const hunks = useMemo(
    () => [{ content: "", oldStart: 0, newStart: 0, oldLines: 0, newLines: 0, changes: lines }],
    [lines],
  );
  const gutterEvents = useMemo(
    () => ({
      onClick: ({ change }: ChangeEventArgs) =>
        change && comment(block, block.lines.indexOf(change)),
    }),
    [block, comment],
  );
  const widgets: Record<string, ReactNode> = {};
  for (const line of places.size > 0 ? lines : []) {
    const place = placeOf(blankComment(file, line));
    if (places.has(place)) widgets[getChangeKey(line)] = <CommentBox draftKey={prefix + place} />;
  }
  const selected = cursor === undefined ? undefined : lines[cursor];
  return (
    <Diff
      viewType={isSplit ? "split" : "unified"}
      diffType={hasTwoSides(file) ? "modify" : "add"}
      optimizeSelection
      selectedChanges={selected && [getChangeKey(selected)]}
      {...{ hunks, tokens, widgets, gutterEvents }}
    />
  );
});
