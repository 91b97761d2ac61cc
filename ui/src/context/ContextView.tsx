import { t } from "i18next";
import { BookOpen, ChevronDown, Plus, SearchX } from "lucide-react";
import { useState } from "react";
import type { CatalogueEntry, DocumentKind } from "../backend";
import { useCatalogue } from "../backend/queries";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { Button } from "../components/Button";
import { CommandButton } from "../components/buttons";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { SearchBox } from "../components/SearchBox";
import { VirtualList } from "../components/VirtualList";
import { explain } from "../i18n/explain";
import { formatNumber } from "../i18n/time";
import { openMenu } from "../overlays/menu";
import { pick } from "../overlays/picker";
import { taskChoices } from "../task/choices";
import type { Plan } from "../workflow/plan";
import { Toolbar } from "../workflow/Toolbar";
import { addFiles, refresh } from "./adding";
import { pasteDdl } from "./ddl";
import { Editor } from "./Editor";
import { Entry } from "./Entry";
import { KINDS, type Picked } from "./kinds";
import "./context.css";

const SHELVES = ["all", ...KINDS, "decisions", "outdated"] as const;
type Shelf = (typeof SHELVES)[number];

const isOn = (shelf: Shelf) => (entry: CatalogueEntry) =>
  shelf === "all" ||
  entry.kind === shelf ||
  (shelf === "decisions" && entry.has_decisions) ||
  (shelf === "outdated" && (entry.stale || entry.missing));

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
  const show = (kind: DocumentKind) => (name: string | null | undefined) =>
    name && setPicked({ kind, name });
  const readers = [
    command("addFiles", () => addFiles(plan, "files").then(show("file"))),
    command("addFolder", () => addFiles(plan, "folders").then(show("file"))),
    command("pasteDdl", () => pasteDdl(plan, show("table"))),
  ];
  const stale = all?.filter((entry) => entry.can_refresh) ?? [];
  const refreshAll = command("refreshAll", () => refresh(plan, null));
  const makers = [
    command("newFile", start("file")),
    command("newTable", start("table")),
    command("newStandard", start("standard")),
    command("newOutput", () =>
      pick(t("context.pickTask"), () =>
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
      : [
          command("newDocument", () =>
            pick(t("command.newDocument"), () => [...makers, ...readers]),
          ),
          ...makers,
          ...readers,
          stale.length > 0 && refreshAll,
        ],
  );

  if (error) return <Failed title={t("context.failed")} message={explain(error)} retry={refetch} />;
  if (!all) return <Loading />;
  const isEmpty = all.length === 0 && search === "" && !picked;
  const tokens = entries.reduce((sum, entry) => sum + entry.tokens, 0);
  return (
    <>
      <Toolbar>
        {!plan.isArchived && stale.length > 0 && search === "" && (
          <CommandButton
            command={{ ...refreshAll, label: t("context.refreshCount", { count: stale.length }) }}
            look="compact"
          />
        )}
        <SearchBox
          label={t("context.search")}
          value={search}
          change={setSearch}
          enterResults={() => document.querySelector<HTMLElement>(".entry")?.focus()}
        />
        {!plan.isArchived && (
          <Button
            aria-haspopup="menu"
            onClick={(event) => openMenu(event, t("command.newDocument"), readers, makers)}
          >
            <Plus size={14} />
            {t("context.new")}
          </Button>
        )}
      </Toolbar>
      {isEmpty ? (
        <Placeholder icon={BookOpen} title={t("context.emptyTitle")}>
          <p>{t("context.emptyBody")}</p>
          {!plan.isArchived && (
            <div className="actions">
              {[...readers, ...makers.filter(({ id }) => id === "newStandard")].map((maker) => (
                <CommandButton key={maker.id} command={maker} look="plain" />
              ))}
            </div>
          )}
        </Placeholder>
      ) : (
        <div className="context">
          <div className="context-list">
            <header>
              <Button
                look="quiet shelf"
                aria-haspopup="menu"
                onClick={(event) => openMenu(event, t("context.shelves"), shelves())}
              >
                {t(`context.shelf.${shelf}`)}
                <span className="count">{entries.length}</span>
                <ChevronDown size={14} />
              </Button>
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
