import { t } from "i18next";
import type { Report } from "../backend";
import { type State, StateIcon } from "../components/icons";
import { formatSeconds } from "../i18n/time";
import { Chart, nameOfWorker } from "./parts";

interface Props {
  report: Report;
  openTask: (task: string) => void;
}

export function Stalls({ report: { stalls, bottlenecks }, openTask }: Props) {
  const lines = new Map<string, { name: string; state: State; why: string[] }>();
  for (const { id, name, kind, seconds, expected_seconds, worker } of stalls.items) {
    const why = t(`insights.stall.${kind}`, {
      replace: {
        time: formatSeconds(seconds),
        expected: formatSeconds(expected_seconds ?? 0),
        agent: nameOfWorker(worker),
      },
    });
    const state = kind === "blocked" || kind === "review" ? kind : "in_progress";
    lines.set(id, { name, state, why: [why] });
  }
  for (const { id, name, status, waiting } of bottlenecks) {
    const line = lines.get(id) ?? { name, state: status === "pending" ? "ready" : status, why: [] };
    line.why.push(t("insights.waiting", { count: waiting }));
    lines.set(id, line);
  }
  const more = stalls.count - stalls.items.length;
  return (
    <Chart
      name="stalls"
      title={t("insights.stalls")}
      isWide
      empty={lines.size === 0 && t("insights.noStalls")}
    >
      <ul className="stalls">
        {[...lines].map(([id, { name, state, why }]) => (
          <li key={id}>
            <button type="button" className="entry" onClick={() => openTask(id)}>
              <StateIcon state={state} labelled />
              <span className="one-line fill">{name}</span>
              <span className="stall-why one-line">{why.join(" · ")}</span>
            </button>
          </li>
        ))}
      </ul>
      {more > 0 && <p className="chart-note">{t("app.andMore", { more })}</p>}
    </Chart>
  );
}
