import { t } from "i18next";
import { Bot, Inbox, TriangleAlert, User } from "lucide-react";
import { useMemo, useRef, useSyncExternalStore } from "react";
import type { StoreListing } from "../backend";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { Ago } from "../components/Ago";
import { Button } from "../components/Button";
import { StateIcon } from "../components/icons";
import { Path } from "../components/Path";
import { Loading, Placeholder } from "../components/Placeholder";
import { RichText } from "../components/RichText";
import { VirtualList } from "../components/VirtualList";
import { Summary } from "../evidence/Summary";
import { currentRoute, go, openChanges, openWorkflow } from "../frame/route";
import { PermissionCard } from "../run/Permission";
import { ConflictCard } from "../sharing/Conflict";
import { type Bundle, bundled, bundleKeyOf, isOf, useConflictCommands } from "../sharing/conflicts";
import { textDrafts } from "../state/drafts";
import { useSignal } from "../state/signal";
import { Note } from "../task/Notes";
import { Reply } from "../task/Reply";
import { NeedTitle } from "./NeedTitle";
import { isConflict, isPermission, type Listed, type ListedNeed, useDatedNeeds } from "./needs";
import "./needs.css";

/** The task's panel has the rest. */
const SHOWN_FILES = 12;

/** Rows keep their places while the view is open, and one that holds a reply stays though it is settled. */
function useSteadyNeeds(needs: Listed[], takesNew: boolean): Listed[] {
  const shown = useRef<Listed[]>([]);
  const now = new Map(needs.map((need) => [need.key, need]));
  const isKept = ({ key }: Listed) => now.has(key) || textDrafts.get(key) !== undefined;
  useSyncExternalStore(textDrafts.subscribe, () => shown.current.every(isKept));
  const kept = shown.current.filter(isKept).map((need) => now.get(need.key) ?? need);
  const known = new Set(kept.map(({ key }) => key));
  shown.current = [...kept, ...needs.filter(({ key }) => takesNew && !known.has(key))];
  return shown.current;
}

/** Finds the row of the conflicts that the person came for. */
function useLead() {
  const route = useSignal(currentRoute);
  return useMemo(() => {
    if (!route || !("conflictsOf" in route)) return undefined;
    return ({ items: [first] }: { items: Bundle<Listed> }) =>
      isConflict(first) && isOf(route.conflictsOf)(first);
  }, [route]);
}

export function NeedsView({ stores }: { stores: StoreListing[] }) {
  const { needs: current, isDated } = useDatedNeeds(stores);
  const needs = useSteadyNeeds(current, isDated);
  const rows = bundled(needs, (need) => (isConflict(need) ? bundleKeyOf(need) : need.key));
  const leadTo = useLead();
  const failed = stores.find(({ failure }) => failure);
  useConflictCommands(needs.filter(isConflict));
  return (
    <div className="page">
      <header className="bar-header">
        <h1>{t("needs.title")}</h1>
        {needs.length > 0 && <span className="count needs-count">{needs.length}</span>}
      </header>
      {failed && needs.length > 0 && (
        <p className="banner attention">
          <TriangleAlert size={14} />
          {t("needs.incomplete")}
        </p>
      )}
      {needs.length === 0 && !isDated ? (
        <Loading />
      ) : needs.length === 0 && failed ? (
        <Placeholder icon={TriangleAlert} title={t("needs.unknownTitle")}>
          <p>{t("needs.unknownBody")}</p>
          <Button onClick={() => go({ view: "failed-store", store: failed.folder })}>
            {t("needs.showStore")}
          </Button>
        </Placeholder>
      ) : needs.length === 0 ? (
        <Placeholder icon={Inbox} title={t("needs.emptyTitle")}>
          <p>{t("needs.emptyBody")}</p>
        </Placeholder>
      ) : (
        <VirtualList
          label={t("needs.title")}
          className="needs"
          items={rows}
          leadTo={leadTo}
          keyOf={({ key }) => key}
          rowHeight={200}
        >
          {({ items: [need, ...others] }) =>
            isConflict(need) ? (
              <ConflictCard conflict={need} others={others.filter(isConflict)} />
            ) : isPermission(need) ? (
              <PermissionCard need={need} />
            ) : (
              <NeedCard need={need} />
            )
          }
        </VirtualList>
      )}
    </div>
  );
}

function NeedCard({ need }: { need: ListedNeed }) {
  const { workflow, task_id, status, text, asker, asked_at, acceptance, sent_back, evidence } =
    need;
  const isReview = status === "review";
  const card = useRef<HTMLElement>(null);
  useCommands(() => {
    const chosen =
      document.activeElement?.closest(".need") ?? document.querySelector(".need:has(.evidence)");
    return [
      isReview &&
        chosen === card.current &&
        command("showChanges", () => openChanges(workflow, task_id)),
    ];
  });
  return (
    <article ref={card} className="need" data-need={task_id}>
      <header>
        <span className="chip attention">
          <StateIcon state={isReview ? "review" : "blocked"} />
          {t(isReview ? "needs.review" : text ? "needs.question" : "needs.hold")}
        </span>
        <NeedTitle
          name={need.task_name}
          place={[task_id, need.workflow_name]}
          open={() => openWorkflow(workflow, task_id)}
        />
        {asker && (
          <span className="need-asker count">
            {need.isByPerson ? <User size={14} /> : <Bot size={14} />}
            <span className="one-line">{asker}</span>
          </span>
        )}
        {asked_at !== null && <Ago at={asked_at} />}
      </header>
      <Reply workflow={workflow} task={task_id} status={status} hasQuestion={text !== null}>
        {evidence && <Summary workflow={workflow} task={task_id} evidence={evidence} />}
        {sent_back && (
          <ol className="notes">
            <Note note={sent_back} />
          </ol>
        )}
        {text && <RichText text={text} />}
        <Facts title={t("field.decisions")} items={need.decisions} />
        {(!evidence || evidence.not_measured) && <Files paths={[...new Set(need.files)]} />}
        <Facts title={t("field.acceptance")} items={acceptance} />
      </Reply>
    </article>
  );
}

function Facts({ title, items }: { title: string; items: string[] }) {
  if (items.length === 0) return null;
  return (
    <div className="need-facts">
      <h3>{title}</h3>
      <ul>
        {[...new Set(items)].map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </div>
  );
}

function Files({ paths }: { paths: string[] }) {
  if (paths.length === 0) return null;
  return (
    <div className="need-facts">
      <h3>{t("field.files")}</h3>
      <p className="need-files">
        {paths.slice(0, SHOWN_FILES).map((path) => (
          <Path key={path} path={path} />
        ))}
        {paths.length > SHOWN_FILES && (
          <span className="count">{`+${paths.length - SHOWN_FILES}`}</span>
        )}
      </p>
    </div>
  );
}
