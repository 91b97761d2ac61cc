import { t } from "i18next";
import { ChartLine } from "lucide-react";
import type { Report } from "../backend";
import { useInsights } from "../backend/queries";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { explain } from "../i18n/explain";
import { formatNumber, formatSeconds } from "../i18n/time";
import type { ViewProps } from "../workflow/plan";
import { BurnUp } from "./BurnUp";
import { EstimatesByType, TokensServed } from "./bars";
import { ForecastChart } from "./ForecastChart";
import { Stalls } from "./Stalls";
import { Timeline } from "./Timeline";
import { TrustChart } from "./TrustChart";
import "./insights.css";

export default function InsightsView({ plan, openTask }: ViewProps) {
  const { data, error, refetch } = useInsights(plan.ref);
  if (error)
    return <Failed title={t("insights.failed")} message={explain(error)} retry={refetch} />;
  if (!data) return <Loading />;
  const { report, burn_up, timeline } = data;
  if (report.progress.total === 0) {
    return (
      <Placeholder icon={ChartLine} title={t("insights.emptyTitle")}>
        <p>{t("insights.emptyBody")}</p>
      </Placeholder>
    );
  }
  return (
    <div className="insights">
      <Figures report={report} />
      <div className="insights-grid">
        <BurnUp points={burn_up} />
        <ForecastChart plan={plan} now={report.forecast} />
        <TrustChart report={report} />
        <Timeline timeline={timeline} openTask={openTask} />
        <EstimatesByType types={report.by_type.items} />
        <TokensServed served={report.served} />
        <Stalls report={report} openTask={openTask} />
      </div>
    </div>
  );
}

const NONE = "–";

function Figures({ report: { progress, throughput, time, served } }: { report: Report }) {
  const sum = (field: "tokens" | "calls") => served.reduce((all, tool) => all + tool[field], 0);
  const figures = [
    {
      label: t("insights.done"),
      value: `${Math.floor((100 * progress.done) / progress.total)}%`,
      detail: t("insights.doneOf", progress),
    },
    {
      label: t("insights.pace"),
      value: throughput.per_hour === null ? NONE : formatNumber(throughput.per_hour),
      detail: t("insights.lastDay", { count: throughput.last_day }),
    },
    {
      label: t("insights.worked"),
      value: time.measured === 0 ? NONE : formatSeconds(time.seconds),
      detail:
        time.median_seconds === null
          ? t("insights.noneMeasured")
          : t("insights.median", { time: formatSeconds(time.median_seconds) }),
    },
    {
      label: t("insights.served"),
      value: formatNumber(sum("tokens")),
      detail: t("insights.replies", { count: sum("calls") }),
    },
  ];
  return (
    <dl className="figures">
      {figures.map(({ label, value, detail }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd className="figure-value one-line">{value}</dd>
          <dd className="one-line" data-tip={detail}>
            {detail}
          </dd>
        </div>
      ))}
    </dl>
  );
}
