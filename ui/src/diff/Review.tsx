// A task's changes, with all that a review of them needs.
import { t } from "i18next";
import { FileCheck, FileClock, FileQuestionMark } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import type { TaskChanges, TaskPanel, WorkflowRef } from "../backend";
import { useStores } from "../backend/queries";
import { openChecks } from "../checks/ChecksDialog";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { TextButton } from "../components/Button";
import { CommandButton } from "../components/buttons";
import { StateIcon, stateOf } from "../components/icons";
import { Placeholder } from "../components/Placeholder";
import { Total, TouchedBadge, TrustBadge } from "../evidence/badges";
import { useMarks } from "../evidence/Marks";
import { closeChanges } from "../frame/route";
import { isBoolean, useRemembered } from "../state/remembered";
import { Reply, replyCommands } from "../task/Reply";
import { Diffs } from "./Diffs";
import { Facts } from "./Facts";
import { byFolder } from "./FileList";
import "./review.css";
import "./lines.css";

const SCOPES = ["files", "since", "unattributed"] as const;
type Scope = (typeof SCOPES)[number];

interface Props {
  workflow: WorkflowRef;
  task: TaskPanel;
  changes: TaskChanges;
  file: string | undefined;
}

export function Review({ workflow, task, changes, file }: Props) {
  const root = useRef<HTMLDivElement>(null);
  const [isSplit, setIsSplit] = useRemembered("split-diff", false, isBoolean);
  const [wanted, setWanted] = useState<Scope>();
  const scopes = SCOPES.filter((one) =>
    one === "unattributed" ? changes.unattributed.length > 0 : changes[one],
  );
  const scope = scopes.find((one) => one === wanted) ?? "files";
  const listed = changes[scope];
  const files = useMemo(() => byFolder(listed ?? []), [listed]);
  const store = useStores().data?.find(({ folder }) => folder === workflow.store);
  const isArchived = store?.workflows.find(({ id }) => id === workflow.id)?.status === "archived";
  const { unmerged } = useMarks();
  const { status } = task;
  const { evidence, trust } = changes;
  const isHandedIn = status === "review" || status === "completed";
  const takesReply = isHandedIn && !isArchived;

  const back = command("closeChanges", closeChanges);
  const split = command("splitDiff", () => setIsSplit(!isSplit), isSplit);
  const checks = command("checks", () => openChecks(workflow));
  const turnTo = (one: Scope) => () => setWanted(scope === one ? "files" : one);
  useCommands(() => [
    files.length > 0 && split,
    scopes.includes("since") && command("sinceReview", turnTo("since"), scope === "since"),
    scopes.includes("unattributed") &&
      command("showUnattributed", turnTo("unattributed"), scope === "unattributed"),
    ...(takesReply ? replyCommands(workflow, task, root.current, closeChanges) : []),
    checks,
  ]);

  return (
    <div ref={root} className="page">
      <header className="bar-header changes-header">
        <CommandButton command={back} />
        <StateIcon state={stateOf(task)} labelled />
        <span className="muted">{task.id}</span>
        <h1 className="one-line">{task.name}</h1>
        {isHandedIn && <TrustBadge trust={trust} isDone={status === "completed"} />}
        <TouchedBadge {...evidence} />
        <span className="fill" />
        {evidence && evidence.total.files > 0 && <Total total={evidence.total} />}
        {files.length > 0 && <CommandButton command={split} look="compact" />}
        <CommandButton command={checks} look="compact" />
      </header>
      {scopes.length > 1 && (
        <div className="changes-scopes">
          {scopes.map((one) => (
            <button
              key={one}
              type="button"
              className="button quiet"
              data-scope={one}
              aria-pressed={one === scope}
              onClick={() => setWanted(one)}
            >
              {t(`diff.scope.${one}`)}
              <span className="count">{changes[one]?.length}</span>
            </button>
          ))}
        </div>
      )}
      <Diffs
        key={scope}
        {...{ workflow, files, isSplit }}
        task={task.id}
        isKept={changes.is_kept}
        takesComments={takesReply}
        first={wanted ? undefined : file}
      >
        <Facts
          {...{ workflow, changes }}
          isAtWork={!isHandedIn && status !== "cancelled"}
          unmerged={unmerged.get(task.id)}
        >
          {scope !== "unattributed" && scopes.includes("unattributed") && (
            <TextButton onClick={turnTo("unattributed")}>{t("diff.showThem")}</TextButton>
          )}
        </Facts>
        {files.length === 0 && <Nothing {...{ changes, scope, isHandedIn }} />}
      </Diffs>
      {takesReply && (
        <footer className="changes-footer">
          <Reply
            workflow={workflow}
            task={task.id}
            status={status}
            hasQuestion={false}
            isUnderDiff
            hasLines={files.some(({ patch }) => patch)}
            onSent={closeChanges}
          />
        </footer>
      )}
    </div>
  );
}

function Nothing(props: { changes: TaskChanges; scope: Scope; isHandedIn: boolean }) {
  const { evidence } = props.changes;
  if (!evidence && !props.isHandedIn) {
    return (
      <Placeholder icon={FileClock} title={t("diff.earlyTitle")}>
        <p>{t("diff.earlyBody")}</p>
      </Placeholder>
    );
  }
  if (!evidence || evidence.not_measured) {
    const why = t(`notMeasured.${evidence?.not_measured ?? "no_claim"}`);
    return (
      <Placeholder icon={FileQuestionMark} title={t("diff.unmeasuredTitle")}>
        <p>{evidence ? t("diff.unmeasuredBody") : t("evidence.notMeasured", { why })}</p>
      </Placeholder>
    );
  }
  return (
    <Placeholder icon={FileCheck} title={t("diff.emptyTitle")}>
      <p>{t(props.scope === "since" ? "diff.emptySince" : "diff.emptyBody")}</p>
    </Placeholder>
  );
}
