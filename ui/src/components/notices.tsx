import { t } from "i18next";
import { GitCompareArrows, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import "./notices.css";

/** Why an edit was refused, beside what was typed. */
export function Problem({ text }: { text: string }) {
  return (
    <p className="problem" role="alert">
      <TriangleAlert size={14} />
      <span>{text}</span>
    </p>
  );
}

interface ClashProps {
  /** What is stored now. */
  children: ReactNode;
  keepMine: () => unknown;
  takeTheirs: () => unknown;
}

/** Someone else changed what the person is editing. */
export function Clash({ children, keepMine, takeTheirs }: ClashProps) {
  return (
    <div className="clash" role="alert">
      <p className="clash-title">
        <GitCompareArrows size={14} />
        {t("edit.clash")}
      </p>
      <div className="clash-theirs">{children}</div>
      <div className="actions">
        <Button onClick={takeTheirs}>{t("edit.useTheirs")}</Button>
        <Button onClick={keepMine}>{t("edit.keepMine")}</Button>
      </div>
    </div>
  );
}
