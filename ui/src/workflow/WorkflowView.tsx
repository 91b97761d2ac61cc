import { Tabs } from "@base-ui/react/tabs";
import { t } from "i18next";
import { SearchX } from "lucide-react";
import { lazy, Suspense, useMemo, useState } from "react";
import { ActivityView } from "../activity/ActivityView";
import { type Board, type Diagram, failureOf, isRefusal } from "../backend";
import { usePlanReading, useStores } from "../backend/queries";
import { BoardView } from "../board/BoardView";
import { command } from "../commands/catalogue";
import { useCommands } from "../commands/registry";
import { Boundary } from "../components/Boundary";
import { Failed, Loading, Placeholder } from "../components/Placeholder";
import { ContextView } from "../context/ContextView";
import type { Picked } from "../context/kinds";
import { MarksOf } from "../evidence/Marks";
import { FailedStore } from "../frame/FailedStore";
import { openWorkflow, type RunAim, type WorkflowRoute } from "../frame/route";
import { explain } from "../i18n/explain";
import { pick } from "../overlays/picker";
import { ActiveTasksOf } from "../run/Doing";
import { RunView } from "../run/RunView";
import { taskChoices } from "../task/choices";
import { taskMenu } from "../task/commands";
import { TaskPanel } from "../task/TaskPanel";
import { exportCommands } from "../transfer/exporting";
import { pickGroupAction, workflowMenu } from "./commands";
import { Plan } from "./plan";
import { ToolbarSlot } from "./Toolbar";
import { WorkflowHeader } from "./WorkflowHeader";
import "./workflow.css";

const GraphView = lazy(() => import("../graph/GraphView"));
const InsightsView = lazy(() => import("../insights/InsightsView"));

const TABS = [
  ["board", "showBoard"],
  ["graph", "showGraph"],
  ["run", "showRun"],
  ["context", "showContext"],
  ["activity", "showActivity"],
  ["insights", "showInsights"],
] as const;

type Tab = (typeof TABS)[number][0];

/** These show a selection of their own beside a list, and have no room for a task's panel. */
const hasNoPanel = (tab: Tab) => tab === "context" || tab === "run";

export function WorkflowView({ route }: { route: WorkflowRoute }) {
  const [tab, setTab] = useState<Tab>("board");
  const [followed, setFollowed] = useState<WorkflowRoute | null>(null);
  const [picked, setPicked] = useState<Picked | null>(null);
  const [aim, setAim] = useState<RunAim>({});
  if (route !== followed) {
    setFollowed(route);
    if (route.document) setPicked(route.document);
    if (route.run) setAim({ task: aim.task, ...route.run });
    if (route.document) setTab("context");
    else if (route.run) setTab("run");
    else if (route.task && hasNoPanel(tab)) setTab("board");
  }
  const { data, error, refetch } = usePlanReading(route.workflow, tab === "graph");
  const store = useStores().data?.find(({ folder }) => folder === route.workflow.store);
  // Damage may spare the list of workflows, and show only when one is read.
  const damage = isRefusal(error, "storage") ? failureOf(error) : null;
  const failure = store?.failure ?? damage;
  if (store && failure) return <FailedStore store={{ ...store, failure }} />;
  if (isRefusal(error, "not_found"))
    return <Placeholder icon={SearchX} title={t("workflow.gone")} isPage />;
  if (error) return <Failed title={t("board.failed")} message={explain(error)} retry={refetch} />;
  if (!data) return <Loading />;
  return <Workspace {...data} {...{ route, tab, setTab, picked, setPicked, aim, setAim }} />;
}

interface WorkspaceProps {
  route: WorkflowRoute;
  board: Board;
  /** Null until the graph's tab has had it read. */
  diagram: Diagram | null;
  tab: Tab;
  setTab: (tab: Tab) => void;
  picked: Picked | null;
  setPicked: (picked: Picked | null) => void;
  aim: RunAim;
  setAim: (aim: RunAim) => void;
}

