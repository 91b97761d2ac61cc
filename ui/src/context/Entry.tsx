import { t } from "i18next";
import type { CatalogueEntry } from "../backend";
import { formatNumber } from "../i18n/time";
import { useHasDrafts } from "../state/drafts";
import type { Plan } from "../workflow/plan";
import { draftKey, drafts } from "./drafts";
import { KIND_ICONS } from "./kinds";

interface Props {
  plan: Plan;
  entry: CatalogueEntry;
  isCurrent: boolean;
  isStop: boolean;
  open: () => void;
}

export function Entry({ plan, entry, isCurrent, isStop, open }: Props) {
  const { kind, name, title, tokens, stale, missing } = entry;
  const Icon = KIND_ICONS[kind];
  const isUnsaved = useHasDrafts(drafts, draftKey(plan.ref, entry));
  const cut = kind === "file" ? name.lastIndexOf("/") : -1;
  return (
    <button
      type="button"
      className="entry"
      data-tip={title ? `${name} ${title}` : name}
      aria-current={isCurrent || undefined}
      tabIndex={isStop ? 0 : -1}
      data-stop
      onClick={open}
    >
      <Icon size={14} className="muted" />
      <span className="one-line fill">
        <span className="entry-name">{title ?? name.slice(cut + 1)}</span>
        {cut > 0 && <span className="entry-folder">{name.slice(0, cut)}</span>}
      </span>
      {isUnsaved && <span className="chip attention">{t("edit.unsaved")}</span>}
      {(stale || missing) && (
        <span className="chip attention">{t(missing ? "context.missing" : "context.stale")}</span>
      )}
      {entry.applies_to_nothing && <span className="chip attention">{t("doubt.unused")}</span>}
      <span className="count" title={t("context.aboutTokens", { tokens })}>
        {formatNumber(tokens)}
      </span>
    </button>
  );
}
