import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";
import logo from "../../../src-tauri/icons/icon.svg";
import { backend, type WorkflowRef } from "../backend";
import { language } from "../i18n";
import { InstallPanel } from "./InstallPanel";
import "./connect.css";

/** First run, and later the place to check the install. */
export function ConnectView({ open }: { open: (workflow: WorkflowRef) => void }) {
  const { t } = useTranslation();
  const sample = useMutation({ mutationFn: () => backend.createSample(language), onSuccess: open });
  return (
    <div className="connect">
      <div className="connect-column">
        <img src={logo} alt="" width={64} height={64} />
        <h1>{t("connect.title")}</h1>
        <p className="connect-pitch">{t("connect.pitch")}</p>
        <InstallPanel />
        <button type="button" className="button quiet" onClick={() => sample.mutate()}>
          {t("connect.sample")}
        </button>
        {sample.error && <p role="alert">{sample.error.message}</p>}
      </div>
    </div>
  );
}
