import { t } from "i18next";
import { DatabaseZap } from "lucide-react";
import type { StoreListing } from "../backend";
import { refreshStore } from "../backend/live";
import { Placeholder } from "../components/Placeholder";
import { explainFailure } from "../i18n/explain";
import { Backups } from "../settings/Backups";
import { forgetStore } from "../settings/stores";

export function FailedStore({ store }: { store: StoreListing }) {
  return (
    <Placeholder icon={DatabaseZap} title={t("store.failed")} isPage>
      <p role="alert">{store.failure && explainFailure(store.failure)}</p>
      <p>
        <code>{store.folder}</code>
      </p>
      <div className="actions">
        <button type="button" className="button" onClick={() => refreshStore(store.folder)}>
          {t("app.retry")}
        </button>
        {!store.is_default && (
          <button type="button" className="button" onClick={() => forgetStore(store.folder)}>
            {t("store.forget")}
          </button>
        )}
      </div>
      <Backups store={store} />
    </Placeholder>
  );
}
