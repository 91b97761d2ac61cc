import { t } from "i18next";
import { Verdicts } from "../checks/CheckRuns";
import { Badge, TrustBadge } from "../evidence/badges";
import { useMarks } from "../evidence/Marks";
import { useTaskChanges } from "../evidence/queries";
import { ChangesButton, Summary } from "../evidence/Summary";
import type { TaskProps } from "./fields";
import { Section } from "./Section";

/** What was measured of a task that has been handed in, or that its checks have refused. */
export function Evidence({ plan, task }: TaskProps) {
  const { unmerged } = useMarks();
  if (task.status === "in_progress") return <AtWork plan={plan} task={task} />;
  const isDone = task.status === "completed";
  const { trust = "reported", evidence } = task.output ?? {};
  if (!evidence && !isDone) return null;
  const badges = (
    <>
      {(isDone || task.status === "review") && <TrustBadge trust={trust} isDone={isDone} />}
      {unmerged.has(task.id) && <Badge kind="unmerged" />}
    </>
  );
  return (
    <Section title={t("diff.title")}>
      {evidence ? (
        <Summary workflow={plan.ref} task={task.id} evidence={evidence}>
          {badges}
        </Summary>
      ) : (
        <p className="evidence-line">
          {badges}
          <span className="count">{t("diff.unmeasuredTitle")}</span>
        </p>
      )}
    </Section>
  );
}

function AtWork({ plan, task }: TaskProps) {
  const { data } = useTaskChanges(plan.ref, task.id, true);
  if (!data || (data.failing.length === 0 && !data.evidence)) return null;
  return (
    <Section title={t("diff.title")}>
      <div className="evidence">
        <p className="muted">
          {data.failing.length > 0
            ? t("evidence.refused", { count: Math.max(1, data.failures) })
            : t("evidence.earlier")}
        </p>
        <div className="evidence-line">
          <ChangesButton workflow={plan.ref} task={task.id} />
          <Verdicts checks={data.failing} />
        </div>
      </div>
    </Section>
  );
}
