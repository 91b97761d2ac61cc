import { t } from "i18next";
import { ListFilter, ListTodo, SearchX } from "lucide-react";
import { useDeferredValue, useMemo, useRef, useState } from "react";
import type { Lane } from "../backend";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { Button } from "../components/Button";
import { CommandButton } from "../components/buttons";
import { Placeholder } from "../components/Placeholder";
import { SearchBox } from "../components/SearchBox";
import { openMenu } from "../overlays/menu";
import { pick } from "../overlays/picker";
import { keyOf } from "../state/drafts";
import { isBoolean, useOpenParts, useRemembered } from "../state/remembered";
import { workflowCommands } from "../workflow/commands";
import type { ViewProps } from "../workflow/plan";
import { Toolbar } from "../workflow/Toolbar";
import { Board, type BoardHandle, type Selecting } from "./Board";
import { type Filter, filterChoices, filtered, isFiltering, NO_FILTER } from "./filter";
import { keyOfLane, layOut } from "./layout";

const NO_GROUP: Lane = {
  group: null,
  name: null,
  description: "",
  progress: { done: 0, total: 0 },
};

export function BoardView(props: ViewProps & Selecting) {
  const { plan } = props;
  const { board } = plan;
  const handle = useRef<BoardHandle>(null);
  const [typedFilter, setTypedFilter] = useState(NO_FILTER);
  // An edit must not reach cards that were selected and are now hidden.
  const setFilter = (next: Filter) => {
    props.setChecked([]);
    setTypedFilter(next);
  };
  const filter = useDeferredValue(typedFilter);
  const [wantsLanes, setWantsLanes] = useRemembered("lanes", true, isBoolean);
  const [choices, setOpen] = useOpenParts(keyOf(plan.ref, "lanes"));
  const [wantedBand, setComposing] = useState<string | null>(null);
  // A finished lane starts folded. Work opens it, and it then stays open when that is done.
  const [hadWork] = useState(() => new Set<string>());

  const hasGroups = plan.groups.length > 0;
  const showsLanes = hasGroups && wantsLanes;
  // An agent may make or dissolve a group while the person types into a lane.
  const ownLane = plan.groups.find(({ group }) => group === wantedBand)?.group ?? "none";
  const composing = wantedBand && (showsLanes ? ownLane : "all");
  const cards = useMemo(() => filtered(board.cards, filter), [board, filter]);
  const bands = useMemo(() => {
    const isOpen = (lane: Lane) => {
      const { done, total } = lane.progress;
      if (lane !== NO_GROUP && (board.workflow.status !== "active" || done < total || total === 0))
        hadWork.add(keyOfLane(lane));
      return isFiltering(filter) || (choices[keyOfLane(lane)] ?? hadWork.has(keyOfLane(lane)));
    };
    // The last lane is there even while empty, to take cards that leave their group.
    const lanes = board.lanes.some(({ group }) => group === null)
      ? board.lanes
      : [...board.lanes, NO_GROUP];
    return layOut(cards, {
      lanes: showsLanes ? lanes : null,
      isOpen,
      hidesEmptyLanes: isFiltering(filter),
      composing,
    });
  }, [board, cards, filter, showsLanes, choices, hadWork, composing]);

  const everyLane = bands.map(({ key }) => key);
  const addTask = command("addTask", () => setComposing(handle.current?.currentBand() ?? "none"));
  const toggleLanes = command("lanes", () => setWantsLanes(!wantsLanes), wantsLanes);
  const clearFilters = command("clearFilters", () => setFilter(NO_FILTER));
  const facets = () => filterChoices(plan.latest.board.cards, typedFilter, setFilter);
  useCommands(() => [
    !plan.isArchived && addTask,
    command("filterBy", () => pick(t("board.filter"), () => facets().flat())),
    isFiltering(filter) && clearFilters,
    hasGroups && toggleLanes,
    showsLanes && command("foldAll", () => setOpen(everyLane, false)),
    showsLanes && command("unfoldAll", () => setOpen(everyLane, true)),
  ]);

  const content = () => {
    if (composing === null && board.cards.length === 0 && !hasGroups) {
      return (
        <Placeholder icon={ListTodo} title={t("board.emptyTitle")}>
          <p>{t("board.emptyBody")}</p>
          {!plan.isArchived && (
            <div className="actions">
              <CommandButton command={addTask} look="accent" />
              <CommandButton
                command={{ ...workflowCommands(plan).prompt, label: t("prompt.copy") }}
                look="plain"
              />
            </div>
          )}
        </Placeholder>
      );
    }
    if (composing === null && cards.length === 0 && isFiltering(filter)) {
      return (
        <Placeholder icon={SearchX} title={t("board.noMatch")}>
          <CommandButton command={clearFilters} look="plain" />
        </Placeholder>
      );
    }
    return (
      <Board
        {...props}
        ref={handle}
        bands={bands}
        compose={setComposing}
        setOpen={(key, isOpen) => setOpen([key], isOpen)}
      />
    );
  };

  const chosen = typedFilter.chosen.length;
  return (
    <>
      <Toolbar>
        <SearchBox
          label={t("board.filterText")}
          value={typedFilter.text}
          change={(text) => setFilter({ ...typedFilter, text })}
          enterResults={() => handle.current?.enter()}
        />
        <Button
          look="quiet compact"
          data-tip={t("board.filter")}
          aria-label={t("board.filter")}
          aria-haspopup="menu"
          aria-pressed={chosen > 0}
          onClick={(event) =>
            openMenu(event, t("board.filter"), chosen > 0 ? [clearFilters] : [], ...facets())
          }
        >
          <ListFilter size={14} />
          <span>{t("board.filter")}</span>
          {chosen > 0 && chosen}
        </Button>
        {hasGroups && <CommandButton command={toggleLanes} />}
        {!plan.isArchived && <CommandButton command={addTask} look="plain" />}
      </Toolbar>
      {content()}
    </>
  );
}
