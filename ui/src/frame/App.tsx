import { t } from "i18next";
import { lazy, Suspense, useEffect } from "react";
import type { StoreListing } from "../backend";
import { useLiveUpdates } from "../backend/live";
import { useStores } from "../backend/queries";
import { IsCovered, runCommandOfKey, useCommands } from "../commands/registry";
import { Boundary } from "../components/Boundary";
import { Failed, Loading } from "../components/Placeholder";
import { ConnectView } from "../connect/ConnectView";
import { ChangesView } from "../evidence/ChangesView";
import { chosenLanguage } from "../i18n";
import { explain } from "../i18n/explain";
import { NeedsView } from "../needs/NeedsView";
import { useNotifications } from "../needs/useNotifications";
import { Overlays } from "../overlays/Overlays";
import { overlay } from "../overlays/overlay";
import { useRunNotifications } from "../run/useRunNotifications";
import { SettingsView } from "../settings/SettingsView";
import { Sidebar } from "../sidebar/Sidebar";
import { forgetChanges } from "../state/changes";
import { keyOf } from "../state/drafts";
import { useSignal } from "../state/signal";
import { DropTarget } from "../transfer/DropTarget";
import { WorkflowView } from "../workflow/WorkflowView";
import { appCommands } from "./commands";
import { FailedStore } from "./FailedStore";
import {
  closeChanges,
  currentRoute,
  go,
  isOccupied,
  openWorkflow,
  shownChanges,
  startingRoute,
} from "./route";
import { useTray } from "./useTray";
import "./frame.css";

const MergeView = lazy(() => import("../run/MergeView"));

/** A component of its own, so that a busy run does not draw the whole window again. */
function OutsideTheWindow({ stores }: { stores: StoreListing[] }) {
  useRunNotifications(stores);
  useTray(stores);
  return null;
}

export function App() {
  const { data: stores, error, refetch } = useStores();
  const route = useSignal(currentRoute);
  const changes = useSignal(shownChanges);
  const language = useSignal(chosenLanguage);
  const noteChange = useNotifications(stores);

  useLiveUpdates((change) => {
    noteChange(change);
    if (change.is_replaced) forgetChanges(change.store);
    if (change.created && !overlay.get() && !isOccupied(stores ?? [], route))
      openWorkflow({ store: change.store, id: change.created });
  });
  useCommands(() => Object.values(appCommands(stores ?? [])));
  useEffect(() => {
    window.addEventListener("keydown", runCommandOfKey);
    return () => window.removeEventListener("keydown", runCommandOfKey);
  }, []);

  const failed =
    route?.view === "failed-store" &&
    stores?.find(({ folder, failure }) => failure && folder === route.store);
  const isAdrift = !route || (route.view === "failed-store" && !failed);
  useEffect(() => {
    if (stores && isAdrift) currentRoute.set(startingRoute(stores));
  }, [stores, isAdrift]);

  if (error) {
    return (
      <main className="frame">
        <Failed title={t("store.failed")} message={explain(error)} retry={refetch} />
      </main>
    );
  }
  if (!stores || !route) return <Loading />;

  return (
    <div className="frame">
      <Sidebar stores={stores} route={route} />
      <main>
        <div className="view" inert={changes !== null}>
          <IsCovered value={changes !== null}>
            <Boundary
              resetKey={route}
              back={() => go({ view: route.view === "needs" ? "settings" : "needs" })}
            >
              {route.view === "connect" && <ConnectView stores={stores} />}
              {route.view === "needs" && <NeedsView stores={stores} />}
              {route.view === "settings" && <SettingsView stores={stores} />}
              {route.view === "workflow" && (
                <WorkflowView key={keyOf(route.workflow, language)} route={route} />
              )}
              {failed && <FailedStore store={failed} />}
            </Boundary>
          </IsCovered>
        </div>
        {changes && (
          <div className="changes">
            <Boundary resetKey={changes} back={closeChanges}>
              {changes.task === null ? (
                <Suspense fallback={<Loading />}>
                  <MergeView key={keyOf(changes.workflow, language)} workflow={changes.workflow} />
                </Suspense>
              ) : (
                <ChangesView key={keyOf(changes.workflow, changes.task, language)} {...changes} />
              )}
            </Boundary>
          </div>
        )}
      </main>
      <OutsideTheWindow stores={stores} />
      <Overlays />
      <DropTarget stores={stores} />
    </div>
  );
}
