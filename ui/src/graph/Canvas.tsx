import type { UseQueryResult } from "@tanstack/react-query";
import { type FinalConnectionState, MiniMap, ReactFlow } from "@xyflow/react";
import { t } from "i18next";
import {
  type KeyboardEvent,
  type MouseEvent,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from "react";
import { backend, type Diagram, type Review } from "../backend";
import { useNeighbourhood } from "../backend/queries";
import { type Command, command } from "../commands/catalogue";
import { chordOf, headingOf } from "../commands/keys";
import { useCommands } from "../commands/registry";
import { useIdleArrows } from "../commands/useIdleArrows";
import { stateOf } from "../components/icons";
import { openMenu } from "../overlays/menu";
import { toast } from "../overlays/toast";
import { ReviewPanel } from "../review/ReviewPanel";
import { useContested } from "../sharing/conflicts";
import { isBoolean, useRemembered } from "../state/remembered";
import { taskMenu } from "../task/commands";
import { link, type RefusedCycle } from "../task/link";
import { tellWhere } from "../transfer/exporting";
import { groupMenu } from "../workflow/commands";
import type { ViewProps } from "../workflow/plan";
import { elementsOf, type GraphNode } from "./elements";
import { GraphTools } from "./GraphTools";
import type { Layout } from "./layout/shapes";
import { step } from "./nearest";
import { EDGE_TYPES, IsFar, NODE_TYPES } from "./parts";
import type { Scene } from "./scene";
import { svgOf } from "./svg";
import { useCamera, ZOOM } from "./useCamera";
import { usePickedEdge } from "./usePickedEdge";
import { useReveal } from "./useReveal";

/** Only one task's neighbourhood is shown, up to `depth` links away. */
export interface Focus {
  task: string;
  depth: number | null;
}

interface Props extends ViewProps {
  diagram: Diagram;
  scene: Scene;
  layout: Layout;
  isSettled: boolean;
  hidesDone: boolean;
  setHidesDone: (hides: boolean) => void;
  focus: Focus | null;
  setFocus: (focus: Focus | null) => void;
  setOpen: (groups: string[], isOpen: boolean) => void;
  review: Command | null;
  findings: UseQueryResult<Review>;
}

const FIRST_DEPTH = 2;
/** The value of the nearest `data-` attribute of that name. */
function marked(target: EventTarget | null, name: "node" | "group" | "link" | "unlink" | "accept") {
  return (
    (target instanceof Element && target.closest(`[data-${name}]`)?.getAttribute(`data-${name}`)) ||
    null
  );
}

const miniMapClass = (node: GraphNode) =>
  node.type === "task" ? `mini-${node.data.card.column}` : `mini-${node.type}`;

export function Canvas(props: Props) {
  const { plan, diagram, scene, layout, open, openTask, focus, setOpen, review } = props;
  const frame = useRef<HTMLDivElement>(null);
  const [wanted, setCursor] = useState<string | null>(open ?? null);
  const links = usePickedEdge(plan, scene);
  const pickedEdge = links.picked;
  const [cycle, setCycle] = useState<RefusedCycle | null>(null);
  const [isFar, setIsFar] = useState(false);
  const [showsCritical, setShowsCritical] = useRemembered("critical-path", true, isBoolean);

  const cursor = wanted && (scene.nodeOf.get(wanted) ?? (scene.folded.has(wanted) ? wanted : null));
  const card = scene.tasks.get(cursor ?? "");
  const near = useNeighbourhood(plan.ref, card?.id ?? null, null);
  const { next } = diagram.board;
  const start = cursor ?? scene.nodeOf.get(next ?? "");
  const camera = useCamera({ frame, layout, start });
  const contested = useContested(plan.ref);
  const elements = useMemo(() => {
    const critical = showsCritical ? diagram.critical_path : [];
    return elementsOf(scene, layout, {
      cursor,
      pickedEdge,
      near,
      critical,
      next,
      contested,
      cycle,
    });
  }, [scene, layout, cursor, pickedEdge, near, showsCritical, diagram, next, contested, cycle]);

  const select = (id: string | null, edge: string | null = null) => {
    setCursor(id);
    links.pick(edge);
    setCycle(null);
  };
  const toggleGroup = (group: string) => {
    camera.keep(group);
    setOpen([group], scene.folded.has(group));
  };
  const refocus = (next: Focus | null) => {
    camera.reopen();
    props.setFocus(next);
  };

  // Suggestions can change the whole shape of the graph.
  const hasSuggestions = scene.edges.some(({ suggestions }) => suggestions.length > 0);
  const reopen = useEffectEvent(camera.reopen);
  useEffect(() => {
    if (hasSuggestions) reopen();
  }, [hasSuggestions]);

  useReveal({ scene, layout, camera, open, setCursor, setCycle, unfold: toggleGroup });

  const saveSvg = () => {
    const { name } = plan.board.workflow;
    const svg = svgOf(name, layout.bounds, elements);
    return tellWhere(backend.saveSvg(svg, { title: t("exporting.title"), name }));
  };
  const setAll = (isOpen: boolean) => {
    camera.reopen();
    setOpen([...scene.boxes.keys(), ...scene.folded.keys()], isOpen);
  };
  const tools = {
    focus: command(
      "focus",
      () =>
        focus || card
          ? refocus(focus || !card ? null : { task: card.id, depth: FIRST_DEPTH })
          : toast({ text: t("graph.selectFirst") }),
      focus !== null,
    ),
    critical: command("criticalPath", () => setShowsCritical(!showsCritical), showsCritical),
    hideDone: command("hideDone", () => props.setHidesDone(!props.hidesDone), props.hidesDone),
    fold: command("foldAll", () => setAll(false)),
    unfold: command("unfoldAll", () => setAll(true)),
    save: command("saveSvg", saveSvg),
    zoomOut: command("zoomOut", camera.zoomOut),
    zoomIn: command("zoomIn", camera.zoomIn),
    fit: command("fit", camera.fit),
  };
  useCommands(() => [
    ...Object.values(tools),
    pickedEdge && !links.suggestion && command("removeLink", links.remove),
    (cycle || pickedEdge || (cursor && !open)) &&
      command("clearSelection", () => select(cycle && cursor)),
  ]);

  useIdleArrows((event) => {
    frame.current?.focus();
    onKeyDown(event);
  });

  const onKeyDown = (event: KeyboardEvent | globalThis.KeyboardEvent) => {
    const [chord, heading] = [chordOf(event), headingOf(event)];
    if (marked(event.target, "unlink") || marked(event.target, "accept")) return;
    if (chord === "enter" && cursor) return card ? openTask(card.id) : toggleGroup(cursor);
    if (chord === " " && cursor) {
      const group = card ? (card.group ?? "none") : cursor;
      return scene.boxes.has(group) || scene.folded.has(group) ? toggleGroup(group) : undefined;
    }
    if (!heading) return;
    event.preventDefault();
    const reached =
      step(layout, cursor, heading) ??
      (cursor ? undefined : (start ?? scene.structure.nodes[0]?.id));
    if (!reached) return;
    select(reached);
    camera.show([reached]);
    if (open && scene.tasks.has(reached)) openTask(reached);
  };
  const onClick = ({ target }: MouseEvent) => {
    const [task, group, edge, removed] = (["node", "group", "link", "unlink"] as const).map(
      (name) => marked(target, name),
    );
    if (target instanceof Element && target.closest(".react-flow__minimap")) return;
    frame.current?.focus();
    if (removed) return links.remove();
    if (marked(target, "accept")) return links.accept();
    if (group) return toggleGroup(group);
    select(task ?? null, edge);
    if (task) openTask(task);
  };
  const onContextMenu = (event: MouseEvent) => {
    const [task, group] = [marked(event.target, "node"), marked(event.target, "group")];
    if (task) openMenu(event, t("task.menu"), ...taskMenu(plan, [task]));
    else if (group) openMenu(event, t("field.group"), ...groupMenu(plan, group));
  };
  // Anywhere on the other task will do, not only its handle.
  const onConnectEnd = (
    event: globalThis.MouseEvent | TouchEvent,
    { fromNode, fromHandle, toNode }: FinalConnectionState,
  ) => {
    const end = "changedTouches" in event ? event.changedTouches[0] : event;
    const other =
      (end && marked(document.elementFromPoint(end.clientX, end.clientY), "node")) ?? toNode?.id;
    if (!fromNode || !other || other === fromNode.id || !scene.tasks.has(other)) return;
    void (fromHandle?.type === "source"
      ? link(plan, fromNode.id, other)
      : link(plan, other, fromNode.id));
  };

  const folded = scene.folded.get(cursor ?? "");
  return (
    <GraphTools
      {...{ plan, tools, focus, refocus, cycle, review }}
      aside={
        review?.isChecked && (
          <ReviewPanel
            plan={plan}
            query={props.findings}
            picked={links.suggestion}
            show={(link) => {
              select(null);
              camera.show(links.pickSuggestion(link));
            }}
            openTask={openTask}
            close={() => {
              frame.current?.focus();
              review.run();
            }}
          />
        )
      }
      hasInferred={elements.edges.some(({ data }) => data?.isInferred)}
      hasSuggested={elements.edges.some(({ data }) => data?.isSuggested)}
      isSettled={props.isSettled}
      hasImplied={elements.edges.some(({ data }) => data?.isDashed && !data.isSuggested)}
      hasGroups={scene.boxes.size + scene.folded.size > 0}
      dismissCycle={() => setCycle(null)}
    >
      <div
        ref={frame}
        className="graph"
        role="application"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the graph is one stop, and the arrows move within it.
        tabIndex={0}
        aria-label={t("graph.label")}
        data-card={card?.id ?? ""}
        data-settled={props.isSettled}
        onKeyDown={onKeyDown}
        onClick={onClick}
        onContextMenu={onContextMenu}
      >
        <IsFar value={isFar}>
          <ReactFlow
            {...elements}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            minZoom={ZOOM.least}
            maxZoom={ZOOM.most}
            onMove={(_, { zoom }) => setIsFar(zoom < ZOOM.far)}
            onConnectEnd={onConnectEnd}
            nodesConnectable={!plan.isArchived}
            {...QUIET}
          >
            <MiniMap<GraphNode>
              pannable
              zoomable
              width={160}
              height={100}
              nodeClassName={miniMapClass}
              ariaLabel={t("graph.minimap")}
            />
          </ReactFlow>
        </IsFar>
        <p className="for-screen-readers" role="status">
          {card ? `${card.id}, ${card.name}, ${t(`state.${stateOf(card)}`)}` : folded?.name}
        </p>
      </div>
    </GraphTools>
  );
}

/** The library draws, pans and connects. Selection and keys are the window's own. */
const QUIET = {
  role: "presentation",
  onlyRenderVisibleElements: true,
  panOnScroll: true,
  nodesDraggable: false,
  nodesFocusable: false,
  edgesFocusable: false,
  elementsSelectable: false,
  connectOnClick: false,
  connectionDragThreshold: 6,
  zoomOnDoubleClick: false,
  disableKeyboardA11y: true,
  deleteKeyCode: null,
  selectionKeyCode: null,
  multiSelectionKeyCode: null,
  panActivationKeyCode: null,
  proOptions: { hideAttribution: true },
} as const;
