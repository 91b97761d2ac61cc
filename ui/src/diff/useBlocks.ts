import { t } from "i18next";
import { useMemo, useState } from "react";
import { backend, type FileDiff, type WorkflowRef } from "../backend";
import { toast } from "../overlays/toast";
import { complain } from "../state/changes";
import { type Block, blocksOf, type Unfolding } from "./blocks";
import { linesOfGaps } from "./patch";

export const UNFOLDED_PER_STEP = 20;

export type Reach = "top" | "bottom" | "all";

/** The blocks of `files`, as far as the person has folded files and unfolded their gaps. */
export function useBlocks(workflow: WorkflowRef, files: FileDiff[], isSplit: boolean) {
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const [unfoldings, setUnfoldings] = useState<ReadonlyMap<FileDiff, Unfolding>>(new Map());
  const blocks = useMemo(
    () =>
      files.flatMap((file): Block[] => [
        { kind: "head", key: file.path, file },
        ...(folded.has(file.path) ? [] : blocksOf(file, isSplit, unfoldings.get(file))),
      ]),
    [files, isSplit, folded, unfoldings],
  );

  const unfold = async (file: FileDiff, gap: number, reach: Reach) => {
    let lines = unfoldings.get(file)?.lines;
    if (!lines) {
      const source = file.old_blob && (await backend.oldSource(workflow, file.old_blob));
      if (source === null) return toast({ text: t("diff.sourceGone"), isError: true });
      lines = linesOfGaps(file, source);
    }
    setUnfoldings((all) => {
      const shown = all.get(file)?.shown;
      const next = { top: 0, bottom: 0, ...shown?.[gap] };
      if (reach === "all") next.top = lines[gap]?.length ?? 0;
      else next[reach] += UNFOLDED_PER_STEP;
      return new Map(all).set(file, { lines, shown: { ...shown, [gap]: next } });
    });
  };

  return {
    blocks,
    folded,
    setFolded,
    unfold: (file: FileDiff, gap: number, reach: Reach) => unfold(file, gap, reach).catch(complain),
  };
}
