import { t } from "i18next";
import {
  FlaskConical,
  GitBranch,
  type LucideIcon,
  MessageSquareQuote,
  ShieldCheck,
  ShieldX,
  TriangleAlert,
  UserCheck,
  Wrench,
} from "lucide-react";
import type { Card, ChangeCount, FileChangeKind, Trust } from "../backend";
import { formatNumber } from "../i18n/time";
import { useMarks } from "./Marks";
import "./evidence.css";

const ICONS = {
  reported: MessageSquareQuote,
  checked: ShieldCheck,
  approved: UserCheck,
  tests: FlaskConical,
  build: Wrench,
  both: FlaskConical,
  test_file: FlaskConical,
  build_file: Wrench,
  unmerged: GitBranch,
  failed: ShieldX,
  findings: TriangleAlert,
} satisfies Record<string, LucideIcon>;

/** Where room is short, its place hides the word and leaves the icon. */
export function Badge({ kind }: { kind: keyof typeof ICONS }) {
  const Icon = ICONS[kind];
  return (
    <span
      className="badge"
      data-badge={kind}
      title={t("evidence.badgeTip", { word: t(`badge.${kind}`), meaning: t(`badgeMeans.${kind}`) })}
    >
      <Icon size={12} />
      <span className="one-line">{t(`badge.${kind}`)}</span>
    </span>
  );
}

interface Touched {
  changed_tests?: boolean;
  changed_build?: boolean;
}

export function TouchedBadge({ changed_tests: tests, changed_build: build }: Touched) {
  return (tests || build) && <Badge kind={tests && build ? "both" : tests ? "tests" : "build"} />;
}

/** Work in review is not finished, so only passed checks say anything of it. */
export function TrustBadge({ trust, isDone }: { trust: Trust; isDone: boolean }) {
  return (isDone || trust === "checked") && <Badge kind={trust} />;
}

export function CardTrust({ card }: { card: Card }) {
  const { marks } = useMarks();
  return marks && <Badge kind={marks.get(card.id)?.trust ?? "reported"} />;
}

/** What qualifies a card's trust. */
export function CardFlags({ card }: { card: Card }) {
  const { marks, unmerged } = useMarks();
  const mark = marks?.get(card.id);
  return (
    <span className="flags">
      {unmerged.has(card.id) && <Badge kind="unmerged" />}
      {mark?.has_failed_check && <Badge kind="failed" />}
      <TouchedBadge {...mark} />
      {mark?.has_findings && <Badge kind="findings" />}
    </span>
  );
}

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="line-counts count">
      {added > 0 && <ins>{`+${formatNumber(added)}`}</ins>}
      {removed > 0 && <del>{`−${formatNumber(removed)}`}</del>}
    </span>
  );
}

export function Total({ total }: { total: ChangeCount }) {
  return (
    <span className="change-total">
      <span className="count">{t("evidence.files", { count: total.files })}</span>
      <LineCounts {...total} />
    </span>
  );
}

/** Git's own letter. */
export function KindLetter({ kind }: { kind: FileChangeKind }) {
  const label = t(`fileKind.${kind}`);
  return (
    <span className="kind-letter" data-kind={kind} role="img" aria-label={label} title={label}>
      {kind.charAt(0).toUpperCase()}
    </span>
  );
}
