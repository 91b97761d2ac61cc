// A share's state and its trouble, drawn the same wherever they appear.
import { t } from "i18next";
import {
  CloudAlert,
  CloudCheck,
  CloudOff,
  CloudUpload,
  GitCompareArrows,
  LoaderCircle,
  Users,
} from "lucide-react";
import type { ReactNode } from "react";
import type { ShareStatus, SyncState, Trouble } from "../backend";
import { isShared } from "./status";
import { failedBecause, wordsFor } from "./trouble";
import "./sharing.css";

const ICONS = { synced: CloudCheck, pending: CloudUpload, failed: CloudAlert, stopped: CloudOff };

export function SyncLabel({ state }: { state: SyncState | "syncing" }) {
  const Icon = state === "syncing" ? LoaderCircle : ICONS[state];
  return (
    <>
      <Icon size={14} className={state === "syncing" ? "spinning" : undefined} />
      <span>{t(`sync.state.${state}`)}</span>
    </>
  );
}

/** It does not follow pending changes, or the sidebar would flicker at each of an agent's. */
export function SharedMark({ share }: { share: ShareStatus | undefined }) {
  if (!isShared(share)) return null;
  const { trouble, state } = share;
  const Icon = trouble ? CloudAlert : Users;
  const told = trouble ? failedBecause(trouble) : t("sync.shared");
  return (
    <span className="shared-mark" data-sync={state} role="img" aria-label={told} title={told}>
      <Icon size={trouble ? 14 : 12} />
    </span>
  );
}

/** Goes before the name of a task that has an open conflict. */
export function ConflictMark() {
  const label = t("conflict.label");
  return (
    <span className="card-conflict" role="img" aria-label={label} title={label}>
      <GitCompareArrows size={12} />
    </span>
  );
}

/** `children` say what to do about it. */
export function TroubleNotice({ trouble, children }: { trouble: Trouble; children?: ReactNode }) {
  return (
    <div className="trouble" data-trouble={trouble.kind} role="alert">
      <h3>{wordsFor(trouble).why}</h3>
      {children}
      {trouble.detail && <code lang="en">{trouble.detail}</code>}
    </div>
  );
}
