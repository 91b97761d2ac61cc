// The dialogs that change workflows and groups.
import { t } from "i18next";
import { backend, type Described, failureOf, type Saved } from "../backend";
import { openWorkflow } from "../frame/route";
import { Explained } from "../i18n/explain";
import { openForm } from "../overlays/form";
import { Plan } from "./plan";

function describing({ name, description }: Described) {
  return {
    name: { label: t("field.name"), value: name },
    description: { label: t("field.description"), value: description, rows: 3 },
  };
}

/** What the person left alone is not sent, so it cannot overwrite an agent's change to it. */
function describe(plan: Plan, title: string, read: (plan: Plan) => Described, group?: string) {
  const opened = read(plan);
  let base = opened;
  const submit = async (typed: Described) => {
    const changed = (field: keyof Described) =>
      typed[field] === opened[field] ? null : typed[field];
    const change = { name: changed("name"), description: changed("description"), base };
    if (change.name === null && change.description === null) return;
    try {
      await plan.saveOnWorkflow(
        group ? { kind: "edit_group", group, ...change } : { kind: "describe", ...change },
      );
    } catch (error) {
      if (failureOf(error)?.cause?.kind !== "changed_meanwhile") throw error;
      base = read(new Plan(plan.ref, await backend.board(plan.ref)));
      throw new Explained(
        t("edit.formClash", { theirs: [base.name, base.description].filter(Boolean).join("\n") }),
      );
    }
  };
  openForm({ title, fields: describing(opened), action: t("app.save"), submit });
}

export const openMadeIn = (store: string) => (saved: Saved) =>
  saved.made && openWorkflow({ store, id: saved.made });

export function editWorkflow(plan: Plan) {
  describe(plan, t("workflow.edit"), ({ board }) => ({
    name: board.workflow.name,
    description: board.description,
  }));
}

export function linkProject(plan: Plan) {
  openForm({
    title: t("field.project"),
    fields: {
      folder: {
        label: t("workflow.folder"),
        value: plan.board.workflow.project_folder ?? "",
        hint: t("workflow.folderHint"),
        isFolder: true,
      },
    },
    action: t("app.save"),
    submit: ({ folder }) => plan.saveOnWorkflow({ kind: "link_project", folder }),
  });
}

export function duplicate(plan: Plan) {
  const value = t("workflow.copyName", { name: plan.board.workflow.name });
  openForm({
    title: t("workflow.duplicate"),
    fields: { name: { label: t("field.name"), value, hint: t("workflow.duplicateHint") } },
    action: t("app.create"),
    submit: ({ name }) => plan.saveOnWorkflow({ kind: "duplicate", name }),
    after: openMadeIn(plan.ref.store),
  });
}

export function newGroup(plan: Plan, after?: (group: string) => unknown) {
  openForm({
    title: t("group.new"),
    fields: describing({ name: "", description: "" }),
    action: t("app.create"),
    submit: (described) => plan.saveOnWorkflow({ kind: "create_group", ...described }),
    after: ({ made }) => made && after?.(made),
  });
}

export function editGroup(plan: Plan, group: string) {
  const read = ({ groups }: Plan) => {
    const { name = "", description = "" } = groups.find((lane) => lane.group === group) ?? {};
    return { name, description };
  };
  describe(plan, t("group.edit"), read, group);
}
