// Context that nobody has to type: outlines of picked files, and of those that have changed.
import { t } from "i18next";
import { backend } from "../backend";
import { toast } from "../overlays/toast";
import { attempt } from "../state/changes";
import { linkProject } from "../workflow/forms";
import type { Plan } from "../workflow/plan";

/** Resolves to the first path that was added, if any. */
export async function addFiles(plan: Plan, wanted: "files" | "folders") {
  const { project_folder, project_is_lost } = plan.board.workflow;
  if (!project_folder || project_is_lost) {
    const action = { label: t("command.linkProject"), run: () => linkProject(plan) };
    return void toast({ text: t("cause.no_project"), action });
  }
  const title = t(`context.pick.${wanted}`);
  const paths = await backend.pickPaths(title, project_folder, wanted === "folders");
  if (paths.length === 0) return;
  toast({ text: t("context.outlining") });
  const saved = await attempt(plan.ref.store, backend.addFiles(plan.ref, paths));
  if (saved && !saved.made) toast({ text: t("context.allKnown") });
  return saved?.made;
}

/** With no path, every stale summary. */
export function refresh(plan: Plan, path: string | null) {
  return attempt(plan.ref.store, backend.refreshSummaries(plan.ref, path));
}
