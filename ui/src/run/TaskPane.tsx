// The chosen task of a run: what its agent says and does, and what it needs of the person.
import { t } from "i18next";
import { CircleDashed, GitBranch } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import type { Card, HeldTask, RunTask } from "../backend";
import { useStores, useTaskPanel } from "../backend/queries";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { CommandButton } from "../components/buttons";
import { Composer } from "../components/Composer";
import { Path } from "../components/Path";
import { Placeholder } from "../components/Placeholder";
import { RichText } from "../components/RichText";
import { Summary } from "../evidence/Summary";
import { visible } from "../evidence/visible";
import { openChanges, openWorkflow } from "../frame/route";
import { keyOf } from "../state/drafts";
import { Reply, replyCommands } from "../task/Reply";
import type { Plan } from "../workflow/plan";
import { hasAgent, isActive } from "./Doing";
import { PermissionRequest } from "./Permission";
import type { Row } from "./rows";
import { Transcript } from "./Transcript";
import { CommandLine } from "./Trouble";
import { listOf, usageOf } from "./wording";

interface Props {
  plan: Plan;
  row: Row;
  isRunning: boolean;
}

export function TaskPane({ plan, row, isRunning }: Props) {
  const task = row.kind === "begun" ? row.task : undefined;
  // It may have been deleted since the run began it.
  const exists = plan.card(row.id) !== undefined;
  const hold = { tasks: [row.id], column: "you" as const, lane: null, above: null, below: null };
  const stop =
    task &&
    isRunning &&
    hasAgent(task) &&
    command("stopAgent", () => plan.attempt({ kind: "move", cards: hold }));
  const changes = task && exists && command("showChanges", () => openChanges(plan.ref, row.id));
  const open = exists && command("showTask", () => openWorkflow(plan.ref, row.id));
  useCommands(() => [stop, changes, open]);
  const tries =
    task && isActive(task) && task.tries > 0 ? [t("run.comingBack", { tries: task.tries })] : [];
  return (
    <div className="run-task">
      <header>
        <div className="fill">
          <h2 className="one-line">{row.name}</h2>
          <p className="count one-line">
            {[row.id, ...(task ? usageOf(task) : []), ...tries].join(" · ")}
          </p>
        </div>
        {stop && <CommandButton command={stop} look="compact" />}
        {changes && (
          <CommandButton command={{ ...changes, label: t("merging.diff") }} look="compact" />
        )}
        {open && <CommandButton command={open} />}
      </header>
      {row.kind === "held" && <Held held={row.held} />}
      {row.kind === "coming" && <Coming card={row.card} isRunning={isRunning} />}
      {task && <Transcript key={task.started_at} workflow={plan.ref} task={task} />}
      {task && exists && <Foot {...{ plan, task, isRunning }} />}
      {task?.worktree && (!isRunning || task.stage === "dropped" || task.stage === "failed") && (
        <p className="run-kept count">
          {t("run.kept")} <Path path={visible(task.worktree)} />
        </p>
      )}
    </div>
  );
}

function Held({ held: { lacks, branch, commands } }: { held: HeldTask }) {
  return (
    <Placeholder icon={GitBranch} title={t("run.heldTitle")}>
      <p>{t("run.heldBody", { tasks: listOf(lacks), branch })}</p>
      {commands.map((line) => (
        <CommandLine key={line} command={line} />
      ))}
    </Placeholder>
  );
}

function Coming({ card: { waits_for }, isRunning }: { card: Card; isRunning: boolean }) {
  const next = t(isRunning ? "run.beginsNext" : "run.beginsNever");
  return (
    <Placeholder icon={CircleDashed} title={t("run.notBegun")}>
      <p>{waits_for.length > 0 ? t("run.beginsAfter", { tasks: listOf(waits_for) }) : next}</p>
    </Placeholder>
  );
}

interface FootProps {
  plan: Plan;
  task: RunTask;
  isRunning: boolean;
}

function Foot({ plan, task, isRunning }: FootProps) {
  const { ref: workflow } = plan;
  const { task_id, permission } = task;
  const foot = useRef<HTMLElement>(null);
  const [isWanted, setIsWanted] = useState(false);
  const panel = useTaskPanel(workflow, task_id).data;
  const need = useStores()
    .data?.find(({ folder }) => folder === workflow.store)
    ?.needs.find((one) => one.workflow_id === workflow.id && one.task_id === task_id);
  const listens = isRunning && !need && (isActive(task) || task.stage === "interrupted");
  useCommands(() => [
    listens && command("tellAgent", () => setIsWanted(true)),
    ...(need && panel ? replyCommands(workflow, panel, foot.current) : []),
  ]);
  const asking = (children: ReactNode) => <div className="run-asking">{children}</div>;
  return (
    <footer ref={foot}>
      {isRunning &&
        permission &&
        asking(<PermissionRequest key={permission.id} {...{ workflow, permission }} />)}
      {need &&
        asking(
          <Reply
            {...{ workflow }}
            task={task_id}
            status={need.status}
            hasQuestion={need.text !== null}
          >
            {need.evidence && (
              <Summary workflow={workflow} task={task_id} evidence={need.evidence} />
            )}
            {task.stage === "failed" ? (
              // The runner's own question repeats the end of the transcript, and in English.
              <p>{t("run.whatNow")}</p>
            ) : need.text ? (
              // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and holds nothing to focus.
              <div className="run-question" tabIndex={0}>
                <RichText text={need.text} />
              </div>
            ) : (
              <p>{t(need.status === "review" ? "reply.reviewTitle" : "reply.holdTitle")}</p>
            )}
          </Reply>,
        )}
      <Composer
        draftKey={keyOf(workflow, task_id, "note")}
        label={t("run.tell")}
        send={(text) => plan.save({ kind: "note", task: task_id, text }, { quietly: true })}
        isWanted={isWanted}
        stays={listens}
        close={(isByKey) => {
          setIsWanted(false);
          if (isByKey) document.querySelector<HTMLElement>(".run-row[aria-current]")?.focus();
        }}
      />
    </footer>
  );
}
