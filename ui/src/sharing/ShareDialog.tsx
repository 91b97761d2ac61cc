import { t } from "i18next";
import { ArrowRightLeft, History, ListTodo, PackageCheck, Signature } from "lucide-react";
import { type ReactNode, useState } from "react";
import { failureOf, type Preview, type WorkflowRef } from "../backend";
import { useSharePreview } from "../backend/queries";
import type { Choice } from "../commands/catalogue";
import { CommandButton } from "../components/buttons";
import { Problem } from "../components/notices";
import { Loading } from "../components/Placeholder";
import { useHasRested } from "../components/useHasRested";
import { explain } from "../i18n/explain";
import { CheckField, FormField, FormFooter, useSubmission } from "../overlays/formParts";
import { Modal } from "../overlays/Modal";
import { closeOverlay, openOverlay } from "../overlays/overlay";
import { ContextChoice, useContextChoice } from "./ContextChoice";
import { share } from "./exchanges";
import { isShared, shareOf } from "./status";
import "./sharing.css";

/** Stands for "another address" among the remotes, none of which has a blank name. */
const TYPED = "";

interface Props {
  workflow: WorkflowRef;
  /** Offered to a workflow that has no repository. */
  linkProject?: Choice;
  /** It is shared already, and the person came to choose more context. */
  isForContext?: boolean;
}

export function openShare(workflow: WorkflowRef, linkProject?: Choice) {
  openOverlay(<ShareDialog workflow={workflow} linkProject={linkProject} />);
}

export function openShareContext(workflow: WorkflowRef) {
  openOverlay(<ShareDialog workflow={workflow} isForContext />);
}

/** The first reading tells which remotes there are to choose from, even when it is refused. */
function ShareDialog({ workflow, linkProject, isForContext }: Props) {
  const { data, error, isPending } = useSharePreview(workflow, null);
  const cause = failureOf(error)?.cause;
  const remotes = cause?.kind === "no_such_remote" ? cause.known : data?.remotes;
  const [status] = useState(() => shareOf(workflow));
  const ofShared = isForContext ? "share.titleContext" : "share.titleChange";
  const title = t(isShared(status) ? ofShared : status ? "share.titleAgain" : "share.title");
  if (remotes) {
    return (
      <Modal key="form" title={title} holdsText>
        <ShareForm workflow={workflow} remotes={remotes} usual={data?.remote} />
      </Modal>
    );
  }
  return (
    <Modal key={String(isPending)} title={title}>
      <div className="form">
        {isPending ? (
          <Loading />
        ) : (
          <>
            <p className="form-text">{t("share.pitch")}</p>
            <Problem text={explain(error)} />
          </>
        )}
      </div>
      {cause?.kind === "no_repository" && linkProject && (
        <footer className="actions">
          <CommandButton command={linkProject} look="accent" />
        </footer>
      )}
    </Modal>
  );
}

function ShareForm({ workflow, remotes, usual }: Props & { remotes: string[]; usual?: string }) {
  const first = usual ?? remotes[0] ?? TYPED;
  const [chosen, setChosen] = useState(remotes.includes(first) ? first : TYPED);
  const [typed, setTyped] = useState(remotes.includes(first) ? "" : first);
  const [wantsBranch, setWantsBranch] = useState(false);
  const remote = chosen === TYPED ? typed.trim() : chosen;
  const { data, error, isPlaceholderData } = useSharePreview(
    workflow,
    remote === usual ? null : remote,
  );
  const preview = error ? undefined : data;
  const former = preview?.publication.route;
  // A log that is already there stays where it is.
  const isPlaced = former?.remote === remote;
  const isBranch = isPlaced ? former.is_branch : wantsBranch;

  const choice = useContextChoice(preview?.publication);

  // Only what is on show is agreed to.
  const isReady = preview !== undefined && !isPlaceholderData;
  const submission = useSubmission(async () => {
    if (!isReady) return;
    closeOverlay();
    void share(workflow, preview, choice.agreed, isBranch);
  });
  const { onKey } = submission;
  // The start of any address is no address, so that is said only once the typing rests.
  const hasRested = useHasRested(remote);
  const isUnfinished =
    failureOf(error)?.cause?.kind === "no_such_remote" && (remote === "" || !hasRested);

  return (
    <>
      <div className="form share">
        {remotes.length > 0 && (
          <FormField
            field={{
              label: t("share.remote"),
              options: [
                ...remotes.map((name) => ({ value: name, label: name })),
                { value: TYPED, label: t("share.otherAddress") },
              ],
            }}
            value={chosen}
            change={setChosen}
            onKey={onKey}
          />
        )}
        {chosen === TYPED && (
          <FormField
            field={{
              label: t("share.address"),
              hint: preview
                ? undefined
                : t(remotes.length ? "share.addressHint" : "share.noRemote"),
              isCode: true,
            }}
            value={typed}
            change={setTyped}
            onKey={onKey}
          />
        )}
        {error && !isUnfinished && <Problem text={explain(error)} />}
        {preview && (
          <>
            <Visible preview={preview}>
              <ContextChoice publication={preview.publication} choice={choice} onKey={onKey} />
            </Visible>
            <p className="share-caution">{t("share.caution")}</p>
            <p className="field-hint">
              {t(isBranch ? "share.onBranch" : "share.onRef")}
              <code className="share-ref">{isBranch ? preview.branch : preview.own_ref}</code>
            </p>
            {!isPlaced && (
              <CheckField
                name="branch"
                label={t("share.asBranch")}
                hint={t("share.asBranchHint")}
                isChecked={wantsBranch}
                change={setWantsBranch}
                onKey={onKey}
              />
            )}
          </>
        )}
      </div>
      <FormFooter
        submission={submission}
        action={t("share.action")}
        isDisabled={!isReady}
        cancel={closeOverlay}
      />
    </>
  );
}

function Visible({ preview, children }: { preview: Preview; children: ReactNode }) {
  const { publication, address, person, email, is_moving } = preview;
  const { name, tasks, outputs, route } = publication;
  const signer = email ? `${person} <${email}>` : person;
  return (
    <section className="share-visible">
      <h3>{t("share.audience")}</h3>
      <code className="share-address">{address}</code>
      <h3>{t("share.contents", { name })}</h3>
      <ul>
        <li>
          <ListTodo size={14} />
          <span>{t("share.tasks", { count: tasks })}</span>
        </li>
        {outputs > 0 && (
          <li>
            <PackageCheck size={14} />
            <span>{t("share.outputs", { count: outputs })}</span>
          </li>
        )}
        {is_moving && (
          <li>
            <ArrowRightLeft size={14} />
            <span>{t("share.formerHistory")}</span>
          </li>
        )}
        <li>
          <History size={14} />
          <span>{t(route ? "share.unsentChanges" : "share.laterChanges")}</span>
        </li>
        <li>
          <Signature size={14} />
          <span>{t("share.signed", { signer })}</span>
        </li>
      </ul>
      {children}
    </section>
  );
}
