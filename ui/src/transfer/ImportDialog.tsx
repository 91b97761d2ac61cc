import { t } from "i18next";
import { LoaderCircle } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { ImportDraft, ImportPreview, StoreListing } from "../backend";
import { useImportPreview } from "../backend/queries";
import { Button } from "../components/Button";
import { Placeholder } from "../components/Placeholder";
import { lastPartOf } from "../components/paths";
import { openWorkflow } from "../frame/route";
import { explain } from "../i18n/explain";
import { FormFooter, useSubmission } from "../overlays/formParts";
import { Modal } from "../overlays/Modal";
import { closeOverlay, openOverlay } from "../overlays/overlay";
import { complain } from "../state/changes";
import { useSignal } from "../state/signal";
import { placeIn } from "../workflow/creating";
import { ImportFields } from "./ImportFields";
import { ImportProgress } from "./ImportProgress";
import { Preview } from "./Preview";
import { runImport, runningImport } from "./running";
import { SourceChoice } from "./SourceChoice";
import "./transfer.css";

const TYPING_REST_MS = 400;

type Source = Pick<ImportDraft, "path"> & Partial<Pick<ImportDraft, "store" | "makes_store">>;

/** With no source, it asks for one. */
export function openImport(stores: StoreListing[], source?: Source) {
  openOverlay(
    source ? (
      <ImportDialog stores={stores} source={source} />
    ) : (
      <Modal title={t("importing.title")}>
        <SourceChoice choose={(path) => openImport(stores, { path })} />
      </Modal>
    ),
  );
}

/** Each preview reads the whole source, so a folder is tried only once it has been typed. */
function useRested<T>(value: T): T {
  const [rested, setRested] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setRested(value), TYPING_REST_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return rested;
}

/** The preview arrives after its dialog has opened. From either place, Enter goes on. */
function focusFirst(body: HTMLElement | null) {
  const first = ":is(input:not([type]), footer .accent)";
  body?.parentElement?.querySelector<HTMLElement>(first)?.focus();
}

function ImportDialog({ stores, source }: { stores: StoreListing[]; source: Source }) {
  const [draft, setDraft] = useState<ImportDraft>({
    store: placeIn(stores).store,
    makes_store: false,
    name: "",
    project: null,
    in_order: null,
    as_new: false,
    ...source,
  });
  const { path, store } = draft;
  const asked = useImportPreview({ ...draft, name: "", project: useRested(draft.project) });
  // A mistyped folder leaves the last preview on show.
  const [preview, setPreview] = useState<ImportPreview | null>(null);
  if (asked.data && asked.data !== preview) setPreview(asked.data);

  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => {
      isOpen.current = false;
    };
  }, []);

  const running = useSignal(runningImport);
  const workflows = preview?.report.workflows ?? [];
  const isSettled = !asked.isFetching && !asked.error;
  const hasNothing = isSettled && workflows.every(({ is_changed }) => !is_changed);
  const submission = useSubmission(async () => {
    try {
      const id = hasNothing ? workflows[0]?.workflow_id : await runImport(draft);
      // Whoever has closed the dialog is at something else by now.
      if (!isOpen.current) return;
      closeOverlay();
      if (id) openWorkflow({ store, id });
    } catch (error) {
      if (isOpen.current) throw error;
      complain(error);
    }
  });

  if (!preview) {
    return (
      <Modal title={t("importing.title")}>
        {asked.error ? (
          <SourceChoice
            refused={{ path, error: asked.error }}
            choose={(path) => openImport(stores, { path })}
          />
        ) : (
          <div className="import-reading" role="status" data-takes-drop>
            <Placeholder
              icon={LoaderCircle}
              title={t("importing.reading", { name: lastPartOf(path) })}
            />
          </div>
        )}
      </Modal>
    );
  }
  return (
    <Modal title={t("importing.title")} isWide holdsText>
      <div ref={focusFirst} className="import" data-takes-drop aria-busy={asked.isFetching}>
        <fieldset className="form import-side" disabled={submission.isBusy}>
          <ImportFields
            {...{ draft, preview }}
            stores={source.store ? [] : placeIn(stores).usable}
            change={(part) => setDraft((now) => ({ ...now, ...part }))}
            onKey={submission.onKey}
          />
        </fieldset>
        <Preview
          preview={preview}
          name={draft.name.trim()}
          stored={stores.find(({ folder }) => folder === store)?.workflows ?? []}
        />
      </div>
      {submission.isBusy && running ? (
        <footer>
          <ImportProgress running={running} />
          <Button onClick={closeOverlay}>{t("importing.background")}</Button>
        </footer>
      ) : (
        <FormFooter
          submission={{
            ...submission,
            error: asked.error ? explain(asked.error) : submission.error,
          }}
          action={t(hasNothing ? "importing.open" : "importing.action")}
          cancel={closeOverlay}
        >
          {!hasNothing && <p className="field-hint">{t("importing.safe")}</p>}
        </FormFooter>
      )}
    </Modal>
  );
}
