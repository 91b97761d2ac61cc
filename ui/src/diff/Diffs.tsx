// The file list, and one scroller with the facts and every file's diff. Only what is in view is drawn.
import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { t } from "i18next";
import { type ReactNode, useCallback, useEffect, useEffectEvent, useRef } from "react";
import type { FileDiff, WorkflowRef } from "../backend";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { commentsKey, lineDrafts, placeOf } from "../evidence/comments";
import { type Block, blankComment } from "./blocks";
import { commentToEdit } from "./CommentBox";
import { describe, HEAD_HEIGHT, stepFrom } from "./cursor";
import { FileList, pickFile } from "./FileList";
import { Lines } from "./Lines";
import { FileHead, GapRow, Remarks } from "./parts";
import { StrayComments, usePlaces } from "./StrayComments";
import { useBlocks } from "./useBlocks";
import { useCursor } from "./useCursor";

const LINE_HEIGHT = 20;
const HEIGHTS = { facts: 120, head: HEAD_HEIGHT, gap: 28, remarks: 44 };

/** The item of the heading over `item`, or 0 above the first file. */
const headOf = (blocks: Block[], item: number) =>
  blocks.findLastIndex(({ kind }, at) => at < item && kind === "head") + 1;

interface Props {
  workflow: WorkflowRef;
  task: string;
  files: FileDiff[];
  isKept: boolean;
  isSplit: boolean;
  takesComments: boolean;
  /** The file to turn to. */
  first: string | undefined;
  /** Stands above the first file. */
  children: ReactNode;
}

export function Diffs(props: Props) {
  const { workflow, task, files, isKept, isSplit, takesComments } = props;
  const scroller = useRef<HTMLElement>(null);
  const { blocks, folded, setFolded, unfold } = useBlocks(workflow, files, isSplit);
  const prefix = commentsKey(workflow, task);
  const places = usePlaces(prefix);
  const { cursor, setCursor, onKey } = useCursor(scroller, blocks, isSplit, (block, row) => {
    if (block.kind === "head") toggle(block.file);
    else if (block.kind === "lines") comment(block, row);
    else if (block.kind === "gap" && block.file.old_blob) {
      setCursor(stepFrom(blocks, { key: block.key, row }, -1));
      void unfold(block.file, block.index, "all");
    }
  });

  // The facts are the first item, so a block's item is one after its index.
  const list = useVirtualizer({
    count: blocks.length + 1,
    getScrollElement: () => scroller.current,
    estimateSize: (item) => {
      const block = blocks[item - 1];
      return block?.kind === "lines"
        ? LINE_HEIGHT * block.lines.length
        : HEIGHTS[block?.kind ?? "facts"];
    },
    getItemKey: useCallback((item: number) => blocks[item - 1]?.key ?? "", [blocks]),
    rangeExtractor: useCallback(
      (range: Range) => {
        const kept = [0, headOf(blocks, range.startIndex), (cursor?.index ?? -1) + 1];
        return [...new Set([...kept, ...defaultRangeExtractor(range)])].sort((a, b) => a - b);
      },
      [blocks, cursor?.index],
    ),
    overscan: 1,
    useFlushSync: false,
  });
  const items = list.getVirtualItems();
  const { startIndex = 0, endIndex = 0 } = list.range ?? {};
  const stuck = headOf(blocks, startIndex);
  const isCursorInView = cursor && cursor.index + 1 >= startIndex && cursor.index < endIndex;
  const current = (isCursorInView ? cursor.block : blocks[Math.max(0, startIndex - 1)])?.file;

  const goTo = useCallback(
    (path: string | undefined) => {
      const index = blocks.findIndex(({ key }) => key === path);
      if (index < 0 || path === undefined) return;
      list.scrollToIndex(index + 1, { align: "start" });
      setCursor({ key: path, row: 0 });
      scroller.current?.focus();
    },
    [blocks, list, setCursor],
  );
  const toggle = ({ path }: FileDiff) => {
    const next = new Set(folded);
    if (!next.delete(path)) next.add(path);
    if (blocks[stuck - 1]?.key === path) goTo(path);
    setFolded(next);
  };
  const comment = useCallback(
    (block: Block, row: number) => {
      const line = block.kind === "lines" && block.lines[row];
      setCursor({ key: block.key, row });
      if (!line || !takesComments) return;
      const blank = blankComment(block.file, line);
      const key = prefix + placeOf(blank);
      lineDrafts.set(key, lineDrafts.get(key) ?? blank);
      commentToEdit.set(key);
    },
    [prefix, takesComments, setCursor],
  );

  const start = useEffectEvent(() => {
    // Not from a field, nor from the switch that asked for these files.
    if (!document.activeElement?.closest(".changes")) scroller.current?.focus();
    if (props.first !== files[0]?.path) goTo(props.first);
  });
  useEffect(() => start(), []);
  useCommands(() => {
    const at = current ? files.indexOf(current) : -1;
    const isAbove = stuck === 0 && !isCursorInView;
    return [
      cursor?.block.kind === "lines" &&
        takesComments &&
        command("commentOnLine", () => comment(cursor.block, cursor.row)),
      ...(files.length === 0
        ? []
        : [
            command("nextFile", () => goTo(files[isAbove ? 0 : at + 1]?.path)),
            command("previousFile", () => goTo(files[Math.max(0, at - 1)]?.path)),
            command("findFile", () => pickFile(files, goTo)),
            command("foldFiles", () => setFolded(new Set(files.map(({ path }) => path)))),
            command("unfoldFiles", () => setFolded(new Set())),
          ]),
    ];
  });

  const draw = (block: Block) => {
    const { file } = block;
    if (block.kind === "head")
      return <FileHead file={file} isFolded={folded.has(file.path)} toggle={() => toggle(file)} />;
    if (block.kind === "remarks") return <Remarks file={file} isKept={isKept} />;
    if (block.kind === "gap")
      return <GapRow block={block} unfold={(reach) => unfold(file, block.index, reach)} />;
    const row = cursor?.block === block ? cursor.row : undefined;
    return <Lines cursor={row} {...{ block, isSplit, prefix, places, comment }} />;
  };

  return (
    <div className="diffs">
      {files.length > 0 && <FileList {...{ files, current, prefix, goTo }} />}
      <section
        ref={scroller}
        className="diff-scroller"
        data-comments={takesComments}
        aria-label={t("diff.label")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys move through its lines.
        tabIndex={0}
        onKeyDown={onKey}
      >
        <div style={{ height: list.getTotalSize() }}>
          {items.map(({ key, index, start }) => {
            const block = blocks[index - 1];
            const isStuck = block && index === stuck;
            return (
              <div
                key={key}
                ref={list.measureElement}
                data-index={index}
                data-block={block && index - 1}
                data-kind={block?.kind}
                data-stuck={isStuck || undefined}
                data-cursor={
                  (block && block.kind !== "lines" && block === cursor?.block) || undefined
                }
                style={{ top: isStuck ? 0 : start }}
              >
                {block ? (
                  draw(block)
                ) : (
                  <div className="diff-facts">
                    {props.children}
                    <StrayComments {...{ blocks, prefix }} />
                  </div>
                )}
              </div>
            );
          })}
        </div>
      </section>
      <p className="for-screen-readers" aria-live="polite">
        {cursor && describe(cursor.block, cursor.row)}
      </p>
    </div>
  );
}
