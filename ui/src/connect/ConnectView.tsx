import { t } from "i18next";
import { Plug } from "lucide-react";
import { useState } from "react";
import logo from "../../../src-tauri/icons/icon.svg";
import type { ClientListing, StoreListing } from "../backend";
import { Button } from "../components/Button";
import { CommandButton } from "../components/buttons";
import { Failed, Loading } from "../components/Placeholder";
import { appCommands } from "../frame/commands";
import { explain } from "../i18n/explain";
import { openChange } from "./ChangeDialog";
import { ClientList } from "./ClientList";
import { InstallPanel } from "./InstallPanel";
import { keyOf, useClients } from "./queries";
import "./clients.css";
import "./connect.css";

/** A welcome while there is no plan and no client but Claude Desktop, and then every client. */
export function ConnectView({ stores }: { stores: StoreListing[] }) {
  const { data: clients, error, refetch } = useClients(true);
  const [wantsAll, setWantsAll] = useState(false);
  const hasStarted =
    stores.some(({ workflows }) => workflows.length > 0) ||
    clients?.slice(1).some(({ is_installed }) => is_installed);
  // Once the list has been shown it stays, even when its last client is removed.
  if (hasStarted && !wantsAll) setWantsAll(true);
  if (!clients && error)
    return <Failed title={t("problem.title")} message={explain(error)} retry={refetch} />;
  const [desktop, ...others] = clients ?? [];
  if (!desktop) return <Loading />;

  if (wantsAll) return <ClientList clients={[desktop, ...others]} />;
  const found = others.filter(({ is_found }) => is_found);
  return <Welcome {...{ stores, desktop, found }} showAll={() => setWantsAll(true)} />;
}

interface WelcomeProps {
  stores: StoreListing[];
  desktop: ClientListing;
  found: ClientListing[];
  showAll: () => void;
}

function Welcome({ stores, desktop, found, showAll }: WelcomeProps) {
  const { sample, newWorkflow, importPlan, findShared } = appCommands(stores);
  return (
    <div className="connect">
      <div className="connect-column">
        <img src={logo} alt="" width={64} height={64} />
        <h1>{t("connect.title")}</h1>
        <p className="connect-pitch">{t("connect.pitch")}</p>
        <InstallPanel client={desktop} />
        {found.length > 0 && (
          <div className="connect-found">
            <span className="muted">{t("connect.alsoFound")}</span>
            {found.map((client) => (
              <Button key={keyOf(client)} onClick={() => openChange(client, "install")}>
                {client.name}
              </Button>
            ))}
          </div>
        )}
        <div className="actions">
          <CommandButton command={sample} look="quiet" />
          <CommandButton command={newWorkflow} look="quiet" />
          <CommandButton command={importPlan} look="quiet" />
        </div>
        <div className="actions">
          <CommandButton command={findShared} look="quiet" />
          <Button look="quiet" onClick={showAll}>
            <Plug size={14} />
            {t("connect.allClients")}
          </Button>
        </div>
      </div>
    </div>
  );
}
