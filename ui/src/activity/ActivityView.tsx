import { t } from "i18next";
import { ArrowUp } from "lucide-react";
import { useState } from "react";
import { useActivity } from "../backend/queries";
import { Button } from "../components/Button";
import { Failed, Loading } from "../components/Placeholder";
import { VirtualList } from "../components/VirtualList";
import { explain } from "../i18n/explain";
import type { ViewProps } from "../workflow/plan";
import { ActivityRow } from "./ActivityRow";
import "./activity.css";

const PAGE = 100;

export function ActivityView({ plan, openTask }: ViewProps) {
  const [limit, setLimit] = useState(PAGE);
  // While the person reads further down, new entries wait rather than push the list along.
  const [held, setHeld] = useState<{ before: number; since: number } | null>(null);
  const { data: entries, error, refetch } = useActivity(plan.ref, held?.before ?? null, limit);
  if (error)
    return <Failed title={t("activity.failed")} message={explain(error)} retry={refetch} />;
  if (!entries) return <Loading />;

  const { updated_at } = plan.board.workflow;
  const hold = () => held ?? { before: (entries[0]?.position ?? 0) + 1, since: updated_at };
  return (
    <>
      <VirtualList
        label={t("tab.activity")}
        className="activity"
        items={entries}
        keyOf={({ position }) => position}
        rowHeight={44}
        onScrolled={(isAway) => setHeld(isAway ? hold() : null)}
        onNearEnd={() => entries.length === limit && setLimit(limit + PAGE)}
      >
        {(entry) => <ActivityRow store={plan.ref.store} entry={entry} openTask={openTask} />}
      </VirtualList>
      {held && held.since !== updated_at && (
        <Button
          look="accent activity-newer"
          onClick={() => document.querySelector(".activity")?.scrollTo(0, 0)}
        >
          <ArrowUp size={14} />
          {t("activity.newer")}
        </Button>
      )}
    </>
  );
}
