import { LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import "./placeholder.css";

interface Props {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
}

/** Fills a view that has nothing else to show. */
export function Placeholder({ icon: Icon, title, children }: Props) {
  return (
    <div className="placeholder">
      <Icon size={28} strokeWidth={1.5} className="muted" />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading() {
  const { t } = useTranslation();
  return (
    <div className="placeholder late" role="status" aria-label={t("app.loading")}>
      <LoaderCircle size={20} className="spinning muted" />
    </div>
  );
}

interface FailedProps {
  title: string;
  message: string;
  retry: () => unknown;
  children?: ReactNode;
}

export function Failed({ title, message, retry, children }: FailedProps) {
  const { t } = useTranslation();
  return (
    <Placeholder icon={TriangleAlert} title={title}>
      <p role="alert">{message}</p>
      <button type="button" className="button" onClick={() => retry()}>
        {t("app.retry")}
      </button>
      {children}
    </Placeholder>
  );
}
