import { t } from "i18next";
import { Button } from "../components/Button";
import { CommandButton } from "../components/buttons";
import type { Plan } from "../workflow/plan";
import { shareCommand } from "./commands";
import { useIsSyncing } from "./exchanges";
import { SyncLabel } from "./marks";
import { openStatus } from "./StatusDialog";
import { isShared, useShare } from "./status";
import { failedBecause } from "./trouble";

/** The way to share a workflow, and from then on how it stands. */
export function ShareButton({ plan }: { plan: Plan }) {
  const share = useShare(plan.ref);
  const state = useIsSyncing(plan.ref) ? "syncing" : isShared(share) && share.state;
  if (!state)
    return !plan.isArchived && <CommandButton command={shareCommand(plan)} look="compact" />;
  const told = share?.trouble ? failedBecause(share.trouble) : t(`sync.state.${state}`);
  return (
    <Button
      look="quiet compact sync-chip"
      data-sync={state}
      data-tip={told}
      aria-label={told}
      aria-haspopup="dialog"
      onClick={() => openStatus(plan.ref)}
    >
      <SyncLabel state={state} />
    </Button>
  );
}
