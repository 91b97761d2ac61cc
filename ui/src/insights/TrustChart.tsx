import { t } from "i18next";
import type { Report } from "../backend";
import { useMarks } from "../evidence/Marks";
import { formatNumber } from "../i18n/time";
import { Bars } from "./bars";
import { Chart } from "./parts";

export function TrustChart({ report: { trust, unmerged_count } }: { report: Report }) {
  const marks = [...(useMarks().marks?.values() ?? [])];
  const rows = (["approved", "checked", "reported"] as const).map((kind) => ({
    name: t(`badge.${kind}`),
    bars: [
      {
        look: kind === "reported" ? "faint" : "accent",
        amount: trust[kind],
        text: formatNumber(trust[kind]),
      },
    ],
    aside: t(`badgeMeans.${kind}`),
  }));
  const touched = marks.filter((mark) => mark.changed_tests || mark.changed_build).length;
  const notes = [
    touched > 0 && t("evidence.touched", { count: touched }),
    unmerged_count > 0 && t("evidence.notInMain", { count: unmerged_count }),
  ].filter(Boolean);
  return (
    <Chart
      name="trust"
      title={t("evidence.restsOn")}
      isWide
      empty={rows.every(({ bars }) => bars[0]?.amount === 0) && t("evidence.noneFinished")}
    >
      <Bars rows={rows} />
      {notes.length > 0 && <p className="chart-note">{notes.join(" ")}</p>}
    </Chart>
  );
}
