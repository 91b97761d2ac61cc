import { t } from "i18next";
import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Evidence, Warning } from "../backend";
import { Path } from "../components/Path";
import { en } from "../i18n/en";
import { isIn } from "../i18n/explain";
import { visible } from "./visible";

/** The evidence itself, or the task's status, says these. */
const SAID_ALREADY: Warning["kind"][] = ["reported_unchanged", "not_measured", "sent_to_review"];

function sentenceOf(warning: Warning): string {
  const { kind } = warning;
  if (!isIn(en.warned, kind)) return t("evidence.otherWarning", { kind });
  const named = Object.values(warning).find(Array.isArray) ?? [];
  return t(`warned.${kind}`, { replace: { ...warning, list: visible(named.join(", ")) } });
}

interface Props {
  evidence: Evidence;
  /** Of each finding's paths. */
  most: number;
  /** Stands after the unattributed paths. */
  children?: ReactNode;
}

/** Where the measure differs from the agent's report, or falls short. */
export function Findings({ evidence, most, children }: Props) {
  const warnings = evidence.warnings.filter(({ kind }) => !SAID_ALREADY.includes(kind));
  const limit = evidence.not_measured
    ? t("evidence.notMeasured", { why: t(`notMeasured.${evidence.not_measured}`) })
    : evidence.outside_git && t("evidence.outsideGit");
  return (
    <ul className="differences">
      {limit && (
        <li data-finding="limit">
          <Info size={14} />
          <p>{limit}</p>
        </li>
      )}
      {(["unreported", "unchanged", "unattributed"] as const).map((kind) => {
        const paths = evidence[kind];
        return (
          paths.length > 0 && (
            <li key={kind} data-finding={kind}>
              <TriangleAlert size={14} />
              <p>
                <span>{t(`differs.${kind}`)}</span>
                {paths.slice(0, most).map((path) => (
                  <Path key={path} path={visible(path)} />
                ))}
                {paths.length > most && (
                  <span className="count">{t("app.andMore", { more: paths.length - most })}</span>
                )}
                {kind === "unattributed" && children}
              </p>
            </li>
          )
        );
      })}
      {[...new Set(warnings.map(sentenceOf))].map((sentence) => (
        <li key={sentence} data-finding="warning">
          <TriangleAlert size={14} />
          <p>{sentence}</p>
        </li>
      ))}
    </ul>
  );
}
