import { t } from "i18next";
import { GitBranch } from "lucide-react";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { Button } from "../components/Button";
import { openChanges } from "../frame/route";
import { pick } from "../overlays/picker";
import { useRun } from "../run/queries";
import type { Plan } from "../workflow/plan";
import { useMarks } from "./Marks";

/** Counts the finished tasks whose code the main checkout lacks, and leads to each. */
export function UnmergedChip({ plan }: { plan: Plan }) {
  const run = useRun(plan.ref).data;
  const landed = new Set(run?.tasks.flatMap(({ task_id, commit }) => (commit ? task_id : [])));
  // The header's Merge stands for what a run has landed.
  const unmerged = [...useMarks().unmerged.values()].filter(({ task_id }) => !landed.has(task_id));
  const list = () =>
    pick(t("evidence.pickUnmerged"), () =>
      unmerged.map(({ task_id, branch }) => ({
        id: task_id,
        label: plan.card(task_id)?.name ?? task_id,
        hint: [task_id, branch].filter(Boolean).join(" · "),
        icon: <GitBranch size={14} />,
        run: () => openChanges(plan.ref, task_id),
      })),
    );
  useCommands(() => [unmerged.length > 0 && command("showUnmerged", list)]);
  if (unmerged.length === 0) return null;
  return (
    <Button look="quiet unmerged-chip" onClick={list}>
      <GitBranch size={14} />
      {t("evidence.unmerged", { number: unmerged.length })}
    </Button>
  );
}
