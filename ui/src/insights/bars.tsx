// Charts of a few named amounts. They are tables too, so that every value can be read out.
import { t } from "i18next";
import type { Served, TypeTime } from "../backend";
import { formatNumber, formatSeconds } from "../i18n/time";
import { Chart } from "./parts";

const MOST_ROWS = 8;

interface Row {
  name: string;
  bars: { look: string; label?: string; amount: number; text: string }[];
  aside: string;
}

export function Bars({ rows }: { rows: Row[] }) {
  const shown = rows.slice(0, MOST_ROWS);
  const most = Math.max(1, ...shown.flatMap(({ bars }) => bars.map(({ amount }) => amount)));
  return (
    <>
      <table className="bars">
        <tbody>
          {shown.map(({ name, bars, aside }) => (
            <tr key={name}>
              <th scope="row" className="one-line" data-tip={name}>
                {name}
              </th>
              <td>
                {bars.map(({ look, label, amount, text }) => (
                  <span key={look} className="bar-line">
                    <span
                      className={`bar ${look}`}
                      style={{ width: `calc((100% - 80px) * ${amount / most})` }}
                    />
                    {label && <span className="for-screen-readers">{label} </span>}
                    {text}
                  </span>
                ))}
              </td>
              <td className="bar-aside">{aside}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MOST_ROWS && (
        <p className="chart-note">{t("app.andMore", { more: rows.length - MOST_ROWS })}</p>
      )}
    </>
  );
}

export function EstimatesByType({ types }: { types: TypeTime[] }) {
  const estimated = { label: t("insights.estimated"), look: "faint" };
  const actual = { label: t("insights.actual"), look: "accent" };
  const bar = (series: typeof actual, amount: number) => ({
    ...series,
    amount,
    text: formatSeconds(amount),
  });
  const rows = types
    .filter(({ time }) => time.measured > 0)
    .map(({ kind, time: { against_estimate: both, measured, seconds } }) => ({
      name: kind ?? t("insights.noType"),
      bars: both
        ? [bar(estimated, both.estimated_seconds), bar(actual, both.actual_seconds)]
        : [bar(actual, seconds)],
      aside: t("insights.tasks", { count: both?.tasks ?? measured }),
    }));
  return (
    <Chart
      name="estimates"
      title={t("insights.estimates")}
      legend={[estimated, actual]}
      empty={rows.length === 0 && t("insights.noTimes")}
    >
      <Bars rows={rows} />
    </Chart>
  );
}

export function TokensServed({ served }: { served: Served[] }) {
  const rows = served.map(({ tool, calls, tokens }) => ({
    name: tool.replace(/^workflow_/, ""),
    bars: [{ look: "accent", amount: tokens, text: formatNumber(tokens) }],
    aside: t("insights.replies", { count: calls }),
  }));
  return (
    <Chart
      name="tokens"
      title={t("insights.servedByTool")}
      empty={rows.length === 0 && t("insights.noneServed")}
    >
      <Bars rows={rows} />
    </Chart>
  );
}
