import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { t } from "i18next";
import { Trash2 } from "lucide-react";
import { useDeferredValue, useEffect, useRef, useState } from "react";
import { backend, type CatalogueEntry, type Document } from "../backend";
import { useDocument } from "../backend/queries";
import { command } from "../commands/catalogue";
import { chordOf } from "../commands/keys";
import { useCommands } from "../commands/registry";
import { Button } from "../components/Button";
import { CommandButton } from "../components/buttons";
import { Clash, Problem } from "../components/notices";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { explain } from "../i18n/explain";
import { formatNumber } from "../i18n/time";
import { offerBack } from "../overlays/toast";
import { attempt, save } from "../state/changes";
import { useDraft } from "../state/drafts";
import type { Plan } from "../workflow/plan";
import { refresh } from "./adding";
import { DocumentForm } from "./DocumentForm";
import { draftKey, drafts } from "./drafts";
import { KIND_ICONS, type Picked } from "./kinds";

interface Props {
  plan: Plan;
  picked: Picked;
  entry: CatalogueEntry | undefined;
  setPicked: (picked: Picked | null) => void;
}

export function Editor({ plan, picked: { kind, name }, entry, setPicked }: Props) {
  const key = draftKey(plan.ref, { kind, name });
  const { data, error, refetch } = useDocument(plan.ref, kind, name);
  const draft = useDraft(drafts, key);
  const [isSaving, setIsSaving] = useState(false);
  const root = useRef<HTMLElement>(null);

  const stored = data?.stored ?? null;
  const revision = stored?.revision ?? null;
  const document =
    draft?.document ?? stored?.document ?? (data && { ...data.blank, name: name ?? "" });
  const clashes = draft && !isSaving && draft.base?.digest !== revision?.digest;
  const settled = useDeferredValue(document);
  const { data: tokens } = useQuery({
    queryKey: ["tokens", key, settled, revision],
    queryFn: () => (settled ? backend.documentTokens(plan.ref, settled, revision) : null),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  // While there is a draft, Undo steps back through it, not through the store's history.
  const earlier = useRef<Document[]>([]);
  const change = (next: Document) => {
    if (!draft) earlier.current = [];
    if (document) earlier.current.push(document);
    drafts.set(key, { base: draft ? draft.base : revision, document: next });
  };
  const stepBack = () => {
    const last = earlier.current.pop();
    if (draft && last)
      drafts.set(key, last === stored?.document ? undefined : { base: draft.base, document: last });
  };
  const discard = () => {
    drafts.set(key, undefined);
    if (draft)
      offerBack(() => {
        drafts.set(key, draft);
        setPicked({ kind, name });
      });
    if (!stored) setPicked(null);
  };
  const commit = async (base = draft?.base ?? null) => {
    if (!document || isSaving || (stored && !draft)) return;
    setIsSaving(true);
    try {
      const { made } = await save(plan.ref.store, backend.saveDocument(plan.ref, document, base));
      drafts.set(key, undefined);
      setPicked({ kind, name: made });
    } catch (error) {
      drafts.set(key, { document, base, error: explain(error) });
    }
    setIsSaving(false);
  };
  const remove = command("deleteDocument", async () => {
    if (name && (await attempt(plan.ref.store, backend.deleteDocument(plan.ref, kind, name)))) {
      drafts.set(key, undefined);
      setPicked(null);
    }
  });
  const refreshIt = command("refreshSummary", () => name && refresh(plan, name));
  const saveIt = command("saveDocument", () => !clashes && commit());
  useCommands(() =>
    plan.isArchived
      ? []
      : [
          saveIt,
          stored && remove,
          entry?.can_refresh && !draft && refreshIt,
          draft && { ...command("undo", stepBack), id: "stepBack", section: "view" },
        ],
  );

  const isNew = data !== undefined && !stored && (name === null || kind === "output");
  useEffect(() => {
    if (isNew) root.current?.querySelector("textarea")?.focus();
  }, [isNew]);

  if (error && !draft)
    return <Failed title={t("context.failed")} message={explain(error)} retry={refetch} />;
  if (!document) return <Loading />;
  if (!stored && !draft && !isNew)
    return <Placeholder icon={Trash2} title={t("context.deleted")} />;

  const Icon = KIND_ICONS[kind];
  const doubt = entry && doubtAbout(entry);
  const task = kind === "output" ? plan.card(name) : undefined;
  return (
    <section
      ref={root}
      className="editor"
      aria-label={t(`context.kind.${kind}`)}
      onKeyDown={(event) => chordOf(event) === "mod+enter" && saveIt.run()}
    >
      <header>
        <Icon size={14} className="muted" />
        <h2 className="one-line">
          {task
            ? t("context.outputOf", { task: task.id, name: task.name })
            : t(`context.kind.${kind}`)}
        </h2>
        <span className="editor-tokens count fill">
          {typeof tokens === "number" && t("context.aboutTokens", { tokens: formatNumber(tokens) })}
        </span>
        {!plan.isArchived && (draft || !stored) && (
          <>
            <Button look="quiet" onClick={discard}>
              {t("context.discard")}
            </Button>
            <Button
              look="accent"
              aria-busy={isSaving}
              disabled={Boolean(clashes)}
              onClick={saveIt.run}
            >
              {t("app.save")}
            </Button>
          </>
        )}
        {!plan.isArchived && stored && !draft && <CommandButton command={remove} />}
      </header>
      {entry && doubt && (
        <div className="banner attention">
          <p className="fill">{doubt}</p>
          {!plan.isArchived && !draft && (entry.missing || entry.can_refresh) && (
            <CommandButton
              command={
                entry.missing
                  ? { ...remove, label: t("command.deleteTask") }
                  : { ...refreshIt, label: t("context.refresh") }
              }
              look="plain"
            />
          )}
        </div>
      )}
      {draft?.error && !clashes && <Problem text={draft.error} />}
      <div className="editor-body">
        <DocumentForm document={document} change={plan.isArchived || isSaving ? null : change} />
        {clashes && (
          <Clash keepMine={() => commit(revision)} takeTheirs={discard}>
            {stored ? (
              <DocumentForm document={stored.document} change={null} />
            ) : (
              t("context.deleted")
            )}
          </Clash>
        )}
      </div>
    </section>
  );
}

/** Why agents do not get it as it stands here. */
function doubtAbout(entry: CatalogueEntry) {
  if (entry.missing) return t("context.missingBody");
  if (entry.can_refresh) return t("context.staleBody");
  if (entry.stale) return t(entry.kind === "table" ? "doubt.staleTable" : "doubt.staleLists");
  if (entry.idle_scopes.length === 0) return null;
  const scopes = entry.idle_scopes.map((scope) => `“${scope}”`).join(" / ");
  return t(entry.applies_to_nothing ? "doubt.appliesToNothing" : "doubt.idleScopes", { scopes });
}
