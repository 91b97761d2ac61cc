import { t } from "i18next";
import { Minus, Plus } from "lucide-react";
import { useState } from "react";
import { Bar, BarChart, Cell, LabelList, XAxis, YAxis } from "recharts";
import type { Forecast } from "../backend";
import { useForecasts } from "../backend/queries";
import { IconButton } from "../components/buttons";
import { Problem } from "../components/notices";
import { explain } from "../i18n/explain";
import { formatMinutesBriefly, formatRoughMinutes } from "../i18n/time";
import { limitOf } from "../review/wording";
import type { Plan } from "../workflow/plan";
import { AXIS, Chart } from "./parts";

const BARS = 6;
const MOST_AGENTS = 96;

interface Props {
  plan: Plan;
  /** For the agents at work. Null when no work is left. */
  now: Forecast | null;
}

export function ForecastChart({ plan, now }: Props) {
  const [chosen, choose] = useState<number | null>(null);
  const agents = chosen ?? now?.agents ?? 1;
  const first = agents - ((agents - 1) % BARS);
  const counts = now ? Array.from({ length: BARS }, (_, at) => first + at) : [];
  const { data = [], error } = useForecasts(plan.ref, counts);
  const forecast = data.find((one) => one.agents === agents) ?? data[0] ?? now;
  const step = (by: number) => () => choose(Math.min(Math.max(agents + by, 1), MOST_AGENTS));

  const stepper = (
    <span className="stepper">
      <IconButton icon={Minus} label={t("forecast.fewer")} onClick={step(-1)} />
      <span>{t("forecast.agents", { count: agents })}</span>
      <IconButton icon={Plus} label={t("forecast.more")} onClick={step(1)} />
    </span>
  );
  return (
    <Chart
      name="forecast"
      title={t("forecast.title")}
      tools={stepper}
      empty={!now && t("forecast.finished")}
    >
      {error && <Problem text={explain(error)} />}
      {forecast && (
        <>
          <p className="forecast-line" role="status">
            <span className="figure-value">
              {t("forecast.about", { time: formatRoughMinutes(forecast.minutes) })}
            </span>
            <span className="muted">{limitOf(forecast)}</span>
          </p>
          <BarChart
            responsive
            className="plot"
            data={data}
            margin={{ top: 20, right: 0, bottom: 0, left: 0 }}
            accessibilityLayer={false}
            aria-hidden
          >
            <XAxis {...AXIS} dataKey="agents" height={20} />
            <YAxis hide domain={[0, "dataMax"]} />
            <Bar
              dataKey="minutes"
              isAnimationActive={false}
              radius={[3, 3, 0, 0]}
              maxBarSize={40}
              onClick={(_, at) => choose(first + at)}
            >
              {data.map((one) => (
                <Cell
                  key={one.agents}
                  fill={one.agents === agents ? "var(--accent-text)" : "var(--line-strong)"}
                />
              ))}
              <LabelList
                dataKey="minutes"
                position="top"
                {...AXIS.tick}
                formatter={(minutes) =>
                  formatMinutesBriefly(Number(minutes)).replaceAll(" ", "\u00a0")
                }
              />
            </Bar>
          </BarChart>
          <p className="chart-note">
            {forecast.measured_tasks > 0
              ? t("forecast.measured", { count: forecast.measured_tasks })
              : t("forecast.unmeasured")}
          </p>
        </>
      )}
    </Chart>
  );
}
