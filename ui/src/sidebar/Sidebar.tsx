import { Archive, Plug, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import logo from "../../../src-tauri/icons/icon.svg";
import type { StoreListing } from "../backend";
import { useLastCall } from "../backend/queries";
import { Fraction, ProgressRing, StateIcon } from "../components/icons";
import type { Route } from "../frame/route";
import { type Listed, sectionsOf } from "./sections";
import "./sidebar.css";

interface Props {
  stores: StoreListing[];
  route: Route;
  go: (route: Route) => void;
}

export function Sidebar({ stores, route, go }: Props) {
  const { t } = useTranslation();
  const { projects, archived } = sectionsOf(stores);
  const failed = stores.filter(({ failure }) => failure);
  const hasCalled = useLastCall() !== null;

  const connection = t(hasCalled ? "sidebar.connected" : "sidebar.notConnected");
  const showsArchived =
    route.view === "workflow" && archived.some(({ id }) => id === route.workflow.id);

  const link = (to: Route, title: string, children: ReactNode) => (
    <button
      key={JSON.stringify(to)}
      type="button"
      className="sidebar-row"
      title={title}
      aria-current={JSON.stringify(to) === JSON.stringify(route) ? "page" : undefined}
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
        <Fraction progress={progress} />
      </>,
    );

  return (
    <nav className="sidebar" aria-label={t("sidebar.label")}>
      <div className="sidebar-brand">
        <img src={logo} alt="" width={24} height={24} />
        {t("app.name")}
      </div>
      <div className="sidebar-list">
        {projects.length + failed.length === 0 && (
          <p className="sidebar-hint">{t("sidebar.empty")}</p>
        )}
        {projects.map(({ folder, name, workflows }) => (
          <section key={folder}>
            <h2 className="one-line" title={folder ?? undefined}>
              {name ?? t("sidebar.noProject")}
            </h2>
            {workflows.map(workflowLink)}
          </section>
        ))}
        {failed.map(({ folder }) =>
          link(
            { view: "failed-store", store: folder },
            folder,
            <>
              <TriangleAlert size={14} className="sidebar-warning" />
              <span className="one-line">{t("sidebar.storeFailed")}</span>
            </>,
          ),
        )}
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
      <footer>
        {link(
          { view: "connect" },
          connection,
          <>
            <Plug size={14} />
            <span className="fill">{t("sidebar.connect")}</span>
            <span
              className="connection-dot"
              data-connected={hasCalled}
              role="img"
              aria-label={connection}
            />
          </>,
        )}
      </footer>
    </nav>
  );
}
