// The measured facts of a task in brief, for its panel and its card under Needs you.
import { t } from "i18next";
import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import type { Evidence, WorkflowRef } from "../backend";
import { Verdicts } from "../checks/CheckRuns";
import { Button } from "../components/Button";
import { openChanges } from "../frame/route";
import { Total, TouchedBadge } from "./badges";
import { FileLine } from "./FileLine";
import { Findings } from "./Findings";

const SHOWN_FILES = 5;
const SHOWN_PATHS = 3;

interface Place {
  workflow: WorkflowRef;
  task: string;
}

export function ChangesButton({ workflow, task }: Place) {
  return (
    <Button data-action="changes" onClick={() => openChanges(workflow, task)}>
      <FileDiff size={14} />
      {t("command.showChanges")}
    </Button>
  );
}

/** `children` are badges, which go first. */
export function Summary(props: Place & { evidence: Evidence; children?: ReactNode }) {
  const { workflow, task, evidence, children } = props;
  const { changes, total, checks, not_measured } = evidence;
  const shown = changes.slice(0, SHOWN_FILES);
  return (
    <div className="evidence">
      <div className="evidence-line">
        <ChangesButton workflow={workflow} task={task} />
        {total.files > 0 && <Total total={total} />}
        {total.files === 0 && !not_measured && (
          <span className="count">{t("diff.emptyTitle")}</span>
        )}
      </div>
      <div className="evidence-line">
        {children}
        <TouchedBadge {...evidence} />
        <Verdicts checks={checks} />
      </div>
      <Findings evidence={evidence} most={SHOWN_PATHS} />
      <ul className="evidence-files">
        {shown.map((file) => (
          <li key={file.path}>
            <button
              type="button"
              className="file-line"
              tabIndex={-1}
              onClick={() => openChanges(workflow, task, file.path)}
            >
              <FileLine file={file} hasFolder />
            </button>
          </li>
        ))}
        {total.files > shown.length && (
          <li className="count">{t("app.andMore", { more: total.files - shown.length })}</li>
        )}
      </ul>
    </div>
  );
}
