// The dialogs that make and change workflows and groups.
import { t } from "i18next";
import { backend, type Saved, type StoreListing } from "../backend";
import { refreshStore } from "../backend/live";
import { currentRoute, openWorkflow } from "../frame/route";
import { openForm } from "../overlays/form";
import { toast } from "../overlays/toast";
import { save } from "../state/changes";
import type { Plan } from "./plan";

interface Described {
  name: string;
  description: string;
}

function describing({ name, description }: Described) {
  return {
    name: { label: t("field.name"), value: name },
    description: { label: t("field.description"), value: description, rows: 3 },
  };
}

/** What the person left alone is not sent, so it cannot overwrite an agent's change to it. */
function changesTo(before: Described, after: Described) {
  const changed = (field: keyof Described) =>
    after[field] === before[field] ? null : after[field];
  return before.name === after.name && before.description === after.description
    ? null
    : { name: changed("name"), description: changed("description") };
}

const openMadeIn = (store: string) => (saved: Saved) =>
  saved.made && openWorkflow({ store, id: saved.made });

export function newWorkflow(stores: StoreListing[]) {
  const route = currentRoute.get();
  const shown = route?.view === "workflow" ? route.workflow : null;
  const usable = stores.filter(({ failure }) => !failure);
  const home = usable.find(({ folder }) => folder === shown?.store) ?? usable[0] ?? stores[0];
  const beside = home?.workflows.find(
    ({ id, project_is_lost }) => id === shown?.id && !project_is_lost,
  );
  const options = usable.map(({ folder, is_default }) => ({
    value: folder,
    label: is_default ? t("store.default") : folder,
  }));
  openForm({
    title: t("workflow.new"),
    fields: {
      name: { label: t("field.name"), placeholder: t("workflow.namePlaceholder") },
      list: {
        label: t("workflow.list"),
        rows: 7,
        placeholder: t("workflow.listPlaceholder"),
        hint: t("workflow.listHint"),
      },
      project: {
        label: t("field.project"),
        value: beside?.project_folder ?? "",
        placeholder: t("app.optional"),
        isFolder: true,
      },
      store: {
        label: t("store.label"),
        value: home?.folder,
        options,
        isHidden: options.length < 2,
      },
    },
    action: t("app.create"),
    submit: async ({ store, ...draft }) => ({
      store,
      saved: await save(store, backend.createWorkflow(store, { ...draft, description: "" })),
    }),
    after: ({ store, saved }) => openMadeIn(store)(saved),
  });
}

export function editWorkflow(plan: Plan) {
  const before = { name: plan.board.workflow.name, description: plan.board.description };
  openForm({
    title: t("workflow.edit"),
    fields: describing(before),
    action: t("app.save"),
    submit: async (after) => {
      const changes = changesTo(before, after);
      if (changes) await plan.saveOnWorkflow({ kind: "describe", ...changes });
    },
  });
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

/** It asks first, being the one change that no Undo takes back. */
export function purge(plan: Plan) {
  const { name } = plan.board.workflow;
  openForm({
    title: t("workflow.purgeTitle"),
    text: t("workflow.purgeBody", { name }),
    fields: {},
    action: t("workflow.purge"),
    isDangerous: true,
    submit: async () => {
      await backend.changeWorkflow(plan.ref, { kind: "purge" });
      await refreshStore(plan.ref.store);
    },
    after: () => {
      currentRoute.set(null);
      toast({ text: t("workflow.purged", { name }) });
    },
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

export function editGroup(plan: Plan, { group, ...before }: Described & { group: string }) {
  openForm({
    title: t("group.edit"),
    fields: describing(before),
    action: t("app.save"),
    submit: async (after) => {
      const changes = changesTo(before, after);
      if (changes) await plan.saveOnWorkflow({ kind: "edit_group", group, ...changes });
    },
  });
}
