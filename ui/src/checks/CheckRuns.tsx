import { t } from "i18next";
import { Check, ChevronRight, X } from "lucide-react";
import type { CheckRun, CheckVerdict } from "../backend";
import { formatSeconds } from "../i18n/time";
import "./checks.css";

function Verdict({ check: { name, passed, timed_out, milliseconds } }: { check: CheckVerdict }) {
  const Icon = passed ? Check : X;
  const time = milliseconds < 1000 ? t("checks.underASecond") : formatSeconds(milliseconds / 1000);
  const outcome = passed ? "passed" : timed_out ? "timedOut" : "failed";
  return (
    <span className="verdict" data-passed={passed}>
      <Icon size={14} />
      <span className="one-line">{name}</span>
      <span className="count">{t(`checks.outcome.${outcome}`, { time })}</span>
    </span>
  );
}

export function Verdicts({ checks }: { checks: CheckVerdict[] }) {
  return checks.map((check) => <Verdict key={check.name} check={check} />);
}

/** A command's last lines say how it ended. */
export function showEnd(output: HTMLElement | null) {
  if (output) output.scrollTop = output.scrollHeight;
}

/** Each opens to its output, and one that failed is open from the start. */
export function CheckRuns({ runs }: { runs: CheckRun[] }) {
  return runs.map((run) => (
    <details
      key={run.name}
      className="check-run"
      open={!run.passed}
      onToggle={({ currentTarget }) => showEnd(currentTarget.querySelector("pre"))}
    >
      <summary>
        <Verdict check={run} />
        <code className="one-line fill muted">{run.command}</code>
        <ChevronRight size={14} className="muted" />
      </summary>
      {run.output.trim() ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing to focus.
        <pre tabIndex={0}>{run.output.trimEnd()}</pre>
      ) : (
        <p className="field-hint">
          {t(run.command ? "checks.noOutput" : "checks.outputElsewhere")}
        </p>
      )}
    </details>
  ));
}
