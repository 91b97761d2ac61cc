import { t } from "i18next";
import { type LucideIcon, Power } from "lucide-react";
import type { ReactNode } from "react";
import type { InstallWarning, LastCall, Timestamp } from "../backend";
import { Button } from "../components/Button";
import { CopyButton } from "../components/CopyButton";
import { useAgo } from "../i18n/time";

export function wordsOf(caution: InstallWarning): string {
  return t(`caution.${caution.code}`, { replace: caution });
}

interface NoticeProps {
  tone: "success" | "attention" | "danger";
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}

export function Notice({ tone, icon: Icon, title, children }: NoticeProps) {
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

export function MustQuit({ cancel }: { cancel?: () => void }) {
  return (
    <Notice tone="attention" icon={Power} title={t("connect.quitTitle")}>
      <p>{t("connect.quitBody")}</p>
      {cancel && <Button onClick={cancel}>{t("app.cancel")}</Button>}
    </Notice>
  );
}

export function LastCallLine({ client, at }: LastCall) {
  return <p className="muted">{t("connect.lastCall", { client, when: useAgo(at) })}</p>;
}

export function Started({ at }: { at: Timestamp }) {
  return t("client.started", { when: useAgo(at) });
}

export function FirstPrompt({ client = "Claude" }: { client?: string }) {
  return (
    <section className="first-prompt">
      <h2>{t("connect.say", { client })}</h2>
      <div>
        <p className="fill">{t("connect.prompt")}</p>
        <CopyButton text={t("connect.prompt")} />
      </div>
    </section>
  );
}
