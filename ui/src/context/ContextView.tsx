import { t } from "i18next";
import { BookOpen, ChevronDown, Plus, SearchX } from "lucide-react";
import { useState } from "react";
import type { CatalogueEntry, DocumentKind } from "../backend";
import { useCatalogue } from "../backend/queries";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { CommandButton } from "../components/buttons";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { SearchBox } from "../components/SearchBox";
import { VirtualList } from "../components/VirtualList";
import { explain } from "../i18n/explain";
import { formatNumber } from "../i18n/time";
import { openMenu } from "../overlays/menu";
import { pick } from "../overlays/picker";
import { useHasDrafts } from "../state/drafts";
import { taskChoices } from "../task/choices";
import type { Plan } from "../workflow/plan";
import { Toolbar } from "../workflow/Toolbar";
import { draftKey, drafts } from "./drafts";
import { Editor } from "./Editor";
import { KIND_ICONS, KINDS, type Picked } from "./kinds";
import "./context.css";

const SHELVES = ["all", ...KINDS, "decisions"] as const;
type Shelf = (typeof SHELVES)[number];

const isOn = (shelf: Shelf) => (entry: CatalogueEntry) =>
  shelf === "all" || entry.kind === shelf || (shelf === "decisions" && entry.has_decisions);

const keyOfEntry = ({ kind, name }: Picked) => `${kind}:${name}`;

interface Props {
  plan: Plan;
  picked: Picked | null;
  setPicked: (picked: Picked | null) => void;
}

export function ContextView({ plan, picked: chosen, setPicked }: Props) {
  const [search, setSearch] = useState("");
  const [shelf, setShelf] = useState<Shelf>("all");
  const { data: all, error, refetch } = useCatalogue(plan.ref, search);
  const entries = KINDS.flatMap((kind) => all?.filter((entry) => entry.kind === kind) ?? []).filter(
    isOn(shelf),
  );
  // The first is picked once, so that what an agent adds does not take its place.
  const [first, setFirst] = useState<Picked | null>(null);
  if (!first && entries[0]) setFirst(entries[0]);
  const picked = chosen ?? first;

  const start = (kind: DocumentKind) => () => setPicked({ kind, name: null });
  const makers = [
    command("newFile", start("file")),
    command("newTable", start("table")),
    command("newStandard", start("standard")),
    command("newOutput", () =>
      pick(
        t("context.pickTask"),
        taskChoices(plan, (name) => setPicked({ kind: "output", name })),
      ),
    ),
  ];
  const shelves = () =>
    SHELVES.map((id) => ({
      id,
      label: t(`context.shelf.${id}`),
      isChecked: id === shelf,
      run: () => setShelf(id),
    }));
  useCommands(() =>
    plan.isArchived
      ? []
      : [command("newDocument", () => pick(t("command.newDocument"), makers)), ...makers],
  );

  if (error && !all)
    return <Failed title={t("context.failed")} message={explain(error)} retry={refetch} />;
  if (!all) return <Loading />;
  const isEmpty = all.length === 0 && search === "" && !picked;
  const tokens = entries.reduce((sum, entry) => sum + entry.tokens, 0);
  return (
    <>
      <Toolbar>
        <SearchBox
          label={t("context.search")}
          value={search}
          change={setSearch}
          enterResults={() => document.querySelector<HTMLElement>(".entry")?.focus()}
        />
        {!plan.isArchived && (
          <button
            type="button"
            className="button"
            aria-haspopup="menu"
            onClick={(event) => openMenu(event, t("command.newDocument"), makers)}
          >
            <Plus size={14} />
            {t("context.new")}
          </button>
        )}
      </Toolbar>
      {isEmpty ? (
        <Placeholder icon={BookOpen} title={t("context.emptyTitle")}>
          <p>{t("context.emptyBody")}</p>
          {!plan.isArchived && (
            <div className="actions">
              {makers.slice(0, 3).map((maker) => (
                <CommandButton key={maker.id} command={maker} look="plain" />
              ))}
            </div>
          )}
        </Placeholder>
      ) : (
        <div className="context">
          <div className="context-list">
            <header>
              <button
                type="button"
                className="button quiet shelf"
                aria-haspopup="menu"
                onClick={(event) => openMenu(event, t("context.shelves"), shelves())}
              >
                {t(`context.shelf.${shelf}`)}
                <span className="count">{entries.length}</span>
                <ChevronDown size={14} />
              </button>
              <span className="count">
                {t("context.aboutTokens", { tokens: formatNumber(tokens) })}
              </span>
            </header>
            {entries.length === 0 ? (
              <p className="context-none">{t("app.noMatch")}</p>
            ) : (
              <VirtualList
                label={t("tab.context")}
                className="context-entries"
                items={entries}
                keyOf={keyOfEntry}
                rowHeight={32}
              >
                {(entry, index) => {
                  const isCurrent = picked !== null && keyOfEntry(entry) === keyOfEntry(picked);
                  const startsKind = entries[index - 1]?.kind !== entry.kind && shelf === "all";
                  return (
                    <>
                      {startsKind && <h2>{t(`context.shelf.${entry.kind}`)}</h2>}
                      <Entry
                        plan={plan}
                        entry={entry}
                        isCurrent={isCurrent}
                        isStop={isCurrent || index === 0}
                        open={() => setPicked(entry)}
                      />
                    </>
                  );
                }}
              </VirtualList>
            )}
          </div>
          {picked ? (
            <Editor
              key={keyOfEntry(picked)}
              plan={plan}
              picked={picked}
              entry={all.find((entry) => keyOfEntry(entry) === keyOfEntry(picked))}
              setPicked={(next) => {
                setPicked(next);
                setFirst(null);
              }}
            />
          ) : (
            <Placeholder icon={SearchX} title={t("app.noMatch")} />
          )}
        </div>
      )}
    </>
  );
}

interface EntryProps {
  plan: Plan;
  entry: CatalogueEntry;
  isCurrent: boolean;
  isStop: boolean;
  open: () => void;
}

function Entry({ plan, entry, isCurrent, isStop, open }: EntryProps) {
  const { kind, name, title, tokens, stale, missing } = entry;
  const Icon = KIND_ICONS[kind];
  const isUnsaved = useHasDrafts(drafts, draftKey(plan.ref, entry));
  const cut = kind === "file" ? name.lastIndexOf("/") : -1;
  return (
    <button
      type="button"
      className="entry"
      title={title ? `${name} ${title}` : name}
      aria-current={isCurrent || undefined}
      tabIndex={isStop ? 0 : -1}
      data-stop
      onClick={open}
    >
      <Icon size={14} className="muted" />
      <span className="one-line fill">
        <span className="entry-name">{title ?? name.slice(cut + 1)}</span>
        {cut > 0 && <span className="entry-folder">{name.slice(0, cut)}</span>}
      </span>
      {isUnsaved && <span className="chip attention">{t("edit.unsaved")}</span>}
      {(stale || missing) && (
        <span className="chip attention">{t(missing ? "context.missing" : "context.stale")}</span>
      )}
      <span className="count" title={t("context.aboutTokens", { tokens })}>
        {formatNumber(tokens)}
      </span>
    </button>
  );
}
