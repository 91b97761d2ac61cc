import { t } from "i18next";
import { useState } from "react";
import type { StoreListing } from "../backend";
import { useBackups, useRecommendedBackup } from "../backend/queries";
import { command } from "../commands/catalogue";
import { Button } from "../components/Button";
import { CommandButton } from "../components/buttons";
import { Problem } from "../components/notices";
import { explain } from "../i18n/explain";
import { formatDate, formatNumber } from "../i18n/time";
import { backUp, lossOf, restore } from "./stores";
import "./settings.css";

const SHOWN_AT_FIRST = 4;

function formatSize(bytes: number): string {
  return bytes < 1e6
    ? t("store.kilobytes", { size: Math.ceil(bytes / 1e3) })
    : t("store.megabytes", { size: formatNumber(bytes / 1e6) });
}

export function Backups({ store: { folder, failure } }: { store: StoreListing }) {
  const { data: backups = [], error } = useBackups(folder);
  const [showsAll, setShowsAll] = useState(false);
  const cure = useRecommendedBackup(folder, lossOf(failure) ? backups : [])?.name;
  if (failure && backups.length === 0) return null;
  const shown = backups.filter(({ name }, at) => showsAll || at < SHOWN_AT_FIRST || name === cure);
  return (
    <div className="backups">
      <div className="setting">
        <div className="fill">
          <span className="setting-name">{t("store.backups")}</span>
          <p className="field-hint">{t(failure ? "store.backupsRescue" : "store.backupsHint")}</p>
        </div>
        {!failure && (
          <CommandButton command={command("backUp", () => backUp(folder))} look="plain" />
        )}
      </div>
      {error && <Problem text={explain(error)} />}
      <ul>
        {shown.map((backup) => (
          <li key={backup.name} title={backup.name} data-occasion={backup.occasion}>
            <span>{formatDate(backup.at)}</span>
            <span className="muted fill one-line">{t(`store.occasion.${backup.occasion}`)}</span>
            <span className="count">{formatSize(backup.bytes)}</span>
            <Button
              look={backup.name === cure ? "accent" : "quiet"}
              onClick={() => restore(folder, backup, failure !== null)}
            >
              {t("store.restore")}
            </Button>
          </li>
        ))}
      </ul>
      {shown.length < backups.length && (
        <Button look="quiet" onClick={() => setShowsAll(true)}>
          {t("app.showMore", { hidden: backups.length - shown.length })}
        </Button>
      )}
    </div>
  );
}