function Workspace(props: WorkspaceProps) {
  const { route, board, diagram, tab, setTab, picked, setPicked, aim, setAim } = props;
  const { workflow, task } = route;
  const plan = useMemo(() => new Plan(workflow, board), [workflow, board]);
  const [slot, setSlot] = useState<HTMLElement | null>(null);
  const [checked, setChecked] = useState<string[]>([]);
  const [isReviewing, setIsReviewing] = useState(false);
  const open = hasNoPanel(tab) ? undefined : task;
  const selection = useMemo(() => {
    const present = checked.length > 0 && new Set(board.cards.map(({ id }) => id));
    return present && tab === "board" ? checked.filter((id) => present.has(id)) : [];
  }, [checked, board, tab]);

  const openTask = (id: string | undefined) => {
    if (id) setChecked([]);
    openWorkflow(workflow, id);
  };
  const closePanel = () => {
    const home = document.querySelector<HTMLElement>(".workflow [data-card][tabindex='0']");
    if (!document.activeElement?.closest(".workflow")) home?.focus({ preventScroll: true });
    openTask(undefined);
  };

  const review = command(
    "reviewPlan",
    () => {
      setIsReviewing(tab !== "graph" || !isReviewing);
      setTab("graph");
    },
    tab === "graph" && isReviewing,
  );
  const canReview =
    !plan.isArchived && board.workflow.progress.done < board.workflow.progress.total;

  useCommands(() => {
    const focused = document.activeElement?.closest<HTMLElement>("[data-card]")?.dataset.card;
    const single = plan.card(focused ?? open)?.id;
    const targets = selection.length > 0 ? selection : single ? [single] : [];
    return [
      ...taskMenu(plan, targets).flat(),
      open && command("closePanel", closePanel),
      ...TABS.map(([name, id]) => command(id, () => setTab(name))),
      canReview && review,
      command("findTask", () => pick(t("task.find"), () => taskChoices(plan, openTask))),
      ...workflowMenu(plan).flat(),
      ...exportCommands(plan),
      !plan.isArchived &&
        plan.groups.length > 0 &&
        command("groupActions", () => pickGroupAction(plan)),
    ];
  });

  const shared = { plan, open, openTask };
  return (
    <MarksOf workflow={workflow}>
      <Tabs.Root className="page workflow" value={tab} onValueChange={setTab}>
        <WorkflowHeader plan={plan} />
        <div className="workflow-tools">
          <Tabs.List className="tabs" aria-label={t("workflow.views")}>
            {TABS.map(([name]) => (
              <Tabs.Tab key={name} value={name} data-tab={name}>
                {t(`tab.${name}`)}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <div ref={setSlot} className="toolbar" />
        </div>
        <ToolbarSlot value={slot}>
          <Tabs.Panel key={tab} value={tab} className="workflow-body" tabIndex={-1}>
            <Boundary back={() => setTab(tab === "board" ? "activity" : "board")}>
              {tab === "board" && (
                <ActiveTasksOf workflow={workflow}>
                  <BoardView {...shared} checked={selection} setChecked={setChecked} />
                </ActiveTasksOf>
              )}
              {tab === "graph" && (
                <Suspense fallback={<Loading />}>
                  <GraphView {...shared} diagram={diagram} review={canReview ? review : null} />
                </Suspense>
              )}
              {tab === "run" && <RunView {...{ plan, aim, setAim }} />}
              {tab === "context" && (
                <ContextView plan={plan} picked={picked} setPicked={setPicked} />
              )}
              {tab === "activity" && <ActivityView {...shared} />}
              {tab === "insights" && (
                <Suspense fallback={<Loading />}>
                  <InsightsView {...shared} />
                </Suspense>
              )}
            </Boundary>
          </Tabs.Panel>
        </ToolbarSlot>
      </Tabs.Root>
      {open && (
        <Boundary
          resetKey={open}
          back={closePanel}
          frame={(all) => <aside className="task-panel">{all}</aside>}
        >
          <TaskPanel
            plan={plan}
            task={open}
            openTask={openTask}
            close={closePanel}
            editOutput={() => {
              setPicked({ kind: "output", name: open });
              setTab("context");
            }}
          />
        </Boundary>
      )}
    </MarksOf>
  );
}
