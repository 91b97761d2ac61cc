// The blocks of a diff that are not lines of code.
import { t } from "i18next";
import { ArrowDown, ArrowUp, ChevronDown, ChevronRight, UnfoldVertical } from "lucide-react";
import type { FileDiff } from "../backend";
import { IconButton } from "../components/buttons";
import { Badge, LineCounts } from "../evidence/badges";
import { splitPath } from "../evidence/FileLine";
import { visible } from "../evidence/visible";
import type { GapBlock } from "./blocks";
import { patchOf } from "./patch";
import { type Reach, UNFOLDED_PER_STEP } from "./useBlocks";

interface HeadProps {
  file: FileDiff;
  isFolded: boolean;
  toggle: () => void;
}

export function FileHead({ file, isFolded, toggle }: HeadProps) {
  const { folder, name } = splitPath(file.path);
  const Chevron = isFolded ? ChevronRight : ChevronDown;
  return (
    <h2 className="file-head">
      <button type="button" tabIndex={-1} aria-expanded={!isFolded} onClick={toggle}>
        <Chevron size={14} className="muted" />
        <span className="file-path" data-tip={folder + name}>
          <span className="one-line muted">{folder}</span>
          <span className="one-line">{name}</span>
        </span>
        {file.kind !== "modified" && (
          <span className="chip">
            <span className="one-line">
              {file.from
                ? t("diff.renamedFrom", { path: visible(file.from) })
                : t(`fileKind.${file.kind}`)}
            </span>
          </span>
        )}
        {file.role && <Badge kind={`${file.role}_file`} />}
        <LineCounts {...file} />
      </button>
    </h2>
  );
}

function whyNoLines(file: FileDiff, isKept: boolean) {
  if (file.content !== "text") return file.content;
  if (file.added + file.removed > 0) return isKept ? "tooLong" : "elsewhere";
  if (file.kind === "renamed") return "onlyRenamed";
  return file.kind === "modified" ? "same" : "empty";
}

/** What the lines cannot show. */
export function Remarks({ file, isKept }: { file: FileDiff; isKept: boolean }) {
  const { stretches, modes, lastNewline } = patchOf(file);
  const remarks = [
    stretches.length === 0 && t(`noLines.${whyNoLines(file, isKept)}`),
    modes && t("diff.modes", modes),
    lastNewline && t(`diff.lastNewline.${lastNewline}`),
  ];
  return <p className="file-remarks">{remarks.filter(Boolean).join(" ")}</p>;
}

interface GapProps {
  block: GapBlock & { file: FileDiff };
  unfold: (reach: Reach) => void;
}

export function GapRow({ block: { file, gap, index, hidden }, unfold }: GapProps) {
  const isLong = file.old_blob !== null && (hidden === null || hidden > UNFOLDED_PER_STEP);
  const step = (reach: "top" | "bottom") => (
    <IconButton
      icon={reach === "top" ? ArrowDown : ArrowUp}
      label={t(`diff.unfold.${reach}`, { lines: UNFOLDED_PER_STEP })}
      tabIndex={-1}
      onClick={() => unfold(reach)}
    />
  );
  return (
    <div className="gap">
      <span className="gap-steps">
        {isLong && index > 0 && step("top")}
        {isLong && gap.count !== null && step("bottom")}
      </span>
      <button type="button" tabIndex={-1} disabled={!file.old_blob} onClick={() => unfold("all")}>
        {file.old_blob && <UnfoldVertical size={12} />}
        <span>{gapLabel(hidden)}</span>
        <code className="one-line">{gap.heading}</code>
      </button>
    </div>
  );
}

export const gapLabel = (hidden: number | null) =>
  hidden === null ? t("diff.rest") : t("diff.hidden", { count: hidden });
