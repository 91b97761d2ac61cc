// What a search of every store finds, as lines of the palette.
import { t } from "i18next";
import { CircleDot, Gavel, type LucideIcon, MessageSquare, Workflow } from "lucide-react";
import {
  backend,
  type DocumentKind,
  type Hit,
  type HitKind,
  type Piece,
  type StoreListing,
} from "../backend";
import type { Choice } from "../commands/catalogue";
import { KIND_ICONS } from "../context/kinds";
import { go, openWorkflow } from "../frame/route";
import { explain } from "../i18n/explain";
import type { Findings } from "../overlays/picker";
import { keyOf } from "../state/drafts";
import "./search.css";

const MOST_HITS = 30;

const DOCUMENTS: Partial<Record<HitKind, DocumentKind>> = {
  file_summary: "file",
  schema: "table",
  standard: "standard",
};

const ICONS: Record<HitKind, LucideIcon> = {
  workflow: Workflow,
  task: CircleDot,
  note: MessageSquare,
  decision: Gavel,
  file_summary: KIND_ICONS.file,
  schema: KIND_ICONS.table,
  standard: KIND_ICONS.standard,
};

/** Ranks cannot be compared between stores, so they take turns. */
export async function searchStores(stores: StoreListing[], typed: string): Promise<Findings> {
  const searches = stores
    .filter(({ failure }) => !failure)
    .map(async ({ folder }) => ({ folder, ...(await backend.search(folder, typed, MOST_HITS)) }));
  const outcomes = await Promise.allSettled(searches);
  const all = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? outcome.value : []));
  const whole = all.filter(({ hits, is_partial }) => hits.length > 0 && !is_partial);
  const found = whole.length > 0 ? whole : all;
  const ranked = found.flatMap(({ folder, hits }) =>
    hits.map((hit, rank) => ({ rank, choice: choiceOf(folder, hit) })),
  );
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  const notes = [
    found.some(({ is_partial }) => is_partial) && t("search.partial"),
    found.some(({ has_more }) => has_more) && t("search.more"),
    failure && explain(failure.reason),
    searches.length < stores.length && t("needs.incomplete"),
  ];
  return {
    choices: ranked.sort((a, b) => a.rank - b.rank).map(({ choice }) => choice),
    note: notes.filter(Boolean).join(" "),
  };
}

function choiceOf(store: string, hit: Hit): Choice {
  const { kind, reference, workflow_id, feature_name } = hit;
  const [workflow, document, Icon] = [{ store, id: workflow_id }, DOCUMENTS[kind], ICONS[kind]];
  const isOfTask = !document && kind !== "workflow";
  return {
    id: kind === "workflow" ? keyOf(workflow) : keyOf(workflow, kind, reference),
    label: hit.title.map(({ text }) => text).join(""),
    icon: <Icon size={14} />,
    content: (
      <span className="hit fill" data-hit={kind}>
        <span className="hit-line">
          <span className="hit-title one-line">
            <Marked pieces={hit.title} />
          </span>
          {(hit.stale || hit.missing) && (
            <span className="chip attention">
              {t(hit.missing ? "context.missing" : "context.stale")}
            </span>
          )}
          <span className="hit-place one-line">
            {[t(`search.kind.${kind}`), isOfTask && feature_name].filter(Boolean).join(" · ")}
          </span>
        </span>
        {hit.excerpt.length > 0 && (
          <span className="hit-excerpt one-line">
            <Marked pieces={hit.excerpt} />
          </span>
        )}
      </span>
    ),
    run: () =>
      document
        ? go({ view: "workflow", workflow, document: { kind: document, name: reference } })
        : openWorkflow(workflow, isOfTask ? reference : undefined),
  };
}

function Marked({ pieces }: { pieces: Piece[] }) {
  let offset = 0;
  return pieces.map(({ text, is_match }) => {
    offset += text.length;
    return is_match ? <mark key={offset}>{text}</mark> : text;
  });
}
