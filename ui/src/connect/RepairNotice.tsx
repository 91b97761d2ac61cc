import { t } from "i18next";
import { Power, TriangleAlert } from "lucide-react";
import { useEffect } from "react";
import { Button } from "../components/Button";
import { useSignal } from "../state/signal";
import { openChange } from "./ChangeDialog";
import { useClients } from "./queries";
import { stopWaiting, waitingChange } from "./useChange";

/** One is the person's own doing, and the sidebar already shows the other. */
const QUIET = ["disabled", "store_gone"];

/**
 * A change that waits for its client to quit, or else the first install that has gone wrong by
 * itself. It looks again when the person comes back.
 */
export function RepairNotice() {
  const { data: clients, refetch } = useClients(false);
  useEffect(() => {
    const look = () => void refetch();
    window.addEventListener("focus", look);
    return () => window.removeEventListener("focus", look);
  }, [refetch]);

  if (useSignal(waitingChange))
    return (
      <div className="repair-notice" data-waiting role="status">
        <Power size={14} />
        <p>{t("connect.quitTitle")}</p>
        <Button onClick={stopWaiting}>{t("app.cancel")}</Button>
      </div>
    );
  const broken = clients?.find(
    ({ is_installed, problem, is_beyond_repair }) =>
      is_installed && problem && !is_beyond_repair && !QUIET.includes(problem.code),
  );
  if (!broken) return null;
  return (
    <div className="repair-notice" role="status">
      <TriangleAlert size={14} />
      <p>{t("client.needsRepair", { client: broken.name })}</p>
      <Button onClick={() => openChange(broken, "repair")}>{t("client.action.repair")}</Button>
    </div>
  );
}
