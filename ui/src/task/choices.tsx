// The values that a task's fields can be given, as lines for a menu or a picker.

import { t } from "i18next";
import { Layers, Plus, User, Users } from "lucide-react";
import type { Priority, Status, StatusChoice } from "../backend";
import { listedStores } from "../backend/queries";
import type { Choice } from "../commands/catalogue";
import { PriorityIcon, ProgressRing, StateIcon, stateOf } from "../components/icons";
import { explainCause } from "../i18n/explain";
import { PRIORITIES, STATUSES } from "../i18n/history";
import { isShared, shareOf } from "../sharing/status";
import { newGroup } from "../workflow/forms";
import type { Plan } from "../workflow/plan";

/** The value that all of `tasks` share, if they share one. */
function shared<K extends "status" | "priority" | "group" | "assignee">(
  plan: Plan,
  tasks: string[],
  field: K,
) {
  const wanted = new Set(tasks);
  const values = new Set(
    plan.board.cards.filter(({ id }) => wanted.has(id)).map((card) => card[field]),
  );
  return values.size === 1 ? [...values][0] : undefined;
}

export function taskChoices(
  plan: Plan,
  run: (task: string) => unknown,
  except: string[] = [],
): Choice[] {
  const skipped = new Set(except);
  return plan.latest.board.cards
    .filter(({ id }) => !skipped.has(id))
    .map((card) => ({
      id: card.id,
      label: card.name,
      hint: card.id,
      icon: <StateIcon state={stateOf(card)} />,
      run: () => run(card.id),
    }));
}

export function statusChoices(plan: Plan, tasks: string[], known: StatusChoice[] = []): Choice[] {
  const current = shared(plan, tasks, "status");
  return STATUSES.map((value: Status) => {
    const refusal = known.find(({ status }) => status === value)?.refusal;
    return {
      id: value,
      label: t(`status.${value}`),
      icon: <StateIcon state={value === "pending" ? "ready" : value} />,
      isChecked: value === current,
      refusal: refusal ? explainCause(refusal) : undefined,
      run: () => value !== current && plan.attemptChange(tasks, { status: value }),
    };
  });
}

export function priorityChoices(
  plan: Plan,
  tasks: string[],
  current = shared(plan, tasks, "priority"),
): Choice[] {
  return PRIORITIES.map((value: Priority) => ({
    id: value,
    label: t(`priority.${value}`),
    icon: <PriorityIcon priority={value} />,
    isChecked: value === current,
    run: () => plan.attemptChange(tasks, { priority: value }),
  }));
}

export function groupChoices(plan: Plan, tasks: string[]): Choice[] {
  const current = shared(plan, tasks, "group");
  const moveTo = (value: string | null) => plan.attemptChange(tasks, { group: value ?? "" });
  const lanes = [...plan.latest.groups, { group: null, name: t("board.noGroup") }];
  return [
    ...lanes.map(({ group, name }) => ({
      id: group ?? "none",
      label: name,
      icon: <Layers size={14} />,
      isChecked: group === current,
      run: () => moveTo(group),
    })),
    {
      id: "new",
      label: t("command.newGroup"),
      icon: <Plus size={14} />,
      run: () => newGroup(plan, moveTo),
    },
  ];
}

/** Once sharing has stopped, an assignee can only be taken off. */
export function assigneeChoices(plan: Plan, tasks: string[]): Choice[] {
  const [share, current] = [shareOf(plan.ref), shared(plan, tasks, "assignee")];
  const assign = (value: string) => () => plan.attemptChange(tasks, { assignee: value });
  return [
    ...(isShared(share) ? share.people : []).map((name, at) => ({
      id: `person:${name}`,
      label: at === 0 ? t("people.me", { name }) : name,
      icon: <User size={14} />,
      isChecked: name === current,
      run: assign(name),
    })),
    {
      id: "anyone",
      label: t("people.anyone"),
      icon: <Users size={14} />,
      isChecked: current === null,
      run: assign(""),
    },
  ];
}

/** The other workflows of the plan's project that can take tasks. */
export function workflowChoices(plan: Plan, tasks: string[]): Choice[] {
  const { id: own, project_folder } = plan.board.workflow;
  const listed = listedStores().find(({ folder }) => folder === plan.ref.store)?.workflows ?? [];
  return listed
    .filter((it) => it.id !== own && it.project_folder === project_folder)
    .filter(({ status }) => status !== "archived")
    .map(({ id, name, progress }) => ({
      id,
      label: name,
      icon: <ProgressRing progress={progress} />,
      run: () => plan.attempt({ kind: "relocate", tasks, to: id }),
    }));
}

export function parentChoices(plan: Plan, tasks: string[]): Choice[] {
  const put = (parent: string) => plan.attemptChange(tasks, { parent });
  return [
    {
      id: "none",
      label: t("task.noParent"),
      icon: <span className="choice-blank" />,
      run: () => put(""),
    },
    ...taskChoices(plan, put, tasks),
  ];
}
