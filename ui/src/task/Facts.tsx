import { t } from "i18next";
import type { ReactNode } from "react";
import type { Choice } from "../commands/catalogue";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { TextButton } from "../components/Button";
import { Holder, isOwnClaim } from "../components/Holder";
import { PriorityIcon, StateIcon, stateOf } from "../components/icons";
import { formatDate } from "../i18n/time";
import { openMenu } from "../overlays/menu";
import { pick } from "../overlays/picker";
import { isShared, useShare } from "../sharing/status";
import {
  assigneeChoices,
  groupChoices,
  parentChoices,
  priorityChoices,
  statusChoices,
} from "./choices";
import { type TaskProps, TextField } from "./fields";

/** A longer list is searched, not scrolled. */
const LONGEST_MENU = 12;

function fact(label: string, value: ReactNode) {
  return (
    value && (
      <div>
        <dt>{label}</dt>
        <dd>{value}</dd>
      </div>
    )
  );
}

function chosenFact(
  { plan }: TaskProps,
  label: string,
  choices: () => Choice[],
  shown: ReactNode,
  aside?: ReactNode,
) {
  return fact(
    label,
    <>
      <button
        type="button"
        className="task-choice"
        aria-description={label}
        aria-haspopup="menu"
        disabled={plan.isArchived}
        onClick={(event) => {
          const all = choices();
          if (all.length > LONGEST_MENU) pick(label, choices);
          else openMenu(event, label, all);
        }}
      >
        {shown}
      </button>
      {aside && <span className="task-aside">{aside}</span>}
    </>,
  );
}

const orNone = (text: string | null | undefined) => (
  <span className={text ? "one-line" : "muted"}>{text ?? t("app.none")}</span>
);

export function Facts(props: TaskProps) {
  const { plan, task } = props;
  const [state, tasks, inherited] = [stateOf(task), [task.id], task.inherited_priority];
  const mayTakeOver =
    task.status === "in_progress" && !(task.claim && isOwnClaim(task.claim)) && !plan.isArchived;
  const share = useShare(plan.ref);
  const [assignee, priority] = [task.assignee ?? null, task.priority ?? "medium"];
  const isMine = assignee === share?.people[0];
  const takeOver = command("takeOver", () => plan.attemptChange(tasks, { status: "in_progress" }));
  useCommands(() => [mayTakeOver && takeOver]);
  return (
    <dl className="task-facts">
      {chosenFact(
        props,
        t("field.status"),
        () => statusChoices(plan, tasks, task.statuses),
        <>
          <StateIcon state={state} />
          {t(`state.${state}`)}
        </>,
      )}
      {fact(
        t(task.status === "completed" ? "task.finisher" : "task.holder"),
        task.claim && task.status !== "cancelled" && (
          <>
            <Holder claim={task.claim} showsAge={task.column !== "done"} />
            {mayTakeOver && <TextButton onClick={takeOver.run}>{takeOver.label}</TextButton>}
            {task.claim.lapsed && <span className="task-aside">{t("claim.handedOn")}</span>}
          </>
        ),
      )}
      {(isShared(share) || assignee) &&
        chosenFact(
          props,
          t("field.assignee"),
          () => assigneeChoices(plan, tasks),
          <span className={assignee ? "one-line" : "muted"}>
            {isMine ? t("people.me", { name: assignee }) : (assignee ?? t("people.anyone"))}
          </span>,
          isShared(share) &&
            assignee &&
            !isMine &&
            task.status === "pending" &&
            t("people.theirAgents"),
        )}
      {chosenFact(
        props,
        t("field.priority"),
        () => priorityChoices(plan, tasks, priority),
        <>
          <span aria-hidden="true" className="choice-icon">
            <PriorityIcon priority={priority} />
          </span>
          {t(`priority.${priority}`)}
        </>,
        inherited && t("task.inherited", { priority: t(`priority.${inherited}`) }),
      )}
      {chosenFact(
        props,
        t("field.group"),
        () => groupChoices(plan, tasks),
        orNone(task.group_name),
      )}
      {fact(
        t("field.type"),
        <TextField {...props} field="type" placeholder={t("task.typePlaceholder")} />,
      )}
      {fact(
        t("field.estimated_minutes"),
        <TextField
          {...props}
          field="estimated_minutes"
          placeholder={t("task.estimatePlaceholder")}
        />,
      )}
      {fact(
        t("field.needs_review"),
        <label className="task-check">
          <input
            type="checkbox"
            checked={task.needs_review ?? false}
            disabled={plan.isArchived}
            onChange={({ target }) => plan.attemptChange(tasks, { needs_review: target.checked })}
          />
          {t("task.needsReview")}
        </label>,
      )}
    </dl>
  );
}

/** What is seldom needed. */
export function SmallPrint(props: TaskProps) {
  const { plan, task } = props;
  const date = (time: number | null) => time !== null && formatDate(time);
  return (
    <dl className="task-facts task-small-print">
      {chosenFact(
        props,
        t("field.parent"),
        () => parentChoices(plan, [task.id]),
        orNone(task.part_of?.name),
      )}
      {fact(t("field.order"), <TextField {...props} field="order" placeholder={t("app.none")} />)}
      {fact(t("field.key"), <TextField {...props} field="key" placeholder={t("app.none")} />)}
      {fact(t("task.created"), date(task.created_at))}
      {fact(t("task.started"), date(task.started_at))}
      {fact(t("task.finished"), date(task.finished_at))}
    </dl>
  );
}
