import { t } from "i18next";
import logo from "../../../src-tauri/icons/icon.svg";
import type { StoreListing } from "../backend";
import { CommandButton } from "../components/buttons";
import { appCommands } from "../frame/commands";
import { InstallPanel } from "./InstallPanel";
import "./connect.css";

/** First run, and later the place to check the install. */
export function ConnectView({ stores }: { stores: StoreListing[] }) {
  const { sample, newWorkflow } = appCommands(stores);
  return (
    <div className="connect">
      <div className="connect-column">
        <img src={logo} alt="" width={64} height={64} />
        <h1>{t("connect.title")}</h1>
        <p className="connect-pitch">{t("connect.pitch")}</p>
        <InstallPanel />
        <div className="actions">
          <CommandButton command={sample} look="quiet" />
          <CommandButton command={newWorkflow} look="quiet" />
        </div>
      </div>
    </div>
  );
}
