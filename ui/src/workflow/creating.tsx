// The dialogs that make a workflow.

import { t } from "i18next";
import { LayoutTemplate } from "lucide-react";
import { backend, type StoreListing } from "../backend";
import { Button } from "../components/Button";
import { currentRoute } from "../frame/route";
import { openForm } from "../overlays/form";
import { openOverlay } from "../overlays/overlay";
import { save } from "../state/changes";
import { Gallery } from "../templates/Gallery";
import { openMadeIn } from "./forms";

/** A new workflow goes beside the one on show. */
export function placeIn(stores: StoreListing[]) {
  const route = currentRoute.get();
  const shown = route?.view === "workflow" ? route.workflow : null;
  const usable = stores.filter(({ failure }) => !failure);
  const home = usable.find(({ folder }) => folder === shown?.store) ?? usable[0] ?? stores[0];
  const beside = home?.workflows.find(
    ({ id, project_is_lost }) => id === shown?.id && !project_is_lost,
  );
  return { usable, store: home?.folder ?? "", project: beside?.project_folder ?? "" };
}

export function storeOptions(stores: StoreListing[]) {
  return stores.map(({ folder, is_default }) => ({
    value: folder,
    label: is_default ? t("store.default") : folder,
  }));
}

export function fromTemplate(stores: StoreListing[]) {
  const { store, project } = placeIn(stores);
  openOverlay(<Gallery store={store} project={project} name="" />);
}

export function newWorkflow(stores: StoreListing[]) {
  const { usable, ...place } = placeIn(stores);
  const options = storeOptions(usable);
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
        value: place.project,
        placeholder: t("app.optional"),
        isFolder: true,
      },
      store: {
        label: t("store.label"),
        value: place.store,
        options,
        isHidden: options.length < 2,
      },
    },
    aside: ({ store, name, project }, cancel) => (
      <Button
        look="quiet use-template"
        onClick={() => {
          cancel();
          openOverlay(<Gallery store={store} name={name} project={project} />);
        }}
      >
        <LayoutTemplate size={14} />
        {t("template.use")}
      </Button>
    ),
    action: t("app.create"),
    submit: async ({ store, ...draft }) => ({
      store,
      saved: await save(store, backend.createWorkflow(store, { ...draft, description: "" })),
    }),
    after: ({ store, saved }) => openMadeIn(store)(saved),
  });
}
