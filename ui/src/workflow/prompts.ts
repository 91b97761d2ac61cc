import { t } from "i18next";
import { toast } from "../overlays/toast";
import { complain } from "../state/changes";
import type { Plan } from "./plan";

/** Copies one sentence that sets Claude to work on a workflow, a group or some tasks. */
export async function copyPrompt(plan: Plan, part: { group?: string; tasks?: string[] } = {}) {
  const { group, tasks = [] } = part;
  const workflow = { workflow: plan.board.workflow.name, id: plan.ref.id };
  const named = (task: string) => t("prompt.named", { id: task, name: plan.card(task)?.name });
  const name = plan.groups.find((lane) => lane.group === group)?.name;
  const prompt = group
    ? t("prompt.group", { ...workflow, group, name })
    : tasks.length > 0
      ? t("prompt.tasks", {
          ...workflow,
          tasks: tasks.length > 1 ? tasks.join(", ") : tasks.map(named).join(),
        })
      : t("prompt.workflow", workflow);
  try {
    await navigator.clipboard.writeText(prompt);
    toast({ text: t("prompt.copied", { prompt }) });
  } catch (error) {
    complain(error);
  }
}
