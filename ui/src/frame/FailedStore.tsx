import { t } from "i18next";
import { DatabaseZap } from "lucide-react";
import type { StoreListing } from "../backend";
import { refreshStore } from "../backend/live";
import { useBackups } from "../backend/queries";
import { Button } from "../components/Button";
import { Path } from "../components/Path";
import { Placeholder } from "../components/Placeholder";
import { explainFailure } from "../i18n/explain";
import { Backups } from "../settings/Backups";
import { forgetStore, lossOf } from "../settings/stores";

export function FailedStore({ store }: { store: StoreListing }) {
  const { folder, failure, is_default } = store;
  const hasNoBackup = useBackups(folder).data?.length === 0;
  const loss = hasNoBackup && lossOf(failure);
  const reason = loss ? t(`store.withoutBackup.${loss}`) : failure && explainFailure(failure);
  return (
    <Placeholder icon={DatabaseZap} title={t("store.failed")} isPage>
      <p role="alert">{reason}</p>
      {is_default && loss === "store_missing" && <p>{t("store.startAfresh")}</p>}
      <p>
        <Path path={folder} />
      </p>
      <div className="actions">
        <Button onClick={() => refreshStore(folder)}>{t("app.retry")}</Button>
        {!is_default && <Button onClick={() => forgetStore(folder)}>{t("store.forget")}</Button>}
      </div>
      <Backups store={store} />
    </Placeholder>
  );
}
