import { t } from "i18next";
import { Area, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from "recharts";
import type { BurnUpPoint } from "../backend";
import { formatDate } from "../i18n/time";
import { timeAxis } from "./clock";
import { AXIS, Chart, TOOLTIP } from "./parts";

const STEPS = { type: "stepAfter", isAnimationActive: false, dot: false } as const;

export function BurnUp({ points }: { points: BurnUpPoint[] }) {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return null;
  const { from, to, ticks, label } = timeAxis(first.at, last.at, 5);
  const [scope, completed] = [t("insights.scope"), t("state.completed")];
  const legend = [
    { label: scope, look: "dashed" },
    { label: completed, look: "done" },
  ];
  return (
    <Chart name="burn-up" title={t("insights.burnUp")} legend={legend}>
      <ComposedChart
        responsive
        className="plot"
        data={[{ ...first, at: from }, ...points]}
        margin={{ top: 8, right: 24, bottom: 0, left: 0 }}
        aria-label={t("board.progress", { done: last.completed, total: last.scope })}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis
          {...AXIS}
          dataKey="at"
          type="number"
          domain={[from, to]}
          ticks={ticks}
          tickFormatter={label}
        />
        <YAxis {...AXIS} axisLine={false} allowDecimals={false} width="auto" />
        <Tooltip
          {...TOOLTIP}
          cursor={{ stroke: "var(--edge)" }}
          labelFormatter={(at) => formatDate(Number(at))}
        />
        <Area
          {...STEPS}
          dataKey="completed"
          name={completed}
          stroke="var(--success)"
          strokeWidth={2}
          fill="var(--success)"
          fillOpacity={0.12}
        />
        <Line
          {...STEPS}
          dataKey="scope"
          name={scope}
          stroke="var(--text-muted)"
          strokeWidth={1.5}
          strokeDasharray="4 3"
        />
      </ComposedChart>
    </Chart>
  );
}
