import { t } from "i18next";
import { Archive, Inbox, Plug, Search, Settings, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import logo from "../../../src-tauri/icons/icon.svg";
import type { StoreListing } from "../backend";
import { useLastCall } from "../backend/queries";
import { CommandButton } from "../components/buttons";
import { Fraction, ProgressRing, StateIcon } from "../components/icons";
import { Keys } from "../components/Keys";
import { lastPartOf } from "../components/paths";
import { RepairNotice } from "../connect/RepairNotice";
import { appCommands } from "../frame/commands";
import { go, type Route } from "../frame/route";
import { useNeedCount } from "../needs/needs";
import { SharedMark } from "../sharing/marks";
import { shareIn } from "../sharing/status";
import { GoServerOffer, RunningImport } from "../transfer/notices";
import { type Listed, sectionsOf } from "./sections";
import "./sidebar.css";

const placeOf = (route: Route) =>
  JSON.stringify({ ...route, task: undefined, document: undefined, run: undefined });

export function Sidebar({ stores, route }: { stores: StoreListing[]; route: Route }) {
  const { projects, archived } = sectionsOf(stores);
  const failed = stores.filter(({ failure }) => failure);
  const needs = useNeedCount(stores);
  const hasCalled = useLastCall() !== null;
  const connection = t(hasCalled ? "sidebar.connected" : "sidebar.notConnected");
  const showsArchived =
    route.view === "workflow" && archived.some(({ id }) => id === route.workflow.id);
  const { palette, newWorkflow, importPlan, findShared } = appCommands(stores);

  const isInFailed =
    route.view === "workflow" && failed.some(({ folder }) => folder === route.workflow.store);
  const here = placeOf(isInFailed ? { view: "failed-store", store: route.workflow.store } : route);
  const link = (to: Route, tip: string, children: ReactNode) => (
    <button
      key={placeOf(to)}
      type="button"
      className="sidebar-row"
      data-tip={tip}
      aria-current={placeOf(to) === here ? "page" : undefined}
      onClick={() => go(to)}
    >
      {children}
    </button>
  );
  const workflowLink = ({ store, id, name, status, progress }: Listed) =>
    link(
      { view: "workflow", workflow: { store, id } },
      name,
      <>
        {status === "completed" ? (
          <StateIcon state="completed" labelled />
        ) : (
          <ProgressRing progress={progress} />
        )}
        <span className="one-line fill">{name}</span>
        <SharedMark share={shareIn(stores, { store, id })} />
        <Fraction progress={progress} />
      </>,
    );

  return (
    <nav className="sidebar" aria-label={t("sidebar.label")}>
      <div className="sidebar-brand">
        <img src={logo} alt="" width={20} height={20} />
        <span className="one-line">{t("app.name")}</span>
      </div>
      <div className="sidebar-top">
        <button type="button" className="sidebar-row" onClick={palette.run}>
          <Search size={14} className="muted" />
          <span className="one-line fill">{t("sidebar.search")}</span>
          <Keys chord={palette.keys?.[0] ?? ""} />
        </button>
        {link(
          { view: "needs" },
          t("needs.title"),
          <>
            <Inbox size={14} className="muted" />
            <span className="one-line fill">{t("needs.title")}</span>
            {needs > 0 && <span className="chip attention">{needs}</span>}
          </>,
        )}
      </div>
      <div className="sidebar-caption">
        <span className="fill">{t("sidebar.label")}</span>
        <CommandButton command={importPlan} />
        <CommandButton command={findShared} />
        <CommandButton command={newWorkflow} />
      </div>
      <div className="sidebar-list">
        {stores.map((store) => (
          <GoServerOffer key={store.folder} stores={stores} store={store} />
        ))}
        {projects.length + failed.length === 0 && (
          <p className="sidebar-hint">{t("sidebar.empty")}</p>
        )}
        {projects.map(({ key, folder, name, otherStore, workflows }) => (
          <section key={key}>
            <h2 className="one-line" title={[folder, otherStore].filter(Boolean).join("\n")}>
              {name ?? (otherStore ? lastPartOf(otherStore) : t("sidebar.noProject"))}
            </h2>
            {workflows.map(workflowLink)}
          </section>
        ))}
        {failed.map(({ folder, is_default }) => (
          <section key={folder}>
            <h2 className="one-line" title={folder}>
              {is_default ? t("store.default") : lastPartOf(folder)}
            </h2>
            {link(
              { view: "failed-store", store: folder },
              folder,
              <>
                <TriangleAlert size={14} className="sidebar-warning" />
                <span className="one-line">{t("sidebar.storeFailed")}</span>
              </>,
            )}
          </section>
        ))}
        {archived.length > 0 && (
          <details open={showsArchived}>
            <summary className="sidebar-row muted">
              <Archive size={14} />
              <span className="fill">{t("sidebar.archive")}</span>
              <span className="count">{archived.length}</span>
            </summary>
            {archived.map(workflowLink)}
          </details>
        )}
      </div>
      <RunningImport />
      {route.view !== "connect" && <RepairNotice />}
      <footer>
        {link(
          { view: "connect" },
          connection,
          <>
            <Plug size={14} className="muted" />
            <span className="fill">{t("sidebar.connect")}</span>
            <span
              className="connection-dot"
              data-connected={hasCalled}
              role="img"
              aria-label={connection}
            />
          </>,
        )}
        {link(
          { view: "settings" },
          t("settings.title"),
          <>
            <Settings size={14} className="muted" />
            <span className="fill">{t("settings.title")}</span>
          </>,
        )}
      </footer>
    </nav>
  );
}
