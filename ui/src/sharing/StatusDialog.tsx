import { t } from "i18next";
import { LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { backend, type ShareStatus, type WorkflowRef } from "../backend";
import { refreshStore } from "../backend/live";
import { useSharePreview } from "../backend/queries";
import { Ago } from "../components/Ago";
import { Button, TextButton } from "../components/Button";
import { openForm } from "../overlays/form";
import { Modal } from "../overlays/Modal";
import { closeOverlay, openOverlay } from "../overlays/overlay";
import { toast } from "../overlays/toast";
import { complain } from "../state/changes";
import { countOf } from "./ContextChoice";
import { showConflicts, useConflicts } from "./conflicts";
import { syncNow, useIsSyncing } from "./exchanges";
import { SyncLabel, TroubleNotice } from "./marks";
import { openShare, openShareContext } from "./ShareDialog";
import { isShared, shareOf, useShare } from "./status";
import { wordsFor } from "./trouble";

export function openStatus(workflow: WorkflowRef) {
  openOverlay(<StatusDialog workflow={workflow} />);
}

/** It asks first only about unsent changes: sharing again goes on from where it stopped. */
export async function stopSharing(workflow: WorkflowRef) {
  const count = shareOf(workflow)?.pending ?? 0;
  if (count === 0) return stopNow(workflow);
  openForm({
    title: t("command.stopSharing"),
    text: t("sync.unsent", { count }),
    fields: {},
    action: t("command.stopSharing"),
    submit: () => stopNow(workflow),
  });
}

async function stopNow(workflow: WorkflowRef) {
  try {
    await backend.stopSharing(workflow);
  } catch (error) {
    return complain(error);
  }
  await refreshStore(workflow.store);
  const { name = "", pending = 0, claims = 0 } = shareOf(workflow) ?? {};
  const cautions = [
    ...(pending > 0 ? [t("sync.leftUnsent", { count: pending })] : []),
    ...(claims > 0 ? [t("sync.leftClaimed", { count: claims })] : []),
  ];
  toast({
    text: t("sync.stoppedNow", { name }),
    detail: cautions.join(" "),
    action: { label: t("command.shareAgain"), run: () => openShare(workflow) },
  });
}

function StatusDialog({ workflow }: { workflow: WorkflowRef }) {
  const share = useShare(workflow);
  const isSyncing = useIsSyncing(workflow);
  const repair = share?.needs_repair;
  const stop = () => {
    closeOverlay();
    void stopSharing(workflow);
  };
  return (
    <Modal title={t("sync.title")}>
      <div className="form">
        {share?.trouble && (
          <TroubleNotice trouble={share.trouble}>
            <p>{wordsFor(share.trouble).fix}</p>
          </TroubleNotice>
        )}
        {share ? (
          <Standing workflow={workflow} share={share} />
        ) : (
          <p className="form-text">{t("cause.not_shared")}</p>
        )}
      </div>
      {isShared(share) && (
        <footer>
          <Button look="quiet" onClick={stop}>
            {t("command.stopSharing")}
          </Button>
          <span className="fill" />
          <Button
            look={repair ? undefined : "accent"}
            data-first
            aria-busy={isSyncing}
            onClick={() => syncNow(workflow)}
          >
            {isSyncing && <LoaderCircle size={14} className="spinning" />}
            {t("command.syncNow")}
          </Button>
          {repair && (
            <Button
              look="accent"
              aria-busy={isSyncing}
              onClick={() => syncNow(workflow, { repair })}
            >
              {t("sync.repair")}
            </Button>
          )}
        </footer>
      )}
    </Modal>
  );
}

function fact(label: string, value: ReactNode) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{value}</dd>
    </div>
  );
}

function Standing({ workflow, share }: { workflow: WorkflowRef; share: ShareStatus }) {
  const { state, pending, exchanged_at, people, route } = share;
  const conflicts = useConflicts(workflow).length;
  const { data: preview } = useSharePreview(workflow, null);
  const unshared = preview && isShared(share) ? countOf(preview.publication) : 0;
  return (
    <dl className="sync-facts">
      {fact(
        t("field.status"),
        <span className="sync-state" data-sync={state}>
          <SyncLabel state={state} />
        </span>,
      )}
      {fact(t("sync.toSend"), pending ? t("sync.changes", { count: pending }) : t("sync.nothing"))}
      {fact(t("sync.exchanged"), exchanged_at ? <Ago at={exchanged_at} /> : t("sync.never"))}
      {conflicts > 0 &&
        fact(
          t("sync.conflicts"),
          <TextButton onClick={() => showConflicts(workflow)}>
            {t("sync.toSettle", { count: conflicts })}
          </TextButton>,
        )}
      {unshared > 0 &&
        fact(
          t("sync.context"),
          <button
            type="button"
            className="text-button share-more"
            onClick={() => openShareContext(workflow)}
          >
            {t("sync.onlyYours", { count: unshared })}
          </button>,
        )}
      {fact(
        t("sync.people"),
        <ul className="sync-people">
          {people.map((name, at) => (
            <li key={name} className="chip">
              <span className="one-line">{at === 0 ? t("people.me", { name }) : name}</span>
            </li>
          ))}
        </ul>,
      )}
      {fact(
        t("share.remote"),
        <>
          <code>{preview?.address ?? route.remote}</code>
          {preview && (
            <code className="muted">{route.is_branch ? preview.branch : preview.own_ref}</code>
          )}
          {isShared(share) && (
            <button
              type="button"
              className="text-button change-remote"
              onClick={() => openShare(workflow)}
            >
              {t("sync.changeRemote")}
            </button>
          )}
        </>,
      )}
    </dl>
  );
}
