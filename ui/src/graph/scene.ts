// What the graph shows of a plan, once groups are folded and tasks hidden.
import type { Card, Diagram, DiagramLink, Lane, SuggestedDependency } from "../backend";
import { keyOfLane, nameOfLane } from "../board/layout";
import { append } from "./layout/blocks";
import type { Structure } from "./layout/shapes";

/** A plan with more tasks opens with its groups folded. */
const LARGE = 60;
/** Fewer folded groups need no thinning of their edges, and for more it would take too long. */
const THINNED = { from: 8, to: 200 };

export interface Bundle {
  id: string;
  name: string;
  lane: Lane;
  cards: Card[];
}

interface SceneEdge {
  id: string;
  from: string;
  to: string;
  /** More than one where a folded group stands for its tasks. */
  links: DiagramLink[];
  /** Those that a review would add. An edge with these alone is not in the plan. */
  suggestions: SuggestedDependency[];
}

export interface Scene {
  tasks: Map<string, Card>;
  /** Groups, by whether they are drawn as a box round their tasks or as one node. */
  boxes: Map<string, Bundle>;
  folded: Map<string, Bundle>;
  /** The node that stands for each task on show. */
  nodeOf: Map<string, string>;
  edges: SceneEdge[];
  structure: Structure;
}

interface Lens {
  isOpen: (group: string, byDefault: boolean) => boolean;
  hidesDone: boolean;
  /** With a focus, only these tasks are shown, and no group is folded by default. */
  only: string[] | null;
  /** Null outside a review. */
  suggestions: SuggestedDependency[] | null;
}

export const edgeId = (from: string, to: string) => `${from}>${to}`;

const byId = new Intl.Collator("en", { numeric: true }).compare;

export function sceneOf(
  { board, links }: Diagram,
  { isOpen, hidesDone, only, suggestions }: Lens,
): Scene {
  const wanted = only && new Set(only);
  // Cards come in the order in which they are offered, which changes with every status.
  const cards = board.cards
    .filter(({ id, column }) => (wanted?.has(id) ?? true) && !(hidesDone && column === "done"))
    .sort((a, b) => byId(a.id, b.id));
  const isLarge = (only ?? board.cards).length > LARGE;
  const members = new Map<string | null, Card[]>();
  for (const card of cards) append(members, card.group, card);

  const structure: Structure = { nodes: [], edges: [] };
  const scene: Scene = {
    tasks: new Map(),
    boxes: new Map(),
    folded: new Map(),
    nodeOf: new Map(),
    edges: [],
    structure,
  };
  for (const lane of board.lanes) {
    const bundle = {
      id: keyOfLane(lane),
      name: nameOfLane(lane),
      lane,
      cards: members.get(lane.group) ?? [],
    };
    if (bundle.cards.length === 0) continue;
    const isBoxed = lane.group !== null || (isLarge && board.lanes.length > 1);
    const isFolded = isBoxed && !isOpen(bundle.id, !isLarge);
    if (isBoxed) (isFolded ? scene.folded : scene.boxes).set(bundle.id, bundle);
    if (isFolded) structure.nodes.push({ id: bundle.id, box: null });
    for (const card of bundle.cards) {
      scene.nodeOf.set(card.id, isFolded ? bundle.id : card.id);
      if (isFolded) continue;
      scene.tasks.set(card.id, card);
      structure.nodes.push({ id: card.id, box: isBoxed ? bundle.id : null });
    }
  }

  const edges = new Map<string, SceneEdge>();
  const edgeBetween = (first: string, then: string) => {
    const [from, to] = [scene.nodeOf.get(first), scene.nodeOf.get(then)];
    if (!from || !to || from === to) return undefined;
    const id = edgeId(from, to);
    const edge = edges.get(id) ?? { id, from, to, links: [], suggestions: [] };
    edges.set(id, edge);
    return edge;
  };
  for (const link of links) edgeBetween(link.from, link.to)?.links.push(link);
  for (const link of suggestions ?? [])
    edgeBetween(link.depends_on, link.task)?.suggestions.push(link);
  scene.edges = withoutShortcuts([...edges.values()], scene.folded);
  // In one order whether suggested or real, so that accepting an edge moves nothing.
  if (suggestions) scene.edges.sort((a, b) => byId(a.id, b.id));
  structure.edges = scene.edges.map(({ id, from, to }) => ({ id, from, to }));
  return scene;
}

/**
 * Among many folded groups nearly every one is linked to every other. An edge between two of them
 * is left out if other such edges lead the same way.
 */
function withoutShortcuts(edges: SceneEdge[], folded: Scene["folded"]): SceneEdge[] {
  if (folded.size < THINNED.from || folded.size > THINNED.to) return edges;
  const isBetweenGroups = ({ from, to, links }: SceneEdge) =>
    links.length > 0 && folded.has(from) && folded.has(to);
  const next = new Map([...folded.keys()].map((id) => [id, new Set<string>()]));
  for (const { from, to } of edges.filter(isBetweenGroups)) next.get(from)?.add(to);
  const leads = (from: string, to: string) => {
    const reached = new Set([from]);
    for (const id of reached) {
      for (const other of next.get(id) ?? []) reached.add(other);
      if (reached.has(to)) return true;
    }
    return false;
  };
  return edges.filter((edge) => {
    if (!isBetweenGroups(edge)) return true;
    next.get(edge.from)?.delete(edge.to);
    return !leads(edge.from, edge.to) && next.get(edge.from)?.add(edge.to);
  });
}

/** The one dependency that an edge stands for, if it can be removed by removing the edge. */
export function removableLink({ from, to, links: [link] }: SceneEdge): DiagramLink | undefined {
  return link?.from === from && link.to === to && !link.is_implied ? link : undefined;
}
