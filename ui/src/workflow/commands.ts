import { t } from "i18next";
import { openChecks } from "../checks/ChecksDialog";
import { type Choice, type Command, command, offered } from "../commands/catalogue";
import { pick } from "../overlays/picker";
import { sharingMenu } from "../sharing/commands";
import { saveAsTemplate } from "../templates/saving";
import { pickExport } from "../transfer/exporting";
import { erase } from "./erasing";
import { duplicate, editGroup, editWorkflow, linkProject, newGroup } from "./forms";
import type { Plan } from "./plan";
import { copyPrompt } from "./prompts";

export function workflowCommands(plan: Plan) {
  return {
    prompt: command("copyWorkflowPrompt", () => copyPrompt(plan)),
    edit: command("editWorkflow", () => editWorkflow(plan)),
    project: command("linkProject", () => linkProject(plan)),
    checks: command("checks", () => openChecks(plan.ref)),
    newGroup: command("newGroup", () => newGroup(plan)),
    duplicate: command("duplicate", () => duplicate(plan)),
    template: command("saveTemplate", () => saveAsTemplate(plan)),
    export: command("exportWorkflow", () => pickExport(plan)),
    archive: command("archive", () => plan.attemptOnWorkflow({ kind: "archive" })),
    restore: command("restore", () => plan.attemptOnWorkflow({ kind: "restore" })),
    purge: command("purge", () => erase(plan)),
  };
}

export function workflowMenu(plan: Plan): Command[][] {
  const all = workflowCommands(plan);
  return plan.isArchived
    ? [[all.restore, all.duplicate, all.template, all.export], sharingMenu(plan), [all.purge]]
    : [
        [all.edit, all.project, all.checks, all.newGroup],
        [all.prompt, all.duplicate, all.template, all.export],
        sharingMenu(plan),
        [all.archive],
      ];
}

export function groupMenu(plan: Plan, group: string): Command[][] {
  const { groups } = plan;
  const at = groups.findIndex((lane) => lane.group === group);
  if (at < 0 || plan.isArchived) return [];
  const moveBefore = (index: number) => () =>
    plan.attemptOnWorkflow({ kind: "move_group", group, before: groups[index]?.group ?? null });
  return [
    [
      command("editGroup", () => editGroup(plan, group)),
      command("copyGroupPrompt", () => copyPrompt(plan, { group })),
    ],
    offered([
      at > 0 && command("groupUp", moveBefore(at - 1)),
      at < groups.length - 1 && command("groupDown", moveBefore(at + 2)),
      groups.length > 2 &&
        command("groupBefore", () =>
          pick(t("group.before"), () => [
            ...groups.flatMap(({ group: id, name }, index) =>
              id === group ? [] : [{ id, label: name, run: moveBefore(index) }],
            ),
            { id: "last", label: t("group.last"), run: moveBefore(groups.length) },
          ]),
        ),
    ]),
    [command("dissolveGroup", () => plan.attemptOnWorkflow({ kind: "dissolve_group", group }))],
  ];
}

/** The palette's way to a group's menu. */
export function pickGroupAction(plan: Plan) {
  const choices = () =>
    plan.latest.groups.map(
      ({ group, name }): Choice => ({
        id: group,
        label: name,
        run: () => pick(name, () => groupMenu(plan.latest, group).flat()),
      }),
    );
  pick(t("field.group"), choices);
}
