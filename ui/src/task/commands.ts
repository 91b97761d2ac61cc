import { t } from "i18next";
import type { Status } from "../backend";
import { type Command, command, offered } from "../commands/catalogue";
import { openChanges, openWorkflow } from "../frame/route";
import { openForm } from "../overlays/form";
import { pick } from "../overlays/picker";
import { isShared, shareOf } from "../sharing/status";
import { Signal } from "../state/signal";
import type { Plan } from "../workflow/plan";
import { copyPrompt } from "../workflow/prompts";
import {
  assigneeChoices,
  groupChoices,
  parentChoices,
  priorityChoices,
  statusChoices,
  taskChoices,
  workflowChoices,
} from "./choices";
import { typed } from "./fields";
import { link } from "./link";

/** The task whose name is to get the focus, once its panel shows it. */
export const taskToEdit = new Signal<string | null>(null);

const BEGUN: Status[] = ["in_progress", "review", "completed"];

function askForText(plan: Plan, tasks: string[], field: "type" | "estimated_minutes") {
  const placeholder = t(field === "type" ? "task.typePlaceholder" : "task.estimatePlaceholder");
  openForm({
    title: t("task.setForMany", { count: tasks.length }),
    fields: {
      value: { label: t(`field.${field}`), placeholder, hint: t("task.blankClears") },
    },
    action: t("app.save"),
    submit: ({ value }) =>
      plan.save({ kind: "change", tasks, change: typed(field, value), base: null }),
  });
}

function askForReview(plan: Plan, tasks: string[]) {
  const choice = (value: boolean) => ({
    id: String(value),
    label: t(value ? "task.needsReview" : "task.needsNoReview"),
    run: () => plan.attemptChange(tasks, { needs_review: value }),
  });
  pick(t("field.needs_review"), () => [choice(true), choice(false)]);
}

export function pickDependency(plan: Plan, task: string, present: string[] = []) {
  pick(t("task.pickDependency", { task }), () =>
    taskChoices(plan, (from) => link(plan, from, task), [task, ...present]),
  );
}

/** What can be done to one task or to many, in the sections of a menu. */
export function taskMenu(plan: Plan, tasks: string[]): Command[][] {
  const only = tasks.length === 1 && tasks[0];
  const isBegun = only && BEGUN.includes(plan.card(only)?.status ?? "pending");
  const changes = isBegun && command("showChanges", () => openChanges(plan.ref, only));
  if (tasks.length === 0 || plan.isArchived) return changes ? [[changes]] : [];
  const edit = (task: string) => {
    taskToEdit.set(task);
    openWorkflow(plan.ref, task);
  };
  return [
    offered([
      command("setStatus", () => pick(t("field.status"), () => statusChoices(plan, tasks))),
      command("setPriority", () => pick(t("field.priority"), () => priorityChoices(plan, tasks))),
      command("setGroup", () => pick(t("field.group"), () => groupChoices(plan, tasks))),
      isShared(shareOf(plan.ref)) &&
        command("assign", () => pick(t("field.assignee"), () => assigneeChoices(plan, tasks))),
    ]),
    offered([
      changes,
      only && command("editTask", () => edit(only)),
      only && command("addDependency", () => pickDependency(plan, only)),
      !only && command("setType", () => askForText(plan, tasks, "type")),
      !only && command("setEstimate", () => askForText(plan, tasks, "estimated_minutes")),
      !only && command("setReview", () => askForReview(plan, tasks)),
      command("setParent", () => pick(t("field.parent"), () => parentChoices(plan, tasks))),
      workflowChoices(plan, tasks).length > 0 &&
        command("moveTask", () => pick(t("task.moveTo"), () => workflowChoices(plan, tasks))),
      command("copyTaskPrompt", () => copyPrompt(plan, { tasks })),
    ]),
    [command("deleteTask", () => plan.attempt({ kind: "delete", tasks }))],
  ];
}
