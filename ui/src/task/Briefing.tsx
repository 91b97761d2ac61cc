import { t } from "i18next";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useBriefing } from "../backend/queries";
import { Problem } from "../components/notices";
import { explain } from "../i18n/explain";
import { formatNumber } from "../i18n/time";
import { isBoolean, useRemembered } from "../state/remembered";
import type { TaskProps } from "./fields";

/** "What Claude sees": the reply that an agent gets for this task, set out to be read. */
export function Briefing({ plan, task }: TaskProps) {
  const { data, error } = useBriefing(plan.ref, task.id);
  const [isOpen, setIsOpen] = useRemembered("briefing", false, isBoolean);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <section className="briefing">
      <h3>
        <button type="button" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          <Chevron size={14} className="muted" />
          <span className="fill">{t("task.briefing")}</span>
          {data && (
            <span className="count">
              {t("context.aboutTokens", { tokens: formatNumber(data.tokens) })}
            </span>
          )}
        </button>
      </h3>
      {isOpen && error && <Problem text={explain(error)} />}
      {isOpen && data && (
        <>
          <p className="field-hint">
            {t("task.briefingHint", { budget: formatNumber(data.budget) })}
          </p>
          <Json text={data.text} />
        </>
      )}
    </section>
  );
}

/** A long line wraps under its own indent. */
function Json({ text }: { text: string }) {
  const lines = JSON.stringify(JSON.parse(text), null, 2).split("\n");
  return (
    <pre>
      {[...lines.entries()].map(([number, line]) => (
        <span key={number} style={{ paddingLeft: `${line.search(/\S/) + 2}ch` }}>
          {line.trimStart()}
        </span>
      ))}
    </pre>
  );
}
