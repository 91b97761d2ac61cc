// What stands above the diff: the checks, where the code is, and what differs from the report.
import { t } from "i18next";
import { GitBranch, GitCommitHorizontal, Info, ShieldQuestionMark, ShieldX } from "lucide-react";
import type { ReactNode } from "react";
import type { Evidence, TaskChanges, Unmerged, WorkflowRef } from "../backend";
import { CheckRuns } from "../checks/CheckRuns";
import { openChecks } from "../checks/ChecksDialog";
import { useChecks } from "../checks/queries";
import { TextButton } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { Path } from "../components/Path";
import { Findings } from "../evidence/Findings";
import { visible } from "../evidence/visible";

const SHOWN_PATHS = 20;
const COMMIT_DIGITS = 8;

interface Props {
  workflow: WorkflowRef;
  changes: TaskChanges;
  isAtWork: boolean;
  unmerged: Unmerged | undefined;
  /** Leads to the diff of the unattributed files. */
  children: ReactNode;
}

export function Facts({ workflow, changes, isAtWork, unmerged, children }: Props) {
  const { evidence, checks, failing, failures, is_kept } = changes;
  const isFailing = isAtWork && failing.length > 0;
  return (
    <>
      {isFailing && (
        <div>
          <p className="diff-fact" data-fact="refused">
            <ShieldX size={14} />
            {t("evidence.refused", { count: Math.max(1, failures) })}
          </p>
          <CheckRuns runs={failing} />
        </div>
      )}
      {evidence && (
        <>
          {isAtWork && <Remark text={t("evidence.earlier")} />}
          {!isFailing && (
            <div>
              {checks.length > 0 ? <CheckRuns runs={checks} /> : <NoChecks workflow={workflow} />}
            </div>
          )}
          <Whereabouts {...changes} evidence={evidence} />
          {unmerged && <Merging {...unmerged} />}
          <Findings evidence={evidence} most={SHOWN_PATHS}>
            {children}
          </Findings>
          {!is_kept && evidence.total.files > 0 && <Remark text={t("diff.notKept")} />}
          {evidence.total.files > changes.files.length && (
            <Remark
              text={t("diff.unlisted", { listed: changes.files.length, all: evidence.total.files })}
            />
          )}
        </>
      )}
    </>
  );
}

function Remark({ text }: { text: string }) {
  return (
    <p className="diff-fact muted">
      <Info size={14} />
      {text}
    </p>
  );
}

function NoChecks({ workflow }: { workflow: WorkflowRef }) {
  const { data } = useChecks(workflow);
  const hasNone = data?.checks.length === 0;
  return (
    <p className="diff-fact muted">
      <ShieldQuestionMark size={14} />
      {t("checks.noneRan")}
      {hasNone && (
        <TextButton data-action="checks" onClick={() => openChecks(workflow)}>
          {t("checks.setUp")}
        </TextButton>
      )}
    </p>
  );
}

function Whereabouts({
  evidence,
  worktree,
  worktree_is_gone,
}: TaskChanges & { evidence: Evidence }) {
  const { branch, commit, uncommitted, in_worktree, not_measured, outside_git, total } = evidence;
  if (not_measured || outside_git) return null;
  const place = !in_worktree ? "main" : worktree_is_gone ? "gone" : "worktree";
  return (
    <p className="diff-fact" data-fact="place">
      <GitCommitHorizontal size={14} />
      <span>
        {branch && <code className="chip">{visible(branch)}</code>}
        {commit && <code className="muted">{commit.slice(0, COMMIT_DIGITS)}</code>}
        <span>
          {t(`diff.place.${place}`)}
          {total.files > 0 && t(uncommitted ? "diff.uncommitted" : "diff.committed")}
        </span>
        {in_worktree && worktree && <Path path={visible(worktree)} />}
      </span>
    </p>
  );
}

function Merging({ command }: Unmerged) {
  return (
    <p className="diff-fact" data-fact="unmerged">
      <GitBranch size={14} />
      <span>
        <span>{t(command ? "diff.unmerged" : "diff.unmergedElsewhere")}</span>
        {command && <code className="merge-command">{visible(command)}</code>}
        {command && <CopyButton text={command} />}
      </span>
    </p>
  );
}
