import { t } from "i18next";
import { LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import "./placeholder.css";

interface Props {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  /** It is the whole view, so its title is the heading of the page. */
  isPage?: boolean;
}

/** Fills a view that has nothing else to show. */
export function Placeholder({ icon: Icon, title, children, isPage }: Props) {
  const Heading = isPage ? "h1" : "h2";
  return (
    <div className="placeholder">
      <Icon size={28} strokeWidth={1.5} className="muted" />
      <Heading>{title}</Heading>
      {children}
    </div>
  );
}

export function Loading() {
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
  return (
    <Placeholder icon={TriangleAlert} title={title}>
      <p role="alert">{message}</p>
      <Button onClick={() => retry()}>{t("app.retry")}</Button>
      {children}
    </Placeholder>
  );
}
