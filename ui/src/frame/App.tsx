import { useState } from "react";
import { useTranslation } from "react-i18next";
import type { WorkflowRef } from "../backend";
import { useLiveUpdates, useStores } from "../backend/queries";
import { WorkflowView } from "../board/WorkflowView";
import { Failed, Loading } from "../components/Placeholder";
import { useRemembered } from "../components/useRemembered";
import { ConnectView } from "../connect/ConnectView";
import { Sidebar } from "../sidebar/Sidebar";
import { FailedStore } from "./FailedStore";
import { isWatching, isWorkflowRef, type Route, startingRoute } from "./route";
import "./frame.css";

export function App() {
  const { t } = useTranslation();
  const stores = useStores();
  const [last, setLast] = useRemembered<WorkflowRef | null>("workflow", null, isWorkflowRef);
  const [route, setRoute] = useState<Route | null>(null);

  const go = (next: Route) => {
    setRoute(next);
    if (next.view === "workflow") setLast(next.workflow);
  };
  const open = (workflow: WorkflowRef) => go({ view: "workflow", workflow });
  useLiveUpdates((created) => {
    if (!isWatching(stores.data ?? [], route)) open(created);
  });

  if (stores.error) {
    return (
      <div className="frame">
        <Failed
          title={t("board.storeFailed")}
          message={stores.error.message}
          retry={stores.refetch}
        />
      </div>
    );
  }
  if (!stores.data) return <Loading />;

  const failed =
    route?.view === "failed-store" &&
    stores.data.find(({ folder, failure }) => failure && folder === route.store);
  if (!route || (route.view === "failed-store" && !failed)) {
    setRoute(startingRoute(stores.data, last));
    return null;
  }
  return (
    <div className="frame">
      <Sidebar stores={stores.data} route={route} go={go} />
      <main>
        {route.view === "connect" && <ConnectView open={open} />}
        {route.view === "workflow" && (
          <WorkflowView key={JSON.stringify(route.workflow)} workflow={route.workflow} />
        )}
        {failed && <FailedStore store={failed} reload={stores.refetch} />}
      </main>
    </div>
  );
}
