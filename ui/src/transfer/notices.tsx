// What the sidebar says about imports.

import { t } from "i18next";
import type { StoreListing } from "../backend";
import { useGoServerFiles } from "../backend/queries";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { Button } from "../components/Button";
import { lastPartOf } from "../components/paths";
import { useSignal } from "../state/signal";
import { openImport } from "./ImportDialog";
import { ImportProgress } from "./ImportProgress";
import { runningImport } from "./running";

export function GoServerOffer({ stores, store }: { stores: StoreListing[]; store: StoreListing }) {
  const count = useGoServerFiles(store);
  const { folder } = store;
  const offer = command("importGoServer", () =>
    openImport(stores, { path: folder, store: folder }),
  );
  useCommands(() => [
    count > 0 && { ...offer, id: `${offer.id} ${folder}`, hint: lastPartOf(folder) },
  ]);
  if (count === 0) return null;
  return (
    <div className="import-notice go-offer" role="status">
      <p className="import-notice-title">{t("importing.goTitle")}</p>
      <p title={folder}>
        {t("importing.goBody", {
          count,
          folder: lastPartOf(folder),
        })}
      </p>
      <Button onClick={() => offer.run()}>{t("command.importPlan")}</Button>
    </div>
  );
}

export function RunningImport() {
  const running = useSignal(runningImport);
  if (!running) return null;
  return (
    <div className="import-notice import-running">
      <p className="import-notice-title one-line" title={running.path}>
        {t("importing.running", { name: lastPartOf(running.path) })}
      </p>
      <ImportProgress running={running} />
    </div>
  );
}
