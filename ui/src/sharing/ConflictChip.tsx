import { t } from "i18next";
import { GitCompareArrows } from "lucide-react";
import type { WorkflowRef } from "../backend";
import { Button } from "../components/Button";
import { showConflicts, useConflicts } from "./conflicts";
import "./sharing.css";

/** Conflicts outlast a failed sync and a stopped share, so they have a chip of their own. */
export function ConflictChip({ workflow }: { workflow: WorkflowRef }) {
  const count = useConflicts(workflow).length;
  if (count === 0) return null;
  return (
    <Button look="quiet conflict-chip" onClick={() => showConflicts(workflow)}>
      <GitCompareArrows size={14} />
      {t("conflict.count", { count })}
    </Button>
  );
}
