import { t } from "i18next";
import {
  Check,
  CircleCheck,
  Copy,
  LoaderCircle,
  type LucideIcon,
  Power,
  TriangleAlert,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import { type Greeting, type Installed, type LastCall, Refusal } from "../backend";
import { useLastCall } from "../backend/queries";
import { useAgo } from "../i18n/time";
import { useInstall } from "./useInstall";

const COPIED_MS = 2000;

export function InstallPanel() {
  const { state, install, cancel } = useInstall();
  const installButton = (label: string) => (
    <button type="button" className="button primary" onClick={install}>
      {label}
    </button>
  );
  return (
    <div className="install" aria-live="polite" data-step={state.step}>
      {state.step === "offered" && state.vanished && (
        <Notice tone="danger" icon={TriangleAlert} title={t("problem.title")}>
          <p>{t("connect.vanished")}</p>
        </Notice>
      )}
      {state.step === "offered" && installButton(t("connect.install"))}
      {(state.step === "installing" || state.step === "checking") && (
        <p className="install-busy">
          <LoaderCircle size={16} className="spinning" />
          {t(`connect.${state.step}`)}
        </p>
      )}
      {state.step === "must-quit" && (
        <Notice tone="attention" icon={Power} title={t("connect.quitTitle")}>
          <p>{t("connect.quitBody")}</p>
          <button type="button" className="button" onClick={cancel}>
            {t("app.cancel")}
          </button>
        </Notice>
      )}
      {state.step === "failed" && (
        <Notice tone="danger" icon={TriangleAlert} title={t("problem.title")}>
          <p>{explain(state.error)}</p>
        </Notice>
      )}
      {state.step === "failed" && installButton(t("connect.install"))}
      {state.step === "working" && <Working {...state} reinstall={install} />}
    </div>
  );
}

function explain(error: Error): string {
  const reason = error instanceof Refusal ? error.reason : null;
  if (!reason || "message" in reason || reason.code === "client_running") return error.message;
  return t(`problem.${reason.code}`, { replace: reason });
}

interface NoticeProps {
  tone: "success" | "attention" | "danger";
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}

function Notice({ tone, icon: Icon, title, children }: NoticeProps) {
  return (
    <section className="notice" data-tone={tone}>
      <Icon size={18} />
      <div>
        <h2>{title}</h2>
        {children}
      </div>
    </section>
  );
}

interface WorkingProps {
  greeting: Greeting;
  installed: Installed | null;
  reinstall: () => void;
}

function Working({ greeting, installed, reinstall }: WorkingProps) {
  const lastCall = useLastCall();
  return (
    <>
      <Notice tone="success" icon={CircleCheck} title={t("connect.working")}>
        <p>{t("connect.handshake", { version: greeting.version, tools: greeting.tool_count })}</p>
        {lastCall && <LastCallLine {...lastCall} />}
        {installed?.backups.map((file) => (
          <p key={file}>{t("connect.backup", { file })}</p>
        ))}
        {installed?.warnings.map((warning) => (
          <p key={warning}>{warning}</p>
        ))}
        {!installed && (
          <button type="button" className="button" onClick={reinstall}>
            {t("connect.reinstall")}
          </button>
        )}
      </Notice>
      <FirstPrompt />
    </>
  );
}

function LastCallLine({ client, at }: LastCall) {
  return <p>{t("connect.lastCall", { client, when: useAgo(at) })}</p>;
}

function FirstPrompt() {
  const [isCopied, setIsCopied] = useState(false);
  const copy = async () => {
    await navigator.clipboard.writeText(t("connect.prompt"));
    setIsCopied(true);
    setTimeout(() => setIsCopied(false), COPIED_MS);
  };
  return (
    <section className="first-prompt">
      <h2>{t("connect.say")}</h2>
      <div>
        <p className="fill">{t("connect.prompt")}</p>
        <button type="button" className="button" onClick={copy}>
          {isCopied ? <Check size={14} /> : <Copy size={14} />}
          {t(isCopied ? "connect.copied" : "connect.copy")}
        </button>
      </div>
    </section>
  );
}
