import { t } from "i18next";
import { useEffect } from "react";
import { backend, type StoreListing } from "../backend";
import { useNeedCount } from "../needs/needs";
import { useLiveRuns } from "../run/queries";

/** Keeps the tray icon's count and words true. */
export function useTray(stores: StoreListing[]) {
  const needs = useNeedCount(stores);
  const isRunning = useLiveRuns((runs) => runs.length > 0);
  const tooltip = needs > 0 ? t("tray.needs", { count: needs }) : t("needs.emptyTitle");
  useEffect(() => {
    void backend.showInTray({
      needs,
      tooltip: `${t("app.name")}\n${tooltip}`,
      open: t("tray.open"),
      quit: t(isRunning ? "tray.quitRunning" : "tray.quit"),
      on_closing: isRunning ? [t("tray.hiddenTitle"), t("tray.hiddenBody")] : null,
    });
  }, [needs, tooltip, isRunning]);
}
